#pragma once

// The events that a dungeon raises by itself. An event lives only as long as its chain.

#include <absl/status/status.h>

#include <string>
#include <string_view>
#include <utility>

#include "dungeon/game_object.h"

namespace realmkeep {

// What Moving and Moved have in common.
struct Movement {
  // Whether the mover comes onto the cell `place` from another cell. Never for a place inside an
  // object.
  bool Enters(const Place& place) const {
    return to == place && place.is_cell() && from.position() != to.position();
  }

  GameObject mover;
  Place from;
  // A default Place if the mover is leaving the dungeon.
  Place to;
  Cause cause = Cause::kRule;
  GameObject actor;
};

// Heard near the source or the destination, by the mover too. Any handler may cancel it.
struct Moving : Movement {};

// Heard near the destination of a move that happened.
struct Moved : Movement {};

// Asks whether `mover` would be kept out of `cell`; a handler says so by cancelling. It is
// read-only: whatever handlers change is undone.
struct Blocks {
  GameObject mover;
  Position cell;
};

// Asks the whole dungeon who answers to `name`; a handler says so by cancelling. Read-only too.
struct FindLandmark {
  std::string_view name;
};

// Heard near a traveller that has come from another dungeon, or from being parked.
struct Arrived {
  GameObject traveller;
};

// Heard near the cell from which a traveller has left.
struct Departed {
  ObjectId traveller;
  Position from;
  // Empty if it was parked, went as a parcel, or set out for a linked realm.
  std::string_view dungeon;
};

// Heard near a traveller that was not admitted, and is where it was.
struct TransferRefused {
  GameObject traveller;
  // Or the name of a link.
  std::string_view dungeon;
  absl::Status reason;
};

// What LeavingRealm and EnteringRealm have in common. Each is heard in the whole dungeon, and any
// handler may cancel it.
struct Customs {
  // A handler that cancels, and has a reason for the traveller to read, returns this.
  Verdict Refuse(std::string why) const {
    *reason = std::move(why);
    return Verdict::kCancel;
  }

  GameObject traveller;
  // The name of the link.
  std::string_view realm;
  std::string* reason;
};

struct LeavingRealm : Customs {};

// The traveller stands where it would land. It is read-only, as the traveller is only on show.
struct EnteringRealm : Customs {};

// Heard near an object that is about to be destroyed. Its contents can still be moved out.
struct Removing {
  GameObject object;
  Cause cause = Cause::kRule;
  GameObject actor;
};

// Sent to an object's properties when it has gained or lost one at run time.
struct PropertyAdded {
  std::string_view property;
};
struct PropertyRemoved {
  std::string_view property;
};

// Sent to the properties of the object that a letter is for. See GameObject::SendLetter.
struct Letter {
  ObjectId sender;
  std::string_view topic;
  std::string_view body;
};

// Sent to the properties of a letter's writer, wherever it is by now, if the letter has come back.
struct Undeliverable {
  ObjectId target;
  std::string_view topic;
  std::string_view body;
};

// Sent to the properties of the object that a question is for, until one answers it. See
// GameObject::Ask.
struct Asked {
  // A handler that has an answer returns this.
  Verdict Answer(std::string text) const {
    *answer = std::move(text);
    return Verdict::kCancel;
  }

  ObjectId asker;
  std::string_view topic;
  std::string_view body;
  std::string* answer;
};

// One of these two is sent to the properties of the asker, wherever it is by now.
struct Answered {
  ObjectId answerer;
  std::string_view topic;
  std::string_view question;
  std::string_view answer;
};
struct Unanswered {
  ObjectId target;
  std::string_view topic;
  std::string_view question;
  // If so, no handler there answered. If not, the target is gone, parked or in a stopped dungeon.
  bool was_reached = false;
};

// Sent to the properties of an object that a parcel has come into. See GameObject::Deliver.
struct ParcelDelivered {
  GameObject item;
  // Nil for none.
  ObjectId sender;
};

// Sent to the properties of a sender whose parcel has come back into it.
struct ParcelReturned {
  GameObject item;
  ObjectId addressee;
};

// Heard near a character. The first comes once for each account, as its first character is made;
// the second when a connection takes the character; the third just before it is parked for want of
// one.
struct FirstEntered {
  GameObject player;
};
struct LoggedIn {
  GameObject player;
};
struct LoggedOut {
  GameObject player;
};

// Sent to the properties of an object that asked to create or retire a private dungeon, wherever it
// is by now. It is not saved, so after a crash the object must ask again.
struct DungeonAnswer {
  std::string_view dungeon;
  bool retiring = false;
  absl::Status outcome;
};

// Heard in the whole of every running dungeon. See Dungeon::Broadcast.
struct Broadcast {
  std::string_view topic;
  std::string_view body;
};

// The rest are sent to one property alone.

// Once in the property's life: not on load, and not on arrival.
struct Added {};

// The property, or its object, is about to go for good.
struct Removed {};

// Its fields were changed by an admin, by an edit to its prototype, or by GameObject::Add.
struct Edited {};

struct TimerFired {
  std::string_view name;
  // How long ago it was due.
  Duration late{};
};

}  // namespace realmkeep
