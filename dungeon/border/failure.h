#pragma once

#include "dungeon/border/border.h"
#include "proto/debug.pb.h"

namespace realmkeep {

// Of an Output::kFailure.
inline proto::admin::ScriptFailure ScriptFailureOf(const Output& output) {
  proto::admin::ScriptFailure failure;
  failure.set_where(output.topic);
  failure.set_message(output.text);
  failure.set_detail(output.detail);
  return failure;
}

}  // namespace realmkeep
