#pragma once

#include <google/protobuf/message_lite.h>

#include <string>

#include "base/check.h"

namespace realmkeep {

// For SerializeAsString, which answers a message past 2 GiB with an empty string. That would be
// saved as a sound nothing, so here it is fatal: limits keep all input from coming so far.
inline std::string Serialized(const google::protobuf::MessageLite& message) {
  std::string bytes;
  RK_CHECK(message.SerializeToString(&bytes));
  return bytes;
}

}  // namespace realmkeep
