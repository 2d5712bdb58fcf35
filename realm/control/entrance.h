#pragma once

#include <functional>
#include <map>
#include <string>

#include "realm/control/depot.h"
#include "realm/control/life_cycle.h"
#include "realm/control/parked_objects.h"
#include "task/post/input.h"

namespace realmkeep {

// The part of the registrar that brings objects into play: parked ones, and new characters. Each
// goes in an envelope, and `done` is told once the dungeon's receipt is durable. As one thread does
// all of this, nothing is unparked or made twice.
//
// A request that returns success has undertaken to call `done`.
class Entrance {
 public:
  using OnResult = std::function<void(const Reply::Result&)>;

  Entrance(const RegistrarParts& parts, LifeCycle& life_cycle, ParkedObjects& parked, Depot& depot,
           PostOffice& post)
      : parts_(parts), life_cycle_(life_cycle), parked_(parked), depot_(depot), post_(post) {}

  absl::Status Unpark(ObjectId object, const Destination& to, const Done& done);

  // Unparks a character where it was, or if that dungeon is not in play, at `fallback`. One that
  // was parked inside something else comes out of that. Unavailable while it is not here.
  absl::Status Recall(ObjectId character, const Destination& fallback, const Done& done);

  // Unavailable if it exists. `is_first` says that its account has had none before.
  absl::Status MakeCharacter(ObjectId character, const std::string& name,
                             const std::string& prototype, const Destination& at, const Done& done,
                             bool is_first = false, const proto::Stamp& stamp = {});

  // Carries out an admin's verb that is about a parked object. All that is parked with it goes to
  // the dungeon where it was, for one activation that raises no arrival, and is parked again. If
  // that dungeon is gone, `fallback` stands in. A miss if the object is not here.
  absl::Status Edit(const proto::Input& verb, const Destination& fallback, OnResult on_result);

  // Changes where a parked character will come back.
  absl::Status Relocate(ObjectId character, const Destination& to, const Done& done);

  void OnReceipt(const proto::Receipt& receipt);

  // No more receipts will come before the next boot, which delivers what is still on its way.
  void OnShutdown();

 private:
  // The dungeon that it was parked from, or null if that is gone.
  const LifeCycle::Member* HomeOf(const ParkedObjects::Parked& parked) const;
  // Takes `object` out of `parked`, or is all of it.
  absl::Status SendParked(ObjectId object, ParkedObjects::Parked parked, const Destination& to,
                          OnResult on_result, const proto::Input* verb = nullptr);
  absl::StatusOr<DungeonId> Send(const std::string& dungeon, const proto::Delivery& delivery);

  const RegistrarParts& parts_;
  LifeCycle& life_cycle_;
  ParkedObjects& parked_;
  Depot& depot_;
  PostOffice& post_;
  // Equal ids stand in the order of their requests.
  std::multimap<ObjectId, OnResult> awaited_;
};

// For one who waits for a result, where there is nothing to say but how it went.
inline Done Answering(Entrance::OnResult on_result) {
  return [on_result = std::move(on_result)](const absl::Status& status) {
    on_result(status.ok() ? Reply::Result(proto::InputResult()) : status);
  };
}

}  // namespace realmkeep
