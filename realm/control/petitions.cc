// What the registrar does about each kind of Petition.

#include <utility>

#include "base/status.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/control/registrar.h"

namespace realmkeep {

// If it succeeds, it has undertaken to call `on_result`.
absl::Status Registrar::Hear(const proto::Petition& petition, const Entrance::OnResult& on_result) {
  using Petition = proto::Petition;
  RK_RETURN_IF_ERROR(life_cycle_.CheckOpen());
  if (std::optional<absl::Status> heard = links_->Hear(petition, on_result))
    return *std::move(heard);
  const Done done = Answering(on_result);
  const ObjectId object = IdOf(petition.object());
  proto::InputResult outcome;

  switch (petition.kind_case()) {
    case Petition::kStart:
      return life_cycle_.Start(petition.start(), done);
    case Petition::kStop:
      return life_cycle_.Stop(petition.stop(), done);
    case Petition::kDeletion:
      return life_cycle_.Delete(petition.deletion().dungeon(), petition.deletion().force(), done);
    case Petition::kSave:
      return life_cycle_.Save(done);
    case Petition::kUnpark:
      return entrance_.Unpark(object, DestinationOf(petition.unpark()), done);
    case Petition::kEntry:
      return LetIn(object, petition.entry(), done);
    case Petition::kReleaseParcel:
      return ReleaseParcel(object, DestinationOf(petition.release_parcel()), done);

    case Petition::kEdit: {
      const proto::AdminVerb& verb = petition.edit().verb();
      if (verb.has_move() && (IsCharacter(object) || parked_.RootOf(object) == object))
        return entrance_.Relocate(object, DestinationOf(verb.move().to()), done);
      proto::Input input;
      SetId(object, *input.mutable_about());
      *input.mutable_admin_verb() = verb;
      return entrance_.Edit(input, DestinationOf(petition.edit().fallback()), on_result);
    }
    case Petition::kChanges:
      accounts_.Apply(petition.changes());
      parts_.journal.WhenDurable([done] { done(absl::OkStatus()); });
      return absl::OkStatus();

    case Petition::kReadParked: {
      const ObjectId root = parked_.RootOf(object);
      if (!root) return Missed();
      RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(root));
      *outcome.mutable_parked() = std::move(parked.blueprint);
      break;
    }
    case Petition::kListParcels:
      *outcome.mutable_parcels() = depot_.Describe();
      break;
    case Petition::kAccountIsGone:
      depot_.OnSent(object);
      break;
    case Petition::kLink:
    case Petition::KIND_NOT_SET:
      return Refused("the registrar runs on a node of an older release, which cannot do this");
  }
  on_result(std::move(outcome));
  return absl::OkStatus();
}

absl::Status Registrar::LetIn(ObjectId character, const proto::Petition::Entry& entry,
                              const Done& done) {
  const proto::NewCharacter& made = entry.made();
  // Nobody would park it again.
  if (entry.has_stamp() && !accounts_.IsPlaying(made.name(), entry.stamp().login()))
    return Unavailable("that login is over");
  const Destination at = DestinationOf(entry.at());
  if (!made.has_prototype()) return entrance_.Recall(character, at, done);
  return entrance_.MakeCharacter(character, made.name(), made.prototype(), at, done,
                                 made.is_first(), entry.stamp());
}

}  // namespace realmkeep
