#pragma once

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "base/throttled_log.h"
#include "dungeon/save/label.h"
#include "realm/control/agenda.h"
#include "realm/control/parked_objects.h"
#include "realm/control/registrar_parts.h"
#include "task/post/letter_desk.h"
#include "task/post/post_office.h"
#include "task/post/search.h"

namespace realmkeep {

// The part of the registrar that keeps parcels and letters until their addressees can take them.
//
// A parcel here is a parked object with a label, so it is saved as any other is. The depot only
// remembers whom each is for. It asks the addressee's dungeon for room before it sends any, and one
// that misses all the same is handed back. Nobody is polled who is parked, as the registrar itself
// is the only way out of that.
class Depot final : private LetterDesk::Recipients {
 public:
  // Why a parcel is here.
  enum class State : uint8_t { kMoving, kAway, kStopped, kFull, kUnclaimed };

  struct Parcel {
    Label label;
    uint32_t prototype = 0;
  };

  Depot(const RegistrarParts& parts, Agenda& agenda, ParkedObjects& parked, PostOffice& post)
      : parts_(parts),
        agenda_(agenda),
        parked_(parked),
        post_(post),
        letters_(kRegistrar, post, *parts.realm.directory, *this) {}

  // Takes note of an object that has been parked, if it is a parcel.
  void OnParked(const proto::Blueprint& blueprint);
  // Call these for all that the registrar sends into play, once the directory points there.
  void OnSent(const proto::Blueprint& blueprint);
  void OnSent(ObjectId object);

  // Gives one of its parcels another addressee, or with a nil one sends it back.
  absl::Status Redirect(ObjectId id, ObjectId addressee);

  const std::map<ObjectId, Parcel>& parcels() const { return parcels_; }
  State StateOf(const Parcel& parcel) const;
  // The oldest first.
  proto::admin::ParcelsReply Describe() const;

  LetterDesk& letters() { return letters_; }
  bool is_full() const;

  // What is in a linked realm is waited for, as what is parked is.
  std::function<bool(ObjectId)> is_abroad;

 private:
  // The parcels for one object.
  struct Queue {
    // The oldest first.
    std::set<std::pair<int64_t, ObjectId>> parcels;
    State state = State::kMoving;
    // A look is under way, or on the agenda.
    bool is_looking = false;
    Search search;
    // That the object is gone.
    Doubt doubt;
  };

  bool Has(ObjectId /*object*/) const override { return false; }
  Whereabouts WhereIs(ObjectId /*object*/) const override { return Whereabouts::kElsewhere; }
  void Deliver(ObjectId /*object*/, const proto::Letter& /*letter*/) override {}
  void Drop(ObjectId writer, const proto::Letter& letter) override;
  bool WaitsFor(ObjectId target, bool is_gone) override;

  // A character is never gone, since its player's next login makes it anew.
  bool IsGone(ObjectId object) const;
  bool IsAway(ObjectId object) const;

  void Enqueue(ObjectId id, const Parcel& parcel);
  void Dequeue(ObjectId id);
  void LookAfter(Duration pause, ObjectId goal, State state);
  void Look(ObjectId goal);
  void OnMeasured(ObjectId goal, DungeonId where, const Reply::Result& result);
  absl::Status Send(ObjectId id, DungeonId receiver);
  void TurnBack(ObjectId goal);

  const RegistrarParts& parts_;
  Agenda& agenda_;
  ParkedObjects& parked_;
  PostOffice& post_;
  LetterDesk letters_;
  std::map<ObjectId, Parcel> parcels_;
  // By goal. One that is looking stays, even if it is empty.
  std::map<ObjectId, Queue> queues_;
  ThrottledLog losses_{Severity::kError};
};

}  // namespace realmkeep
