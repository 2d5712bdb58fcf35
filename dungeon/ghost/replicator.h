#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>
#include <absl/functional/function_ref.h>

#include "base/tick.h"
#include "dungeon/ghost/viewer.h"

namespace realmkeep::ghost {

// Keeps the clients of one dungeon up to date. It watches the funnel, marks ghosts, and has each
// viewer compose a packet when one is due; a viewer with nothing to send costs nothing. It belongs
// to the dungeon's thread, and must not outlive the dungeon's catalog or environment.
class Replicator final : private Watcher {
 public:
  // It stands in for the funnel's `earlier` watcher, if it has one, and passes all on to that.
  explicit Replicator(DungeonCore& core, Watcher* earlier = nullptr);
  Replicator(const Replicator&) = delete;
  Replicator& operator=(const Replicator&) = delete;
  ~Replicator() override;

  // A character has one viewer at most: this one takes the place of any other.
  void Add(const Viewer::Options& options);
  void Remove(ObjectId character);
  bool empty() const { return viewers_.empty(); }

  // These do nothing for a character that has none.
  void Acknowledge(ObjectId character, const protocol::Ack& ack);
  void Answer(ObjectId character, uint32_t command);
  GameObject Resolve(ObjectId character, uint32_t index, uint32_t seen) const;

  // For a dungeon that wakes only once in each such period. A gap between packets then ends with
  // the turn that it was meant to, and not a moment after.
  void CountTimeIn(Duration period) { period_ = period; }

  Time next_due() const;

  // Composes the packets that are due, or a turn's worth, each as a serialized ServerMessage. Call
  // it as an activation of its own.
  void Flush(absl::FunctionRef<void(ObjectId character, std::string message)> send);

 private:
  struct Booking : Viewer {
    using Viewer::Viewer;
    Time due = kNever;
  };

  void OnPlaceChanged(Slot slot) override;
  void OnReshaped(Slot slot) override;
  void OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) override;

  Time now() const { return LastMultiple(period_, shared_.core.now); }
  void OnLightChanged(Slot slot, bool shadows_too);
  void MarkAll(Slot slot, Mask mask);
  void Mark(Ghost& ghost, Mask mask);
  void Reschedule(Viewer& viewer);

  SharedView shared_;
  Watcher* const earlier_;
  const PropertyType* const lock_;
  const bool is_dark_;
  Duration period_{1};
  absl::node_hash_map<ObjectId, Booking> viewers_;
  absl::btree_set<std::pair<Time, ObjectId>> schedule_;
};

}  // namespace realmkeep::ghost
