#pragma once

// The script API, for code that runs outside any dungeon and holds plain data: content tests.

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/script/program.h"
#include "proto/value.pb.h"

namespace realmkeep::script {

// Anything that a script can hold.
struct Operand {
  proto::Value value;
  // If not empty, it is this property of the object that `value` is.
  std::string property;
  // If not empty, it is this store of that property.
  std::string store;
  bool is_function = false;
};

struct Operation {
  enum Kind : uint8_t { kRead, kWrite, kCall };

  Kind kind = kRead;
  // Nil for the table `realm`.
  Operand subject;
  std::string member;
  // What to write, or all that a function is given.
  std::vector<Operand> arguments;
};

// Does it as a handler would, and returns its results. Call it within an activation.
absl::StatusOr<std::vector<Operand>> Perform(DungeonCore& core,
                                             const std::shared_ptr<const Program>& program,
                                             const Operation& operation);

}  // namespace realmkeep::script
