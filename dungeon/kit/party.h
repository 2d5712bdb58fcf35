#pragma once

// Groups whose members may be in any dungeons. The leader keeps the roster and writes to the
// others, so a verb that succeeds has only sent its letters: the events tell the outcome.
//
// A letter that comes back does not say whether its target is gone or merely away. So a member out
// of reach moves from `members` to `absent`, and back again if it returns. If that is the leader,
// the next in line takes over. Members write to each other every 30 seconds, and on arrival.

#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// These three are sent to the properties of one object.

struct PartyInvited {
  GameObject guest;
  ObjectId inviter;
  std::string_view inviter_name;
};

// Its copy of the roster has changed. The ids are empty for no party, and differ if it has joined
// or left one.
struct PartyChanged {
  GameObject member;
  std::string_view party;
  std::string_view previous_party;
};

// The speaker gets it too.
struct PartySaid {
  GameObject member;
  ObjectId sender;
  std::string_view sender_name;
  std::string_view text;
};

// Lets its object be in a party. The party's `id` is unique, never changes, and may be part of a
// dungeon's name.
class Party : public Property<proto::Party> {
 public:
  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnRemoved(Self self);
  static void OnTimer(Self self, const TimerFired& timer);
  static void OnArrived(Self self, const Arrived& arrival);
  static void OnLetter(Self self, const Letter& letter);
  static void OnUndeliverable(Self self, const Undeliverable& letter);
};

// Makes a party of one, which lasts until its last member leaves.
absl::Status FoundParty(GameObject founder);

// Only a leader may. One that is in no party founds one.
absl::Status InviteToParty(GameObject leader, ObjectId guest);

// Accepts the invitation from `inviter`, or with none named the latest. When it is admitted, the
// guest leaves any party that it was in.
absl::Status JoinParty(GameObject guest, ObjectId inviter = {});

// Turns down the invitation from `inviter`, or with none named the latest. The inviter is told.
absl::Status DeclineParty(GameObject guest, ObjectId inviter = {});

// A leader hands over to the next in line.
absl::Status LeaveParty(GameObject member);

absl::Status SayToParty(GameObject member, std::string_view text);

}  // namespace realmkeep::kit
