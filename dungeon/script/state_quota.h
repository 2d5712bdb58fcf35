#pragma once

#include <cstddef>

#include "dungeon/core.h"

namespace realmkeep::script {

// Keeps scripts from filling the machine's memory, handler by handler, through the fields of many
// objects. An exact account would tax every write, arrival and removal, so it adds up what scripts
// grow, and counts the dungeon only when that might have reached the limit.
class StateQuota {
 public:
  explicit StateQuota(const DungeonCore& core) : core_(core) {}

  // Whether a field may grow by so much.
  bool Allows(size_t bytes) {
    if (bytes > room_) Recount();
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

 private:
  void Recount();

  const DungeonCore& core_;
  size_t room_ = 0;
  Time next_count_ = Time::min();
};

}  // namespace realmkeep::script
