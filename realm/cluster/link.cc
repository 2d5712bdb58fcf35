#include "realm/cluster/link.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"

namespace realmkeep::cluster {

std::optional<proto::Frame> Link::NextFrame(bool in_any_case) {
  constexpr size_t kUsualFrameBytes = size_t{256} << 10;
  const uint64_t queued = acknowledged_ + unheard_.size();
  if (!in_any_case && sent_ == queued && has_gap_ == has_told_of_gap_) return std::nullopt;
  proto::Frame frame;
  frame.set_first(sent_);
  frame.set_heard(heard_);
  frame.set_has_gap(has_told_of_gap_ = has_gap_);
  for (size_t bytes = 0; sent_ < queued && bytes < kUsualFrameBytes; ++sent_) {
    frame.add_messages(unheard_[sent_ - acknowledged_]);
    bytes += frame.messages().rbegin()->size();
  }
  return frame;
}

std::vector<std::string> Link::Take(proto::Frame& frame, Time now) {
  for (; acknowledged_ < frame.heard() && !unheard_.empty(); ++acknowledged_) unheard_.pop_front();
  sent_ = std::max(sent_, acknowledged_);
  if (frame.has_gap() && frame.heard() == acknowledged_ && now >= may_resend_at_) {
    sent_ = acknowledged_;
    may_resend_at_ = now + Milliseconds(limits::kRenewalMs) / 2;
  }

  has_gap_ = frame.first() > heard_;
  std::vector<std::string> fresh;
  for (; !has_gap_ && heard_ < frame.first() + frame.messages_size(); ++heard_)
    fresh.push_back(std::move(*frame.mutable_messages(static_cast<int>(heard_ - frame.first()))));
  return fresh;
}

}  // namespace realmkeep::cluster
