#pragma once

// Ids and failures, to and from the messages that hold them.

#include <absl/status/status.h>

#include "base/ids.h"
#include "base/status.h"
#include "proto/post.pb.h"
#include "proto/value.pb.h"

namespace realmkeep {

inline ObjectId IdOf(const proto::Value::Id& id) { return {id.high(), id.low()}; }

inline void SetId(ObjectId id, proto::Value::Id& field) {
  field.set_high(id.high);
  field.set_low(id.low);
}

// One that is not set is a success.
inline absl::Status StatusOf(const proto::Failure& failure) {
  return {static_cast<absl::StatusCode>(failure.code()), failure.message()};
}

inline void SetFailure(const absl::Status& status, proto::Failure& field) {
  field.set_code(static_cast<uint32_t>(status.code()));
  field.set_message(std::string(MessageOf(status)));
}

}  // namespace realmkeep
