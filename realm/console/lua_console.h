#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/debug.pb.h"

namespace realmkeep::console {

// What a console talks to: a running dungeon, or a replayed one.
struct Interlocutor {
  // One that is typed after a dot.
  struct Command {
    std::string name;
    std::string help;
    // It is given the rest of the line.
    std::function<absl::Status(std::string_view)> run;
  };

  std::function<std::string()> prompt;
  // The request has no dungeon, and does not say whether to commit.
  std::function<absl::StatusOr<proto::admin::EvalReply>(proto::admin::EvalRequest)> evaluate;
  std::vector<Command> commands;
};

// Reads chunks of Lua and shows what comes of them, until the input ends. Unless a person is typing
// them, it fails if any has.
absl::Status RunConsole(const Interlocutor& interlocutor);

}  // namespace realmkeep::console
