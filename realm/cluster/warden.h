#pragma once

#include <cstdint>
#include <optional>

#include "realm/cluster/life.h"
#include "task/task.h"

namespace realmkeep::cluster {

// Of nodes with leases that cannot talk, the one to be fenced: that which is cut off from most
// others, either way, or else the youngest. 0 if all can.
uint32_t OutcastAmong(const Database::Leases& leases);

// The actor that renews its node's lease, and fences the nodes that have lost theirs. It does
// nothing else, so that no large batch or slow adoption costs a healthy node its lease.
class Warden final : public Actor {
 public:
  explicit Warden(Life& life) : life_(life) {}

  Time RunTurn() override;

 private:
  void Judge(const Database::Leases& leases, Time now);
  void Fence(const Database::Leases::Lease& lease, bool has_lapsed);

  Life& life_;
  // When the last renewal began, and the first of those in an unbroken row.
  Time renewed_at_ = Time::min();
  Time in_touch_since_ = kNever;
  uint32_t outcast_ = 0;
  Time outcast_since_;
};

}  // namespace realmkeep::cluster
