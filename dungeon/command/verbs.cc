#include "dungeon/command/verbs.h"

#include <fmt/format.h>

#include "base/status.h"
#include "dungeon/command/actions.h"
#include "dungeon/command/builder.h"
#include "dungeon/command/help.h"
#include "dungeon/command/narration.h"
#include "dungeon/command/nouns.h"
#include "dungeon/command/picture.h"
#include "dungeon/core.h"
#include "dungeon/display/panel.h"
#include "dungeon/kit/channels.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/manners.h"
#include "dungeon/kit/party.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/speech.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::command {
namespace {

using kit::PhrasesOf;
using kit::The;

// Where a verb looks for the thing that it is about.
enum Where : uint8_t { kCarried, kAround, kEither };

template <class P>
bool Has(GameObject object) {
  return static_cast<bool>(object.Get<P>());
}

// The command's `nth` thing: the one that the client pointed at, or else the one that `words` name.
absl::StatusOr<GameObject> Thing(GameObject me, const Command& command, size_t nth,
                                 std::string_view words, Where where,
                                 absl::FunctionRef<bool(GameObject)> suits) {
  if (nth < command.objects.size()) {
    if (!command.objects[nth]) return kit::Gone(me);
    return command.objects[nth];
  }
  const Objects among = where == kEither   ? AtHand(me)
                        : where == kAround ? WithinReach(me)
                                           : WithinReach(me, me);
  if (const GameObject found = Pick(among, words, suits)) return found;
  if (words.empty())
    return PhrasesOf(me).Refusal("command.thing.none", {{"verb", command.words.verb}});
  return NoSuch(me, where == kCarried ? "command.thing.not_carried" : "command.thing.not_near",
                words);
}

// For a verb of the kit that takes one thing. `done` is the key of what the player is told.
absl::Status Handle(GameObject me, const Command& command, std::string_view done,
                    absl::Status (*deed)(GameObject, GameObject), Where where,
                    bool (*suits)(GameObject)) {
  RK_ASSIGN_OR_RETURN(const GameObject thing,
                      Thing(me, command, 0, command.words.text, where, suits));
  return Narrate(me, Told(done, thing), [&] { return deed(me, thing); });
}

absl::Status Step(GameObject me, const Command& command) {
  RK_RETURN_IF_ERROR(kit::CheckCanAct(me));
  const MoveResult moved = kit::TakeStep(me, me.position() + *StepOf(command.words.verb));
  if (command.step != nullptr) *command.step = moved;
  if (moved) return absl::OkStatus();
  if (!me || DungeonCore::Of(me.dungeon()).out_tray.Tells(me.id())) return Refused("");
  const GameObject blocker = moved.veto().object;
  if (moved.veto().property != "Obstacle" || !IsNoticeable(blocker)) {
    return PhrasesOf(me).Refusal("command.step.blocked");
  }
  if (const auto door = blocker.Get<kit::Door>(); door && door->open()) {
    return kit::Refusal(blocker, "command.step.opens");
  }
  return kit::Refusal(blocker, "command.step.in_the_way");
}

// The heading and its stand-in are keys, of texts about {thing}.
void TellContents(GameObject me, GameObject holder, std::string_view thing,
                  std::string_view heading, std::string_view if_none) {
  const std::string contents = ListContents(me, holder);
  const std::string_view key = contents.empty() ? if_none : heading;
  me.Tell(kit::Sentence(PhrasesOf(me).Text(key, {{"thing", thing}})) + contents);
}

absl::Status Inventory(GameObject me, const Command& /*command*/) {
  TellContents(me, me, "", "look.carried", "look.nothing_carried");
  if (const auto health = me.Get<kit::Health>()) {
    me.Tell(
        PhrasesOf(me).Text("look.health", {{"points", health->points()}, {"max", health->max()}}));
  }
  return absl::OkStatus();
}

absl::Status Status(GameObject me, const Command& command) {
  display::TellPanel(me, static_cast<uint8_t>(command.role));
  return absl::OkStatus();
}

absl::Status Look(GameObject me, const Command& command) {
  if (command.words.text.empty() && command.objects.empty()) {
    me.Tell(DescribeView(me, command.sight));
    return absl::OkStatus();
  }
  const std::string words = Part(" " + command.words.text, {" at ", " in ", " "}).second;
  const auto any = [](GameObject) { return true; };
  const GameObject thing =
      Thing(me, command, 0, words, kEither, any)
          .value_or(command.objects.empty() ? Pick(InView(me, command.sight), words, any)
                                            : GameObject());
  if (!thing) return PhrasesOf(me).Refusal("look.no_such_thing");
  TellContents(me, thing, LabelOf(thing), "look.holder", "look.thing");
  TellActions(me, thing);
  TellCommandsFor(me, command.role, thing);
  return absl::OkStatus();
}

absl::Status Take(GameObject me, const Command& command) {
  const auto [what, source] = Part(command.words.text, {" from "});
  Command narrowed = command;
  if (!source.empty()) {
    RK_ASSIGN_OR_RETURN(const GameObject holder,
                        Thing(me, command, 1, source, kEither, Has<Container>));
    narrowed.objects = {Pick(WithinReach(me, holder), what, Has<Portable>)};
    if (!narrowed.objects.front()) {
      return PhrasesOf(me).Refusal("command.thing.not_inside",
                                   {{"words", what}, {"holder", The(holder)}});
    }
  }
  return Handle(me, narrowed, "command.done.take", kit::PickUp, kAround, Has<Portable>);
}

absl::Status Put(GameObject me, const Command& command) {
  const Phrasebook& phrases = PhrasesOf(me);
  const auto [what, target] = Part(command.words.text, {" in ", " into ", " to "});
  const bool gives = command.words.verb == "give";
  if (target.empty() && command.objects.size() < 2) {
    return phrases.Refusal(gives ? "command.incomplete.give" : "command.incomplete.put");
  }
  RK_ASSIGN_OR_RETURN(const GameObject item, Thing(me, command, 0, what, kCarried, Has<Portable>));
  RK_ASSIGN_OR_RETURN(const GameObject holder,
                      Thing(me, command, 1, target, kEither, Has<Container>));
  const std::string thing = kit::TheWhole(item);
  const std::string done = phrases.Text(gives ? "command.done.give" : "command.done.put",
                                        {{"thing", thing}, {"holder", The(holder)}});
  return Narrate(me, kit::Sentence(done), [&] {
    if (holder != me && IsCharacter(holder.id())) {
      kit::TellSentence(holder,
                        phrases.Text("command.done.given", {{"giver", The(me)}, {"thing", thing}}));
    }
    return kit::Put(me, item, holder);
  });
}

absl::Status Drop(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.drop", kit::Drop, kCarried, Has<Portable>);
}

bool IsShut(GameObject object) {
  const auto door = object.Get<kit::Door>();
  return door ? !door->open() : Has<Container>(object) && !Has<kit::Equipment>(object);
}

bool IsAjar(GameObject object) { return Has<kit::Door>(object) && !IsShut(object); }

bool IsWorn(GameObject item) { return kit::Contains(kit::EquippedItems(item.parent()), item); }

bool IsWearable(GameObject item) { return Has<kit::Equippable>(item) && !IsWorn(item); }

absl::Status Equip(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.equip", kit::Equip, kCarried, IsWearable);
}

absl::Status Unequip(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.unequip", kit::Unequip, kCarried, IsWorn);
}

absl::Status LockUp(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.lock", kit::LockUp, kEither, Has<kit::Lock>);
}

absl::Status Unlock(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.unlock", kit::Unlock, kEither, Has<kit::Lock>);
}

absl::Status Close(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.close", kit::Close, kAround, IsAjar);
}

absl::Status Open(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(const GameObject thing,
                      Thing(me, command, 0, command.words.text, kEither, IsShut));
  if (Has<kit::Door>(thing) || !IsShut(thing) || Has<kit::Health>(thing)) {
    return Narrate(me, Told("command.done.open", thing), [&] { return kit::Open(me, thing); });
  }
  RK_RETURN_IF_ERROR(kit::CheckReach(me, thing));
  if (const auto lock = thing.Get<kit::Lock>();
      lock && lock->locked() && !kit::Unlock(me, thing).ok()) {
    return kit::Refusal(thing, "kit.lock.locked");
  }
  TellContents(me, thing, The(thing), "look.opened", "look.opened_empty");
  return absl::OkStatus();
}

absl::Status Say(GameObject me, const Command& command) { return kit::Say(me, command.words.text); }

absl::Status Whisper(GameObject me, const Command& command) {
  if (!command.addressee) return PhrasesOf(me).Refusal("command.incomplete.whisper");
  const std::string text = Words::Of(command.words.text).text;
  return Narrate(me, PhrasesOf(me).Text("command.done.whisper", {{"text", text}}),
                 [&] { return kit::Whisper(me, command.addressee, text); });
}

absl::Status Chat(GameObject me, const Command& command) {
  const auto channels = me.Get<kit::Channels>();
  if (!channels || channels->joined().empty()) return PhrasesOf(me).Refusal("channel.none");
  const auto [name, text] = Words::Of(command.words.text);
  if (name.empty()) {
    me.Tell(PhrasesOf(me).Text(
        "channel.list", {{"channels", fmt::to_string(fmt::join(channels->joined(), ", "))}}));
    return absl::OkStatus();
  }
  for (const std::string& channel : channels->joined()) {
    if (Lower(channel) == name) return kit::SayOn(me, std::string(channel), text);
  }
  return PhrasesOf(me).Refusal("channel.not_joined", {{"channel", name}});
}

absl::Status Party(GameObject me, const Command& command) {
  const Phrasebook& phrases = PhrasesOf(me);
  const auto [verb, text] = Words::Of(command.words.text);
  if (verb == "invite" && command.addressee) {
    return Narrate(me, phrases.Text("command.done.invite"),
                   [&] { return kit::InviteToParty(me, command.addressee); });
  }
  if (verb == "join") return kit::JoinParty(me, command.addressee);
  if (verb == "leave") return kit::LeaveParty(me);
  if (verb == "say") return kit::SayToParty(me, text);
  if (!verb.empty()) return phrases.Refusal("command.incomplete.party");

  const auto party = me.Get<kit::Party>();
  if (!party || party->id().empty()) return phrases.Refusal("command.party.none");
  std::string roster = phrases.Text("command.party.heading");
  for (const auto& member : party->members()) {
    roster += "\n  ";
    roster += member.id() == party->leader()
                  ? phrases.Text("command.party.leader", {{"name", member.name()}})
                  : member.name();
  }
  for (const auto& member : party->absent()) {
    roster += "\n  " + phrases.Text("command.party.away", {{"name", member.name()}});
  }
  me.Tell(roster);
  return absl::OkStatus();
}

// The lobby shows an open menu again, so a plain `menu` gets this far only if none is.
absl::Status Menu(GameObject me, const Command& command) {
  return PhrasesOf(me).Refusal(command.words.text.empty() ? "command.no_menu"
                                                          : "command.incomplete.menu");
}

constexpr Verb kVerbs[] = {
    {"look", Look, "help.verbs.look.usage", "help.verbs.look.does"},
    {"n", Step, "help.verbs.step.usage", "help.verbs.step.does"},
    {"s", Step, "help.verbs.step.usage", "help.verbs.step.does"},
    {"e", Step, "help.verbs.step.usage", "help.verbs.step.does"},
    {"w", Step, "help.verbs.step.usage", "help.verbs.step.does"},
    {"inventory", Inventory, "help.verbs.inventory.usage", "help.verbs.inventory.does"},
    {"status", Status, "help.verbs.status.usage", "help.verbs.status.does"},
    {"take", Take, "help.verbs.take.usage", "help.verbs.take.does"},
    {"drop", Drop, "help.verbs.drop.usage", "help.verbs.drop.does"},
    {"put", Put, "help.verbs.put.usage", "help.verbs.put.does"},
    {"give", Put, "help.verbs.give.usage", "help.verbs.give.does"},
    {"equip", Equip, "help.verbs.equip.usage", "help.verbs.equip.does"},
    {"unequip", Unequip, "help.verbs.equip.usage", "help.verbs.equip.does"},
    {"open", Open, "help.verbs.open.usage", "help.verbs.open.does"},
    {"close", Close, "help.verbs.open.usage", "help.verbs.open.does"},
    {"lock", LockUp, "help.verbs.lock.usage", "help.verbs.lock.does"},
    {"unlock", Unlock, "help.verbs.lock.usage", "help.verbs.lock.does"},
    {"attack", Tap, "help.verbs.attack.usage", "help.verbs.attack.does"},
    {"special", Tap, "help.verbs.attack.usage", "help.verbs.attack.does"},
    {"use", Tap, "help.verbs.use.usage", "help.verbs.use.does"},
    {"hold", Hold, "help.verbs.hold.usage", "help.verbs.hold.does"},
    {"release", Release, "help.verbs.release.usage", "help.verbs.release.does"},
    {"stop", Stop, "help.verbs.release.usage", "help.verbs.release.does"},
    {"say", Say, "help.verbs.say.usage", "help.verbs.say.does"},
    {"whisper", Whisper, "help.verbs.whisper.usage", "help.verbs.whisper.does"},
    {"party", Party, "help.verbs.party.usage", "help.verbs.party.does"},
    {"chat", Chat, "channel.usage", "channel.does"},
    {"menu", Menu, "help.verbs.menu.usage", "help.verbs.menu.does"},
    {"who", nullptr, "help.verbs.who.usage", "help.verbs.who.does"},
    {"ignore", nullptr, "moderation.ignore.usage", "moderation.ignore.does"},
    {"unignore", nullptr, "moderation.ignore.usage", "moderation.ignore.does"},
    {"report", nullptr, "moderation.report.usage", "moderation.report.does"},
    {"password", nullptr, "account.password.usage", "account.password.does"},
    {"account", nullptr, "account.usage", "account.does"},
    {"help", nullptr, "help.verbs.help.usage", "help.verbs.help.does"},
    {"quit", nullptr, "help.verbs.quit.usage", "help.verbs.quit.does"},
    {"spawn", Spawn, "help.verbs.spawn.usage", "help.verbs.spawn.does", Role::kBuilder},
    {"teleport", Teleport, "help.verbs.teleport.usage", "help.verbs.teleport.does", Role::kBuilder},
    {"inspect", Inspect, "help.verbs.inspect.usage", "help.verbs.inspect.does", Role::kBuilder},
    {"set", Set, "help.verbs.set.usage", "help.verbs.set.does", Role::kBuilder},
    {"move", Move, "help.verbs.move.usage", "help.verbs.move.does", Role::kBuilder},
    {"remove", Remove, "help.verbs.remove.usage", "help.verbs.remove.does", Role::kBuilder},
    {"kick", nullptr, "help.verbs.kick.usage", "help.verbs.kick.does", Role::kAdmin},
    {"ban", nullptr, "help.verbs.kick.usage", "help.verbs.kick.does", Role::kAdmin},
    {"unban", nullptr, "moderation.unban.usage", "moderation.unban.does", Role::kAdmin},
    {"mute", nullptr, "moderation.mute.usage", "moderation.mute.does", Role::kAdmin},
    {"unmute", nullptr, "moderation.mute.usage", "moderation.mute.does", Role::kAdmin},
    {"reports", nullptr, "moderation.reports.usage", "moderation.reports.does", Role::kAdmin},
};

}  // namespace

std::span<const Verb> StandardVerbs() { return kVerbs; }

}  // namespace realmkeep::command
