#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <optional>
#include <vector>

#include "dungeon/border/border.h"
#include "dungeon/game_object.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep {

// Objects leaving and entering one dungeon. A departure is only an intent until its activation
// ends, so that no handler sees an object vanish in mid-chain, and a savepoint can undo it.
class Travel {
 public:
  // Told how an intent ended, unless it is undone.
  using OnSettled = std::function<void(const absl::Status&)>;

  explicit Travel(DungeonCore& core) : core_(core) {}

  // With no destination, the object is parked. A destination in this dungeon makes it a move, and
  // `outcome` is not called.
  MoveResult Depart(GameObject traveller, std::optional<Destination> to, Cause cause,
                    GameObject actor, OnSettled outcome = nullptr);

  // Like Depart, for a player who steps onto `cell`, which is outside the bounds. If the neighbour
  // turns out to have something in the way, it sends the player back.
  MoveResult StepOverEdge(GameObject player, Position cell);

  // Like Depart, for a parcel whose addressee cannot take it here and now.
  MoveResult Ship(GameObject parcel, ObjectId addressee, ObjectId sender);
  // Sends an object that is not leaving already to another dungeon, and asks no handler.
  void Expel(GameObject traveller, std::optional<Destination> to, OnSettled outcome);

  // Parks an object for the registrar to deal with, and asks no handler. Unless the registrar wants
  // it after all, it comes back to its cell.
  void Surrender(GameObject object);

  // Never fails for want of room: it takes the cell that FindLanding gives, or else the one named.
  // But with `back`, it sets out for there again if its cell is blocked. Returns the number of
  // objects.
  absl::StatusOr<size_t> Arrive(const proto::Blueprint& blueprint, const TimeBase& time,
                                const Destination& at, const Destination* back = nullptr);
  absl::StatusOr<size_t> Arrive(const proto::Delivery& delivery);

  // Has a new object arrive as a traveller would, from the cell where it was made.
  void Usher(GameObject newcomer);

  // The subtree is about to be destroyed for good.
  void NoteDestroyed(Slot root);

  // Ends the activation's intents, and any that the events of those bring.
  void Settle() {
    if (!intents_.empty() || !destroyed_.empty()) SettleAll();
  }

 private:
  struct Intent {
    bool is_parcel() const { return to && to->dungeon.empty() && to->realm.empty(); }
    bool is_crossing() const { return to && !to->realm.empty(); }

    GameObject traveller;
    std::optional<Destination> to;
    OnSettled outcome;
    // For the label, if it is or becomes a parcel.
    ObjectId sender;
    bool is_surrender = false;
    bool is_step = false;
  };

  MoveResult AskToLeave(Intent intent, Cause cause, GameObject actor);
  void Intend(Intent intent);
  void SettleAll();
  void SettleRound();
  absl::Status Leave(Slot slot, const Intent& intent);
  Position CellFor(const Destination& destination);
  // For one that stands on the cell that was named.
  void Land(GameObject traveller, const proto::Blueprint& blueprint);

  DungeonCore& core_;
  std::vector<Intent> intents_;
  // Objects from elsewhere that were destroyed in this activation, unless that was undone.
  std::vector<Slot> destroyed_;
};

}  // namespace realmkeep
