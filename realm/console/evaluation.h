#pragma once

// How failures of scripts, and what came of a chunk, are shown.

#include <string>

#include "base/json.h"
#include "proto/debug.pb.h"

namespace realmkeep::console {

// Whole, printable lines.
std::string TextOf(const proto::admin::ScriptFailure& failure);
// An object, to which more can be added.
Json JsonOf(const proto::admin::ScriptFailure& failure);

// Its prints and values go to standard output, and the failures to standard error.
void Show(const proto::admin::EvalReply& reply);
Json JsonOf(const proto::admin::EvalReply& reply);

}  // namespace realmkeep::console
