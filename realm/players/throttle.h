#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "base/pace.h"

namespace realmkeep::players {

// A Pace for each of many keys. It forgets those that have rested.
class Throttle {
 public:
  explicit Throttle(Pace fresh) : fresh_(fresh) {}

  // When it is next allowed.
  Time next(const std::string& key) const {
    const auto found = paces_.find(key);
    return (found != paces_.end() ? found->second : fresh_).next();
  }

  bool Allows(const std::string& key, Time now) const { return next(key) <= now; }

  void Take(const std::string& key, Time now) {
    if (paces_.size() >= sweep_at_) {
      absl::erase_if(paces_, [&](const auto& entry) { return entry.second.rested_at() <= now; });
      sweep_at_ = 2 * paces_.size() + 1;
    }
    paces_.try_emplace(key, fresh_).first->second.Take(now);
  }

  void Forget(const std::string& key) { paces_.erase(key); }

 private:
  const Pace fresh_;
  absl::flat_hash_map<std::string, Pace> paces_;
  size_t sweep_at_ = 0;
};

}  // namespace realmkeep::players
