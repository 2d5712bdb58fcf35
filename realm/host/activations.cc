#include "realm/host/activations.h"

#include "dungeon/command/newcomer.h"
#include "dungeon/events.h"
#include "dungeon/objects/character.h"
#include "dungeon/rules/crossing.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/commit.h"
#include "dungeon/save/environment_codec.h"
#include "proto/fields.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

// Handlers may remove it, but no transfer that they start wins over its parking.
void RaiseLoggedOut(DungeonCore& core, Slot slot) {
  if (core.table.live(slot))
    core.dispatcher.Tell(LoggedOut{core.Handle(slot)}, core.table.at(slot));
}

}  // namespace

void HearBroadcast(DungeonCore& core, const proto::Input& input) {
  core.dispatcher.Tell(Broadcast{input.broadcast().topic(), input.broadcast().body()}, {});
}

void HearPrivateDungeonAnswer(DungeonCore& core, const proto::Input& input) {
  const proto::Input::PrivateDungeonAnswer& answer = input.private_dungeon_answer();
  const absl::Status outcome = StatusOf(answer.failure());
  core.Find(IdOf(input.about()))
      .Send(DungeonAnswer{answer.dungeon(), answer.is_retirement(), outcome});
}

absl::Status InspectTraveller(DungeonCore& core, const proto::Input& input) {
  const proto::Input::Inspection& inspection = input.inspection();
  return AskToEnterRealm(core, inspection.blueprint(), DestinationOf(inspection.at()).at);
}

void SurrenderObject(DungeonCore& core, const proto::Input& input) {
  const GameObject object = core.Find(IdOf(input.surrender().object()));
  input.surrender().with_compatriots() ? SurrenderWithCompatriots(core, object)
                                       : core.travel.Surrender(object);
}

Revision RevisionOf(const proto::Input::Rebuild& rebuild) {
  return {rebuild.built(), rebuild.wanted(), BoundsOf(rebuild.bounds()), rebuild.adopt()};
}

absl::StatusOr<RebuildSummary> ApplyRebuild(DungeonCore& core, const proto::Input::Rebuild& rebuild,
                                            proto::Build& built) {
  RK_ASSIGN_OR_RETURN(Environment environment, DecodeEnvironment(rebuild.environment()));
  RK_ASSIGN_OR_RETURN(const RebuildSummary summary,
                      RebuildDungeon(core, RevisionOf(rebuild), built));
  core.saved_title = rebuild.title();
  if (environment != core.environment()) core.SetEnvironment(std::move(environment));
  return summary;
}

absl::Status MakeCharacter(DungeonCore& core, const proto::NewCharacter& wanted) {
  const ObjectId id{wanted.id_high(), wanted.id_low()};
  const absl::StatusOr<GameObject> made =
      SpawnWithId(core, wanted.prototype(), id, {wanted.x(), wanted.y(), wanted.z()});
  if (!made.ok()) {
    core.border.Forget(id);
    return made.status();
  }
  if (wanted.has_stamp() && *made)
    core.funnel.SetStamp(core.Resolve(*made), {wanted.stamp().login(), wanted.stamp().command()});
  absl::Status outfitted = command::Outfit(*made, wanted.name());
  core.travel.Usher(*made);
  if (wanted.is_first() && *made) core.dispatcher.Tell(FirstEntered{*made}, made->position());
  return outfitted;
}

void LogIn(DungeonCore& core, ObjectId character) {
  if (const GameObject player = core.Find(character))
    core.dispatcher.Tell(LoggedIn{player}, player.position());
}

void LogOut(DungeonCore& core, Slot character) {
  RaiseLoggedOut(core, character);
  if (!core.table.live(character)) return;
  for (const Slot inner : core.tree.Subtree(character)) {
    if (inner != character && IsCharacter(core.table.id(inner))) {
      core.funnel.Move(inner, {.at = core.table.at(inner)});
    }
  }
  core.travel.Expel(core.Handle(character), std::nullopt, nullptr);
}

void ParkCharacters(DungeonCore& core, bool are_logging_out) {
  std::vector<Slot> characters;
  for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
    if (IsCharacter(core.table.id(slot)) && core.table.live(slot)) characters.push_back(slot);
  }
  if (are_logging_out) {
    for (const Slot slot : characters) RaiseLoggedOut(core, slot);
    std::erase_if(characters, [&](Slot slot) { return !core.table.live(slot); });
  }
  for (const Slot slot : characters) core.funnel.Move(slot, {.at = core.table.at(slot)});
  for (const Slot slot : characters) core.travel.Expel(core.Handle(slot), std::nullopt, nullptr);
}

}  // namespace realmkeep
