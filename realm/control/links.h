#pragma once

#include <functional>
#include <optional>

#include "realm/control/entrance.h"

namespace realmkeep {

class SavedRealm;

// What a registrar hands its Links.
struct LinksHost {
  const RegistrarParts& parts;
  Agenda& agenda;
  LifeCycle& life_cycle;
  ParkedObjects& parked;
  Depot& depot;
  Entrance& entrance;
  // Gives all that the registrar has written so far its place in the journal.
  std::function<void()> commit;
};

// The part of the registrar that deals with linked realms, as its other parts see it; realm/link/
// has all that is behind this.
class Links {
 public:
  virtual ~Links() = default;

  // For each object that a dungeon parks; and at boot, for each that is parked, before Load.
  virtual void OnParked(const proto::Blueprint& blueprint) = 0;
  virtual absl::Status Load(const SavedRealm& saved) = 0;

  // Takes a petition that is about links, or about an object that is in escrow or abroad. It leaves
  // any other alone, and returns nothing. Success undertakes to call `on_result`.
  virtual std::optional<absl::Status> Hear(const proto::Petition& petition,
                                           const Entrance::OnResult& on_result) = 0;

  virtual bool IsAbroad(ObjectId object) const = 0;
};

}  // namespace realmkeep
