#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "base/status.h"

namespace realmkeep {

// Counts the broadcasts or requests that are under way. That count bounds their share of every
// mailbox, so a full one loses none of them. Any thread may use it.
class Quota {
 public:
  // `what` names them in a refusal, and must be a literal.
  Quota(size_t limit, std::string_view what) : limit_(limit), what_(what) {}

  // Threads that check at once may pass the limit by what each asked for.
  absl::Status CheckRoom(size_t more) const {
    if (*taken_ + more <= limit_) return absl::OkStatus();
    return Unavailable("the realm is at its limit of {} {}", limit_, what_);
  }

  // The item counts until the last copy of the result is gone.
  template <class Item>
  std::shared_ptr<const Item> Take(Item item) const {
    ++*taken_;
    return {new Item(std::move(item)), [taken = taken_](const Item* settled) {
              delete settled;
              --*taken;
            }};
  }

 private:
  const size_t limit_;
  const std::string_view what_;
  // Shared, since a Task that never ran may outlive the realm.
  const std::shared_ptr<std::atomic<size_t>> taken_ = std::make_shared<std::atomic<size_t>>(0);
};

}  // namespace realmkeep
