#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/throttled_log.h"
#include "realm/bridge/inbox.h"

namespace realmkeep::bridge {

// Carries out the lines that come in over the bridge. It belongs to the bridge's thread.
class Commands {
 public:
  // Is given the JSON of an answer, at once or later.
  using SendLine = std::function<void(std::string json)>;

  // With no secret it refuses all.
  Commands(RealmCore& realm, Inbox& inbox, std::string secret)
      : realm_(realm), inbox_(inbox), secret_(std::move(secret)) {}

  // Whatever the line is, it gets one answer.
  void Hear(std::string_view line, SendLine reply);

 private:
  struct Order;

  absl::Status Begin(std::string_view line, Order& order, const Inbox::Then& then);

  RealmCore& realm_;
  Inbox& inbox_;
  const std::string secret_;
  size_t unanswered_ = 0;
  ThrottledLog failures_{Severity::kWarning};
};

}  // namespace realmkeep::bridge
