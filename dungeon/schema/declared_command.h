#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace realmkeep {

class DungeonCore;

// A command that a world has declared. Immutable; any thread may read it.
struct DeclaredCommand {
  struct Argument {
    // As protocol::DeclaredCommand numbers and describes them.
    enum Kind : uint8_t { kThing, kCarried, kSeen, kPlayer, kNumber, kWord, kText };

    bool is_object() const { return kind <= kPlayer; }

    Kind kind = kThing;
    // The property that an object must have; empty for any.
    std::string having;
    // In cells, for what is seen and for a player. With 0, as far as the player sees.
    int range = 0;
    int64_t least = 1;
    int64_t most = INT32_MAX;
    bool optional = false;
    // For what is carried: it may be part of a stack, or many things.
    bool several = false;
    // For the help; empty for the usual one of its kind.
    std::string name;
    // The preposition that may be typed before it, in lower case.
    std::string after;
  };

  // So many of a thing.
  struct Amount {
    ObjectId thing;
    int64_t count = 1;
  };

  // What was given for an argument. Nothing, if an optional one was left out.
  using Value = std::variant<std::monostate, ObjectId, int64_t, std::string, std::vector<Amount>>;

  // As protocol::DeclaredCommand numbers them.
  enum Gesture : uint8_t { kNoGesture, kClick, kDrag };

  // In lower case.
  std::string verb;
  // For a button.
  std::string label;
  // A command::Role.
  uint8_t role = 0;
  // The property that a character must have for it; empty if any may give it.
  std::string needs;
  // From one success to the next. See kit/cooldowns.h, where it goes by its verb.
  Duration cooldown{};
  // Its key on the hotbar; empty to keep it off that.
  std::string key;
  // For the hotbar: one character, or the path of an image.
  std::string icon;
  std::string help;
  std::vector<Argument> arguments;
  Gesture gesture = kNoGesture;
  bool while_dead = false;
  // Needs an activation of the player's dungeon, and a savepoint to undo a refusal. A refusal's
  // message is fit to show, or empty. An Internal error is a failure, which has been logged.
  std::function<absl::Status(DungeonCore&, ObjectId player, std::span<const Value> values)> run;
};

}  // namespace realmkeep
