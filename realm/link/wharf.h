#pragma once

#include <absl/functional/function_ref.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "realm/link/desk.h"
#include "task/post/search.h"

namespace realmkeep::links {

using Parked = ParkedObjects::Parked;
using ObjectTest = absl::FunctionRef<bool(const proto::Object&)>;

// The objects that pass, each inside the nearest of its holders that does.
std::vector<proto::Blueprint> Sift(const proto::Blueprint& blueprint, ObjectTest passes);

// Moves objects between the dungeons and the registrar, for all links. Whatever a link holds is a
// parked object, so the rules of parking keep it whole.
class Wharf {
 public:
  explicit Wharf(const Desk& desk) : desk_(desk) {}

  // Parks a traveller, and brings it into play at `from` as soon as that dungeon runs. A character
  // stays parked until its player comes for it.
  void Land(Parked parked);
  // The same, for one that has not crossed.
  void TurnBack(Parked parked, const absl::Status& why);
  // Takes note of a parked object that is to land.
  void OnParked(const proto::Blueprint& blueprint);

  // Has an object parked, wherever it is in the realm. Ask again and again, and act in the turn in
  // which it says kParked. It fails while a person must help, as by starting a dungeon.
  enum class Found : uint8_t { kNotYet, kParked, kGone };
  absl::StatusOr<Found> Fetch(ObjectId id, bool with_compatriots = false);
  // Whether the parked object with this root must stay where it is for now.
  bool IsWanted(ObjectId root) const;

  // Takes objects out of the parked one with this root, and returns them. What they held lands.
  absl::StatusOr<std::vector<proto::Blueprint>> TakeOut(ObjectId root, ObjectTest is_taken);

  void Work();

 private:
  struct Hunt {
    // Unless somebody has asked again by then, it is given up.
    Time until;
    Time next_look;
    bool is_looking = false;
    bool is_gone = false;
    absl::Status trouble;
    Doubt doubt;
  };

  void Look(ObjectId id, bool with_compatriots, Hunt& hunt);
  void OnAnswer(ObjectId id, const Reply::Result& result);
  // Where it is to land after all; nothing while it must wait.
  std::optional<Destination> PlaceFor(const Destination& wanted) const;

  const Desk& desk_;
  std::map<ObjectId, Hunt> hunts_;
  // By root. The place is read when it is first needed.
  std::map<ObjectId, std::optional<Destination>> landings_;
};

}  // namespace realmkeep::links
