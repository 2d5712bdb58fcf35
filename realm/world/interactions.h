#pragma once

#include <deque>
#include <memory>

#include "dungeon/interaction/machine/library.h"
#include "realm/world/object_reader.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// Reads interactions/ in two parts, since interactions and prototypes name each other.
class InteractionFiles {
 public:
  // Adds their names, so `names` must not be used after this goes.
  InteractionFiles(source::Files& files, Names& names);

  std::shared_ptr<const interaction::Library> Define(const Vocabulary& vocabulary);

 private:
  source::Report& report_;
  // By number in the names, which point into them.
  std::deque<source::Element> tables_;
};

}  // namespace realmkeep::world
