#include "dungeon/interaction/offers.h"

#include <algorithm>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/queries.h"

namespace realmkeep::interaction {
namespace {

std::string IdOf(GameObject object) { return object ? object.id().ToString() : ""; }

bool IsEquipped(GameObject actor, GameObject item) {
  return kit::Contains(kit::EquippedItems(actor), item);
}

void StartPassive(GameObject item, std::string_view kind) {
  const GameObject actor = item.parent();
  const Root* const root = Offered(item, kind);
  // What lies in a chest does nothing.
  if (root == nullptr || (!actor.Get<kit::Health>() && !actor.Get<kit::Equipment>())) return;
  Request plan{.type = std::string(kind), .root = root->key(), .item = IdOf(item)};
  if (kind == "equipped") {
    if (!IsEquipped(actor, item)) return;
    plan.type += ":" + item.Get<kit::Equippable>()->slots(0);
  }
  const auto is_same = [&](const Chain& chain) {
    return IsLive(chain) && chain.type() == plan.type && chain.frames(0).item() == plan.item;
  };
  const auto chains = actor.Get<Chains>();
  if (chains && std::ranges::any_of(chains->state().chains(), is_same)) return;
  // So that one which repeats goes on for as long as the item stays.
  plan.hold_ms = kForever;
  Launch(actor, std::move(plan), limits::kMaxTimerDelayMs).IgnoreError();
}

// Or a quick bare-handed swing could be made to land with a slow weapon's force. The chain is given
// an item that it does not have, so that it ends as one does whose weapon was put away.
void EndBareHandedBlows(GameObject actor, GameObject weapon) {
  const auto chains = actor.Get<Chains>();
  const auto is_outdone = [&](const Chain& chain) {
    const bool is_blow = chain.type() == "primary" || chain.type() == "secondary";
    if (!is_blow || !IsLive(chain) || !chain.frames(0).item().empty()) return false;
    const Root* const own = Offered(actor, chain.type());
    return own != nullptr && own->name() == NameOf(chain) &&
           Offered(weapon, chain.type()) != nullptr;
  };
  if (!chains || std::ranges::none_of(chains->state().chains(), is_outdone)) return;
  Manage(chains, [&](Machine& /*machine*/, chains::State& state) {
    for (Chain& chain : *state.mutable_chains()) {
      if (is_outdone(chain)) chain.mutable_frames(0)->set_item(ObjectId().ToString());
    }
  });
}

absl::StatusOr<Request> PlanToWield(GameObject actor, std::string_view type) {
  for (const GameObject item : kit::EquippedItems(actor)) {
    if (const Root* const root = Offered(item, type)) {
      return Request{.type = std::string(type), .root = root->key(), .item = IdOf(item)};
    }
  }
  const Root* const own = Offered(actor, type);
  if (own == nullptr) return kit::PhrasesOf(actor).Refusal("interaction.nothing_to_wield");
  return Request{.type = std::string(type), .root = own->key()};
}

absl::StatusOr<Request> PlanToUse(GameObject actor, GameObject target) {
  const Phrasebook& phrases = kit::PhrasesOf(actor);
  if (!target)
    return phrases.Refusal("interaction.use_what", {}, absl::StatusCode::kInvalidArgument);
  RK_RETURN_IF_ERROR(kit::CheckReach(actor, target));
  const Root* const offered = Offered(target, "use");
  if (offered == nullptr) {
    return phrases.Refusal("interaction.cannot_be_used", {{"thing", kit::The(target)}});
  }
  const Root* const manner = LibraryOf(actor).Find("use");
  if (manner != nullptr) return Request{.type = "use", .root = manner->key()};
  return Request{.type = "use", .root = offered->key(), .item = IdOf(target)};
}

absl::StatusOr<Request> PlanByName(GameObject actor, std::string_view name, GameObject target) {
  const Library& library = LibraryOf(actor);
  const Root* const root = library.Find(name);
  if (root == nullptr) {
    std::vector<std::string_view> names(kTypes, kTypes + 3);
    for (const auto& [known, unused] : library.roots()) names.push_back(known);
    return NotFound("there is no interaction \"{}\"{}", Printable(name), DidYouMean(name, names));
  }
  std::vector<GameObject> items = kit::EquippedItems(actor);
  if (root->type() == "use") {
    items = kit::ContentsOf(actor);
    if (kit::CanReach(actor, target)) items.insert(items.begin(), target);
  }
  const auto item = std::ranges::find_if(
      items, [&](GameObject each) { return Offered(each, root->type()) == root; });
  return Request{
      .type = root->type(), .root = root->key(), .item = item != items.end() ? IdOf(*item) : ""};
}

}  // namespace

void Interactions::Subscribe(Subscriptions& on) {
  on.Hear<&OnEquipped>(0);
  on.Hear<&OnUnequipped>(0);
  on.Hear<&OnCaught>(0);
}

void Interactions::OnEdited(Self self) {
  StartPassive(self.object(), "held");
  StartPassive(self.object(), "equipped");
}

void Interactions::OnMoved(Self self, const Moved& move) {
  if (move.mover != self.object() || move.from.holder() == move.to.holder()) return;
  ReviewItems(move.from.holder());
  StartPassive(self.object(), "held");
}

void Interactions::OnArrived(Self self, const Arrived& arrival) {
  if (arrival.traveller == self.object()) StartPassive(self.object(), "held");
}

void Interactions::OnEquipped(Self self, const kit::Equipped& event) {
  if (event.item != self.object()) return;
  EndBareHandedBlows(event.wearer, event.item);
  StartPassive(self.object(), "equipped");
}

void Interactions::OnUnequipped(Self self, const kit::Unequipped& event) {
  if (event.item == self.object()) ReviewItems(event.wearer);
}

Verdict Interactions::OnCaught(Self self, const kit::Caught& event) {
  const auto chase = event.chaser.Get<kit::Chase>();
  if (event.chaser != self.object() || !chase || !chase->strikes() ||
      !PlanToWield(event.chaser, "primary").ok()) {
    return Verdict::kAllow;
  }
  Start(event.chaser, "primary", event.target).IgnoreError();
  return Verdict::kCancel;
}

const Library& LibraryOf(const Catalog& catalog) {
  static const auto* const none = new Library;
  return catalog.logic().interactions != nullptr ? *catalog.logic().interactions : *none;
}

const Library& LibraryOf(GameObject object) {
  return LibraryOf(*DungeonCore::Of(object.dungeon()).catalog);
}

const Root* Offered(GameObject object, std::string_view type) {
  const auto offers = object.Get<Interactions>();
  if (!offers) return nullptr;
  return LibraryOf(object).Find(type == "primary"     ? offers->primary()
                                : type == "secondary" ? offers->secondary()
                                : type == "use"       ? offers->use()
                                : type == "held"      ? offers->held()
                                                      : offers->equipped());
}

absl::StatusOr<Request> Plan(GameObject actor, std::string_view what, GameObject target) {
  RK_RETURN_IF_ERROR(kit::CheckCanAct(actor));
  absl::StatusOr<Request> plan = what == "primary" || what == "secondary" ? PlanToWield(actor, what)
                                 : what == "use"                          ? PlanToUse(actor, target)
                                                 : PlanByName(actor, what, target);
  if (plan.ok()) plan->aim = IdOf(target);
  return plan;
}

bool HasItsItems(GameObject actor, const Chain& chain) {
  return std::ranges::all_of(chain.frames(), [&](const chains::Frame& frame) {
    if (frame.item().empty()) return true;
    const GameObject item = kit::FindById(actor, frame.item());
    if (chain.type() == "use" || &frame != &chain.frames(0)) return kit::CanReach(actor, item);
    return chain.type() == "held" ? item.parent() == actor : IsEquipped(actor, item);
  });
}

}  // namespace realmkeep::interaction
