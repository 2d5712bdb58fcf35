#pragma once

#include <absl/status/status.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "base/time.h"
#include "dungeon/border/account_entry.h"
#include "dungeon/border/trace_event.h"
#include "dungeon/border/voice.h"
#include "dungeon/calendar.h"
#include "dungeon/destination.h"
#include "dungeon/objects/object_table.h"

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
  enum Kind : uint8_t { kPlain, kWaiting, kQuestion };

  bool is_broadcast() const { return !target; }

  ObjectId sender;
  ObjectId target;
  std::string topic;
  std::string body;
  Kind kind = kPlain;
};

// Text that leaves the game. None of it is saved.
struct Output {
  enum Kind : uint8_t {
    kTell,     // For the player of `object`.
    kDisplay,  // For players to be shown; `text` is a serialized proto::Display.
    kListen,   // The player of `object` hears the channels that are the lines of `text`.
    kChannel,  // For all players who hear the channel `topic`.
    kEmit,     // An event of the kind `topic` for the world outside; `text` is JSON.
    kPrint,    // For the log, from the script's file and line `topic`.
    kFailure,  // Likewise: a handler of `object` has failed, and has been undone.
  };

  Kind kind = kTell;
  ObjectId object;
  std::string topic;
  std::string text;
  Voice voice;
  // For a failure, in lines: its traceback, and what the handler had printed.
  std::string detail;
};

// Asks the realm for a private dungeon, or to retire one.
struct PrivateDungeonRequest {
  ObjectId asker;
  std::string dungeon;
  // To create it, the dungeon file to build it from.
  std::string from;
  // To retire it, where its visitors go.
  std::optional<Destination> exit;
};

// All that a dungeon needs from the realm around it. No call waits.
class Border {
 public:
  virtual ~Border() = default;

  // Takes charge of a traveller, whose objects are `ids`; or refuses it and changes nothing.
  virtual absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                            const proto::Delivery& delivery) = 0;
  // Why Send would refuse anyone just now, as far as can be told ahead.
  virtual absl::Status CheckAdmits(std::string_view /*dungeon*/) const { return absl::OkStatus(); }
  virtual absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) = 0;

  // Why nothing can set out over that link just now, in words for a player. A traveller that does
  // is parked, with a `crossing`.
  virtual absl::Status CheckLink(std::string_view /*realm*/) const {
    return absl::FailedPreconditionError("there is no realm to leave");
  }
  // Takes charge of a traveller that has a label. It is refused only where Park would be.
  virtual absl::Status Ship(std::span<const ObjectId> /*ids*/, proto::Delivery& /*delivery*/) {
    return CheckRoomToWait();
  }
  // Whether the realm can keep more parcels and letters for those who are away.
  virtual absl::Status CheckRoomToWait() const {
    return absl::FailedPreconditionError("there is no realm to keep it");
  }

  // Post takes charge of mail for which there was room earlier in the same activation.
  virtual absl::Status CheckRoomForLetters(size_t bytes) const = 0;
  virtual absl::Status CheckRoomForBroadcasts(size_t count) const = 0;
  virtual void Post(Mail mail) = 0;

  // The same for requests. A dungeon with no realm around it has room for none.
  virtual absl::Status CheckRoomForRequests(size_t /*count*/) const {
    return absl::FailedPreconditionError("there is no realm to ask");
  }
  virtual void Submit(const PrivateDungeonRequest& /*request*/) {}

  // Whether the realm has the memory for about so many more bytes here. If so, they count as taken.
  virtual absl::Status TakeMemory(size_t /*bytes*/) { return absl::OkStatus(); }
  // A traveller's memory changes hands. It is here, with all that it holds, during either call.
  virtual void NoteArrival(Slot /*root*/) {}
  virtual void NoteDeparture(Slot /*root*/) {}

  virtual void Show(const Output& /*output*/) {}
  virtual void Record(TraceEvent&& /*event*/) {}

  // A name counts in any case.
  virtual std::optional<AccountEntry> FindAccount(std::string_view /*name*/) const { return {}; }
  virtual std::optional<AccountEntry> AccountOf(ObjectId /*character*/) const { return {}; }

  // Reserves an authored id. False if some object has it.
  virtual bool Claim(ObjectId id) = 0;

  // The object has come home, or was born elsewhere and has been destroyed.
  virtual void Forget(ObjectId id) = 0;

  // For timers in envelopes.
  virtual TimeBase realm_time() const = 0;

  virtual Calendar calendar() const { return {}; }
};

}  // namespace realmkeep
