#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "base/pace.h"
#include "dungeon/core.h"
#include "proto/display.pb.h"

namespace realmkeep::display {

// Keeps the panels of one dungeon's players up to date. It watches the funnel for writes to what a
// panel shows, so a player whose panel stays as it is costs nothing. It belongs to the dungeon's
// thread, and must not outlive the dungeon's catalog.
class PanelWatch final : public Watcher {
 public:
  explicit PanelWatch(DungeonCore& core);
  PanelWatch(const PanelWatch&) = delete;
  PanelWatch& operator=(const PanelWatch&) = delete;
  ~PanelWatch() override;

  // Its first panel is due at once.
  void Add(ObjectId character, uint8_t role);
  void Remove(ObjectId character);

  // Its player has given a command, in this role. What that changes is not held back.
  void OnCommand(ObjectId character, uint8_t role);

  Time next_due() const { return schedule_.empty() ? kNever : schedule_.begin()->first; }

  // Sends the panels that are due, if they have changed. Call it as an activation of its own.
  void Flush(absl::FunctionRef<void(ObjectId character, const protocol::Panel&)> send);

  void OnPlaceChanged(Slot slot) override;
  void OnReshaped(Slot slot) override;
  void OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) override;

 private:
  struct Follower {
    uint8_t role = 0;
    Pace pace;
    Time due = kNever;
    // The last panel, with times that count from `began_`, so that time alone changes nothing.
    std::optional<std::string> sent;
  };

  void Mark(ObjectId id);
  void MarkHoldersOf(Slot slot);
  void Book(ObjectId character, Follower& follower, Time due);

  DungeonCore& core_;
  const Time began_;
  // By the number of a property's type.
  std::vector<bool> shows_;
  // Whether a row counts what is carried.
  bool counts_ = false;
  const PropertyType* const stack_;
  absl::flat_hash_map<ObjectId, Follower> followers_;
  absl::btree_set<std::pair<Time, ObjectId>> schedule_;
};

}  // namespace realmkeep::display
