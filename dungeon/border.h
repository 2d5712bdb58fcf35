#pragma once

#include <absl/status/status.h>

#include <span>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "base/time.h"

namespace realmkeep {

namespace proto {
class Blueprint;
class Delivery;
}  // namespace proto

// What saved timers count from.
struct TimeBase {
  Time zero;
  // For timers that count downtime.
  Time unix_epoch;
};

// A letter, or with no target a broadcast.
struct Mail {
  bool is_broadcast() const { return !target; }

  ObjectId sender;
  ObjectId target;
  std::string topic;
  std::string body;
};

// All that a dungeon needs from the realm around it. No call waits.
class Border {
 public:
  virtual ~Border() = default;

  // Takes charge of a traveller, whose objects are `ids`; or refuses it and changes nothing.
  virtual absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                            const proto::Delivery& delivery) = 0;
  virtual absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) = 0;

  // Post takes charge of mail for which there was room earlier in the same activation.
  virtual absl::Status CheckRoomForLetters(size_t bytes) const = 0;
  virtual absl::Status CheckRoomForBroadcasts(size_t count) const = 0;
  virtual void Post(Mail mail) = 0;

  // Reserves an authored id. False if some object has it.
  virtual bool Claim(ObjectId id) = 0;

  // The object has come home, or was born elsewhere and has been destroyed.
  virtual void Forget(ObjectId id) = 0;

  // For timers in envelopes.
  virtual TimeBase realm_time() const = 0;
};

}  // namespace realmkeep
