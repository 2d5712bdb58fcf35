#pragma once

#include <optional>

#include "dungeon/game_object.h"
#include "proto/post.pb.h"

namespace realmkeep {

// Raises the event that a letter stands for on its target. For a question, it returns the letter
// that must go back to the asker.
std::optional<proto::Letter> OpenLetter(GameObject target, const proto::Letter& letter);

}  // namespace realmkeep
