#include "dungeon/kit/health.h"

#include <algorithm>

#include "dungeon/border/chronicle.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/derived.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/manners.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/wear.h"
#include "dungeon/objects/character.h"

namespace realmkeep::kit {

namespace {

constexpr char kAttack[] = "attack";
constexpr char kDefense[] = "defense";
// The body is the name of the one who has died.
constexpr std::string_view kDeathTopic = "kit.death";

void TellPartyOfDeath(GameObject victim) {
  const auto party = StateOf<proto::Party>(victim);
  if (!party) return;
  for (const proto::Party::Member& member : party->members()) {
    const ObjectId id = ObjectId::Parse(member.id()).value_or(ObjectId());
    if (IsCharacter(id) && id != victim.id()) {
      victim.SendLetter(id, kDeathTopic, NameOf(victim)).IgnoreError();
    }
  }
}

void DropContents(GameObject victim) {
  for (const GameObject item : victim.children()) {
    if (item.parent() == victim) item.Move(victim.position(), Cause::kRule, victim);
  }
}

void Die(const Health::Self& health, GameObject killer) {
  const GameObject victim = health.object();
  Chronicle(TraceEvent::kDied, victim, {.actor = killer});
  AlertSpawner(victim);
  EndAllEffects(victim);
  if (health->drop_on_death() || health->remove_on_death()) DropContents(victim);
  CueDeath(killer, victim);
  TellPartyOfDeath(victim);
  AnnounceAt(victim, Died{victim, killer});
  if (!IsDead(victim) || !health->remove_on_death()) return;
  // Handlers may have given it loot.
  DropContents(victim);
  if (victim.children().empty()) victim.Remove(Cause::kRule, killer);
}

// Makes `dead` agree with the points.
void Settle(const Health::Self& health, GameObject killer = {}) {
  const bool dead = health->points() == 0;
  if (!health || dead == health->dead()) return;
  health.Edit().set_dead(dead);
  Wander::Reconsider(health.object());
  if (dead) Die(health, killer);
}

absl::Status RefusalAbout(GameObject thing, std::string_view key) {
  return PhrasesOf(thing).Refusal(key, {{"thing", The(thing)}});
}

absl::Status CheckAlive(GameObject object) {
  if (!object) return Gone(object);
  if (!object.Get<Health>()) return RefusalAbout(object, "health.not_alive");
  return IsDead(object) ? RefusalAbout(object, "health.dead") : absl::OkStatus();
}

void AppendGear(GameObject wearer, const char* attribute, std::vector<GameObject>& gear) {
  for (const GameObject item : EquippedItems(wearer)) {
    if (item.Get<Wear>() && item.Get<Equippable>()->bonuses().contains(attribute)) {
      gear.push_back(item);
    }
  }
}

}  // namespace

absl::Status Health::Validate(const State& state) { return CheckPositive("max", state.max()); }

void Health::OnAdded(Self self) {
  FillGauge(self);
  OnEdited(self);
}

void Health::OnEdited(Self self) {
  AddToGauge(self, 0);
  Settle(self);
}

void Health::OnLetter(Self self, const Letter& letter) {
  if (letter.topic != kDeathTopic) return;
  proto::Display display;
  display.set_notice(
      PhrasesOf(self.object()).Text("health.party_member_died", {{"name", letter.body}}));
  Display(self.dungeon(), self.object().id(), display);
}

absl::Status Damage(GameObject victim, int64_t amount, GameObject attacker, std::string_view kind) {
  if (amount < 0) return Invalid("the amount must not be negative");
  RK_RETURN_IF_ERROR(CheckAlive(victim));
  if (AnnounceAt(victim, Hurting{{victim, attacker, amount, kind}})) {
    return RefusalAbout(victim, "health.unharmed");
  }
  RK_RETURN_IF_ERROR(CheckAlive(victim));
  const auto health = victim.Get<Health>();
  const int64_t lost = std::min<int64_t>(amount, health->points());
  NoteBlow(victim);
  NoteBlow(attacker);
  AddToGauge(health, -lost);
  CueHurt(attacker, victim, lost);
  AnnounceAt(victim, Hurt{{victim, attacker, lost, kind}});
  Settle(health, attacker);
  return absl::OkStatus();
}

absl::Status Heal(GameObject object, int64_t amount) {
  if (amount < 0) return Invalid("the amount must not be negative");
  RK_RETURN_IF_ERROR(CheckAlive(object));
  AddToGauge(object.Get<Health>(), amount);
  return absl::OkStatus();
}

absl::Status Revive(GameObject object) {
  if (!object) return Gone(object);
  if (!IsDead(object)) return RefusalAbout(object, "health.not_dead");
  const auto health = object.Get<Health>();
  AddToGauge(health, health->max());
  Settle(health);
  return absl::OkStatus();
}

absl::Status Strike(GameObject attacker, GameObject victim) {
  RK_RETURN_IF_ERROR(CheckReach(attacker, victim));
  if (attacker == victim) return PhrasesOf(attacker).Refusal("health.strike_self");
  std::vector<GameObject> gear;
  AppendGear(attacker, kAttack, gear);
  AppendGear(victim, kDefense, gear);
  const int64_t force = int64_t{AttributeOf(attacker, kAttack)} - AttributeOf(victim, kDefense);
  RK_RETURN_IF_ERROR(CheckAlive(victim));
  CueSwing(attacker, victim);
  RK_RETURN_IF_ERROR(Damage(victim, std::max<int64_t>(force, 1), attacker, "strike"));
  for (const GameObject item : gear) WearDown(item, 1).IgnoreError();
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
