#pragma once

#include "realm/world/map_meaning.h"
#include "realm/world/tiled/picture.h"

namespace realmkeep::world {

// The entry `Sprite` of an object's table, with only those fields that say anything.
source::Element SpriteOf(const tiled::Picture& picture, const Meaning& meaning,
                         source::Location where);

// The fields that say how to cut and place one image. Those of a prototype make no sense for the
// image that a map gives in place of its own.
FieldMask FieldsOfOneImage();

}  // namespace realmkeep::world
