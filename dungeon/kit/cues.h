#pragma once

// What players are shown of a deed. A cue is output: it is undone with its handler, and never
// saved. No part of the API.

#include <cstdint>

#include "dungeon/game_object.h"
#include "proto/input.pb.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {

// Hands it over when the activation ends: to the player of `character`, or with none, to all who
// can see the cue's cell.
void Display(Dungeon& dungeon, ObjectId character, const proto::Display& display);

// From its Sprite and its Graphic.
protocol::Picture PictureOf(GameObject object);
protocol::Picture PictureOf(const proto::Sprite& sprite, const proto::Graphic& graphic);

// These cost nothing in a dungeon where no player has a seat. The attacker may be nothing.
void CueSwing(GameObject attacker, GameObject victim);
void CueMissile(GameObject attacker, GameObject victim);
void CueHurt(GameObject attacker, GameObject victim, int64_t amount);
void CueDeath(GameObject attacker, GameObject victim);

void SetCell(Position at, proto::Value::Cell& cell);
inline Position PositionOf(const proto::Value::Cell& cell) {
  return {cell.x(), cell.y(), cell.z()};
}

}  // namespace realmkeep::kit
