// The standard kit, for scripts: its verbs are methods, and its events have handlers.

#include "dungeon/command/command.h"
#include "dungeon/kit/area.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/commands.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/party.h"
#include "dungeon/kit/paths.h"
#include "dungeon/kit/pursuit.h"
#include "dungeon/kit/sight.h"
#include "dungeon/kit/speech.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/kit/walls.h"
#include "dungeon/kit/wear.h"
#include "dungeon/script/events.h"
#include "dungeon/script/verb.h"

namespace realmkeep::script {
namespace {

using namespace kit;  // NOLINT(google-build-using-namespace): this file is a list of its names.
using enum EventKind::Reach;
using enum EventKind::Answer;

int64_t OptionalAt(Engine& engine, int index, int64_t most) {
  return lua_isnoneornil(engine.lua(), index) ? most : engine.stack().IntegerAt(index, 0, most);
}

int Sees(Engine& engine) {
  const Position from = CellAt(engine, 1), to = CellAt(engine, 2);
  return engine.stack().Return(
      CanSee(engine.core(), from, to, OptionalAt(engine, 3, limits::kMaxSightCells)));
}

int HasClearWay(Engine& engine) {
  const Position from = CellAt(engine, 1), to = CellAt(engine, 2);
  return engine.stack().Return(kit::IsWayClear(engine.core(), from, to));
}

int CoversCell(Engine& engine) {
  const GameObject object = engine.stack().ObjectAt(1);
  return engine.stack().Return(Covers(object, CellAt(engine, 2)));
}

int View(Engine& engine) {
  const Position from = CellAt(engine, 1);
  const int64_t radius = engine.stack().IntegerAt(2, 0, limits::kMaxSightCells);
  engine.vm().Charge(40 * radius * radius);
  return engine.stack().Return(FieldOfView(engine.core(), from, radius));
}

int PathTo(Engine& engine) {
  const GameObject mover = engine.stack().ObjectAt(1);
  const Position to = CellAt(engine, 2);
  return engine.stack().Return(
      FindPath(mover, to, OptionalAt(engine, 3, limits::kMaxPathSearchCells)));
}

absl::Status Command(GameObject character, std::string_view line) {
  return command::Obey(character, {command::ReadCommand(line)});
}

int NameCounted(Engine& engine) {
  const GameObject object = engine.stack().ObjectAt(1);
  const int64_t count = luaL_optinteger(engine.lua(), 2, kit::CountOf(object));
  return engine.stack().Return(kit::Counted(object, count));
}

constexpr Function kKitObjectMethods[] = {
    Verb<&ApplyEffect, 2>("apply_effect"),
    Verb<&AttributeOf>("attribute"),
    {"can_hit", HasClearWay, 1000},
    Verb<&CanReach>("can_reach"),
    {"can_see", Sees, 300},
    Verb<&Close>("close"),
    Verb<&Command, 0, Fields::Which::kAll>("command"),
    Verb<&Count>("count"),
    {"counted", NameCounted, 300},
    {"covers", CoversCell, 100},
    Verb<&Damage, 2>("damage"),
    Verb<&Drop>("drop"),
    Verb<&EndEffect>("end_effect"),
    Verb<&Equip>("equip"),
    Verb<&EquippedIn>("equipped_in"),
    Verb<&EquippedItems>("equipped_items"),
    Verb<&FoundParty>("found_party"),
    Verb<&HasEffect>("has_effect"),
    Verb<&Heal>("heal"),
    Verb<&InviteToParty>("invite"),
    Verb<&IsDead>("is_dead"),
    Verb<&JoinParty, 1>("join_party"),
    Verb<&DeclineParty, 1>("decline_party"),
    Verb<&LeaveParty>("leave_party"),
    Verb<&LockUp>("lock"),
    Verb<&Merge, 0, Fields::Which::kAll>("merge"),
    Verb<&kit::NameOf>("name"),
    Verb<&Open>("open"),
    {"path_to", PathTo, 5000},
    Verb<&PickUp>("pick_up"),
    Verb<&Put>("put"),
    Verb<&Repair>("repair"),
    Verb<&Revive>("revive"),
    Verb<&Say>("say"),
    Verb<&SayToParty>("say_to_party"),
    Verb<&SetBaseAttribute>("set_attribute"),
    Verb<&Spend>("spend"),
    Verb<&Split, 0, Fields::Which::kAll>("split"),
    Verb<&Strike>("strike"),
    Verb<&TheWhole>("the"),
    Verb<&Unequip>("unequip"),
    Verb<&Unlock>("unlock"),
    Verb<&Utter, 1>("utter"),
    Verb<&WearDown>("wear_down"),
    Verb<&Whisper>("whisper"),
};

constexpr Function kKitPlaceMethods[] = {{"can_see", Sees, 300}, {"view", View}};

template <class Event>
EventKind OfInjury(std::string_view name, EventKind::Answer answer) {
  return Telling<Event, &Injury::victim, &Injury::amount, &Injury::attacker, &Injury::kind>(
      name, kNear, answer);
}

}  // namespace

std::span<const Function> KitObjectMethods() { return kKitObjectMethods; }
std::span<const Function> KitPlaceMethods() { return kKitPlaceMethods; }

std::vector<EventKind> KitEvents() {
  return {
      Telling<Broke, &Broke::item>("broke", kNear),
      Telling<Caught, &Caught::chaser, &Caught::target>("caught", kNear, kCancels),
      Telling<Closed, &Closed::door, &Closed::actor>("closed", kNear),
      Telling<Commanded, &Commanded::player, &Commanded::verb, &Commanded::text, &Commanded::role>(
          "command", kNear, kCancels),
      Telling<Died, &Died::victim, &Died::killer>("died", kNear),
      Telling<EffectEnded, &EffectEnded::object, &EffectEnded::effect, &EffectEnded::expired>(
          "effect_ended", kNear),
      Telling<EffectStarted, &EffectStarted::object, &EffectStarted::effect>("effect_started",
                                                                             kNear),
      Telling<Equipped, &Equipped::wearer, &Equipped::item>("equipped", kNear),
      OfInjury<Hurt>("hurt", kIgnored),
      OfInjury<Hurting>("hurting", kCancels),
      Telling<Opened, &Opened::door, &Opened::actor>("opened", kNear),
      Telling<PartyChanged, &PartyChanged::party, &PartyChanged::previous_party>("party_changed",
                                                                                 kOwn),
      Telling<PartyInvited, &PartyInvited::inviter, &PartyInvited::inviter_name>("party_invited",
                                                                                 kOwn),
      Telling<PartySaid, &PartySaid::text, &PartySaid::sender, &PartySaid::sender_name>(
          "party_said", kOwn),
      Telling<Said, &Said::speaker, &Said::text>("said", kNear),
      Telling<Unequipped, &Unequipped::wearer, &Unequipped::item, &Unequipped::item_id>(
          "unequipped", kNear),
      Telling<WhisperReturned, &WhisperReturned::text, &WhisperReturned::target>("whisper_returned",
                                                                                 kOwn),
      Telling<Whispered, &Whispered::text, &Whispered::sender, &Whispered::sender_name>("whispered",
                                                                                        kOwn),
  };
}

}  // namespace realmkeep::script
