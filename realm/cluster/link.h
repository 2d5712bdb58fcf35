#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "proto/cluster.pb.h"

namespace realmkeep::cluster {

// One end of the traffic between two nodes. Over frames that may be lost, doubled or late, it
// delivers each message once and in order. So between two nodes nothing is lost unless one of them
// is fenced. It knows no network and no thread.
//
// Nothing is sent again on a timeout, which a large message would always miss. Each frame says how
// far its sender has come, so a gap shows at the latest with the next heartbeat.
class Link {
 public:
  void Queue(std::string message) { unheard_.push_back(std::move(message)); }

  // The next frame that is due, if any. With `in_any_case`, there is one.
  std::optional<proto::Frame> NextFrame(bool in_any_case);

  // Returns the messages that are new.
  std::vector<std::string> Take(proto::Frame& frame, Time now);

 private:
  // Outward: how many the peer has had, those that follow, and how many of all have been sent.
  uint64_t acknowledged_ = 0;
  std::deque<std::string> unheard_;
  uint64_t sent_ = 0;
  Time may_resend_at_ = Time::min();

  // Inward.
  uint64_t heard_ = 0;
  bool has_gap_ = false;
  bool has_told_of_gap_ = false;
};

}  // namespace realmkeep::cluster
