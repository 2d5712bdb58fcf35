#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/ids.h"
#include "base/time.h"
#include "proto/post.pb.h"
#include "task/post/post_office.h"
#include "task/post/search.h"

namespace realmkeep {

// The letters of one dungeon or of the registrar, out and in. Only its owner's thread may touch it.
//
// A letter arrives once, in the order sent from this dungeon, or comes back. Forwarding would
// reorder, so it stays here until its batch is answered, and one batch for each target is in flight
// at a time.
//
// One that `waits` goes on to the registrar's desk where another would come back.
class LetterDesk {
 public:
  // The dungeon's objects, as far as letters care.
  class Recipients {
   public:
    virtual bool Has(ObjectId object) const = 0;
    virtual Whereabouts WhereIs(ObjectId object) const = 0;
    // The object is here, but may not be afterwards.
    virtual void Deliver(ObjectId object, const proto::Letter& letter) = 0;
    // A letter could not come back either.
    virtual void Drop(ObjectId writer, const proto::Letter& letter) = 0;
    // Whether to keep the letters for a target that could not be reached. If so, they sleep until
    // Wake.
    virtual bool WaitsFor(ObjectId /*target*/, bool /*is_gone*/) { return false; }

   protected:
    ~Recipients() = default;
  };

  LetterDesk(DungeonId here, PostOffice& post, const Directory& directory, Recipients& recipients)
      : here_(here), post_(post), directory_(directory), recipients_(recipients) {}

  absl::Status Restore(const proto::PostCommit& saved);

  // Queues a letter behind earlier ones for that target. The caller keeps within the bound.
  void Write(ObjectId target, proto::Letter letter);

  // Takes over those that have been handed on.
  void Hold(const proto::LetterBatch& batch);
  void Wake(ObjectId target);
  // Delivers one letter, or sends or returns one batch. Call it between activations, once
  // next_due() has come.
  void Work(Time now);
  Time next_due() const { return due_.empty() ? kNever : due_.begin()->first; }

  void OnBatch(DungeonId sender, const proto::LetterBatch& batch);
  void OnAnswer(const proto::LetterAnswer& answer, Time now);

  bool dirty() const { return !changed_.empty(); }
  void Cut(proto::PostCommit& commit);

  bool settled() const { return bags_.empty(); }
  size_t waiting_bytes() const { return waiting_bytes_; }

 private:
  // Never empty. It is due exactly while it is awake, and none of its letters is in flight.
  struct Bag {
    std::deque<proto::Letter> letters;
    // These two count from the front.
    size_t saved = 0;
    size_t in_flight = 0;
    Search search;
    bool asleep = false;
    // That its target is out of reach, and how many letters it had when that first seemed so.
    Doubt doubt;
    size_t doubted = 0;
  };

  void Dispatch(ObjectId target, Bag& bag, Time now);
  proto::Letter Pop(ObjectId target, Bag& bag);
  void Miss(ObjectId target, Bag& bag, Time now);
  void OnOutOfReach(ObjectId target, Bag& bag, DungeonId where);
  // These are about the first `count` letters.
  void GiveUp(ObjectId target, Bag& bag, bool is_gone, size_t count = SIZE_MAX);
  void Return(ObjectId target, Bag& bag, size_t count);
  void Reschedule(ObjectId target, const Bag& bag, Time when);

  const DungeonId here_;
  PostOffice& post_;
  const Directory& directory_;
  Recipients& recipients_;

  std::map<ObjectId, Bag> bags_;
  std::set<std::pair<Time, ObjectId>> due_;
  // For each bag that has changed since the last cut, how many saved letters it has lost.
  std::map<ObjectId, uint32_t> changed_;
  size_t waiting_bytes_ = 0;
  // The last `now` that Work was given. New letters are due then, so that they queue behind older
  // work instead of starving it.
  Time now_ = Time();
};

// Reduces a run of commits' mailbags to one for each target that still has letters waiting.
absl::Status FoldMailbags(proto::PostCommit& commit);

}  // namespace realmkeep
