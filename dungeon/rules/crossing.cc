#include "dungeon/rules/crossing.h"

#include <string>

#include "base/phrasebook.h"
#include "base/status.h"
#include "dungeon/core.h"
#include "dungeon/events.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/traits.h"
#include "dungeon/save/blueprint.h"
#include "proto/object.pb.h"

namespace realmkeep {

Veto AskToLeaveRealm(DungeonCore& core, GameObject traveller, std::string_view realm) {
  if (!traveller) return {};
  std::string why = core.catalog->phrases().Text("link.may_not_leave");
  const Veto veto = core.dispatcher.Ask(LeavingRealm{{traveller, realm, &why}}, {}, {});
  if (veto) TurnBack(core, traveller, realm, why);
  return veto;
}

absl::Status AskToEnterRealm(DungeonCore& core, const proto::Blueprint& blueprint, Position at) {
  const Savepoint read_only(core);
  const TimeBase time{core.now, core.border.realm_time().unix_epoch};
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> slots,
                      Materialize(core.table, core.funnel, blueprint, time, at));
  std::string why = core.catalog->phrases().Text("link.may_not_enter");
  const EnteringRealm entering{{core.Handle(slots.front()), blueprint.crossing().realm(), &why}};
  return core.dispatcher.Ask(entering, {}, {}) ? Refused("{}", why) : absl::OkStatus();
}

void TurnBack(DungeonCore& core, GameObject traveller, std::string_view realm,
              std::string_view why) {
  if (!traveller) return;
  if (IsCharacter(traveller.id())) {
    const std::string_view phrase = why.substr(0, why.size() - (why.ends_with('.') ? 1 : 0));
    traveller.Tell(
        core.catalog->phrases().Text("link.turned_back", {{"realm", realm}, {"why", phrase}}));
  }
  core.dispatcher.Tell(TransferRefused{traveller, realm, Refused("{}", why)}, traveller.position());
}

void RaiseNovelties(DungeonCore& core, std::span<const Slot> slots,
                    const proto::Crossing& crossing) {
  for (const proto::Crossing::Novelty& novelty : crossing.novelties()) {
    const Slot slot = slots[novelty.object()];
    if (core.table.live(slot))
      core.dispatcher.TellProperty(Added{}, slot,
                                   *core.catalog->types().FindByNumber(novelty.type()));
  }
}

void SurrenderWithCompatriots(DungeonCore& core, GameObject visitor) {
  const std::optional<Passport> own = visitor.passport();
  if (!own) return core.travel.Surrender(visitor);
  GameObject outermost = visitor;
  for (GameObject holder = visitor.parent(); holder; holder = holder.parent()) {
    if (const auto passport = holder.passport(); passport && passport->realm == own->realm)
      outermost = holder;
  }
  for (GameObject holder = outermost.parent(); holder; holder = holder.parent()) {
    if (!IsCharacter(holder.id())) continue;
    holder.Tell(core.catalog->phrases().Text(
        "link.player.taken_home",
        {{"thing", LabelOf(core.table, core.Resolve(outermost))}, {"realm", own->realm}}));
  }
  core.travel.Surrender(outermost);
}

}  // namespace realmkeep
