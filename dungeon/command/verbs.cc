#include "dungeon/command/verbs.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "base/status.h"
#include "dungeon/command/actions.h"
#include "dungeon/command/builder.h"
#include "dungeon/command/handling.h"
#include "dungeon/command/help.h"
#include "dungeon/command/narration.h"
#include "dungeon/command/nouns.h"
#include "dungeon/command/picture.h"
#include "dungeon/command/resolver.h"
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
#include "dungeon/kit/steps.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::command {
namespace {

using kit::PhrasesOf;
using kit::The;

// The one that the client pointed at, or else the one that the command names.
absl::StatusOr<GameObject> Thing(GameObject me, const Command& command, Wanted wanted) {
  if (!command.objects.empty()) {
    if (!command.objects.front()) return kit::Gone(me);
    return command.objects.front();
  }
  const auto& [verb, words] = command.words;
  absl::StatusOr<GameObject> thing = Resolver(me, std::move(wanted)).ResolveOne(words);
  if (words.empty() && absl::IsNotFound(thing.status())) return NothingTo(me, verb);
  return thing;
}

// For a verb of the kit that takes one thing. `done` is the key of what the player is told.
absl::Status Handle(GameObject me, const Command& command, std::string_view done,
                    absl::Status (*deed)(GameObject, GameObject), Wanted wanted) {
  RK_ASSIGN_OR_RETURN(const GameObject thing, Thing(me, command, std::move(wanted)));
  return Narrate(me, Told(done, thing), [&] { return deed(me, thing); });
}

absl::Status Step(GameObject me, const Command& command) {
  RK_RETURN_IF_ERROR(kit::CheckCanAct(me));
  const std::string& verb = command.words.verb;
  const Position step = StepOf(verb).value_or(DiagonalStepOf(verb).value_or(Position()));
  const MoveResult moved = kit::TakeStep(me, me.position() + step);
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

// A name may begin with "in" or "at", so the words are tried whole as well.
absl::StatusOr<GameObject> LookedAt(GameObject me, const Command& command) {
  Objects among = AtHand(me);
  for (const GameObject thing : InView(me, command.sight)) {
    if (!kit::IsNear(me.position(), thing.position(), 1)) among.push_back(thing);
  }
  if (!command.objects.empty()) {
    const GameObject pointed = command.objects.front();
    if (!pointed || (pointed != me && !kit::Contains(among, pointed))) return kit::Gone(me);
    return pointed;
  }
  const Resolver resolver(me, {.among = std::move(among)});
  const auto [first, rest] = Words::Of(command.words.text);
  if ((first == "at" || first == "in") && !rest.empty()) {
    if (absl::StatusOr<GameObject> thing = resolver.ResolveOne(rest); thing.ok()) return thing;
  }
  return resolver.ResolveOne(command.words.text);
}

absl::Status Look(GameObject me, const Command& command) {
  if (command.words.text.empty() && command.objects.empty()) {
    me.Tell(DescribeView(me, command.sight));
    return absl::OkStatus();
  }
  const GameObject thing = LookedAt(me, command).value_or(GameObject());
  if (!thing) return PhrasesOf(me).Refusal("look.no_such_thing");
  TellContents(me, thing, LabelOf(thing), "look.holder", "look.thing");
  TellActions(me, thing);
  TellCommandsFor(me, command.role, thing);
  return absl::OkStatus();
}

bool CanOpen(GameObject object) {
  return Has<kit::Door>(object) || (Has<Container>(object) && !Has<kit::Equipment>(object));
}

bool IsShut(GameObject object) {
  const auto door = object.Get<kit::Door>();
  return door ? !door->open() : CanOpen(object);
}

Wanted ToWear(GameObject me, Wanted::Test is_ready) {
  return {.among = WithinReach(me, me),
          .if_absent = "command.thing.not_carried",
          .is_of_kind = Has<kit::Equippable>,
          .is_ready = std::move(is_ready)};
}

absl::Status Equip(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.equip", kit::Equip, ToWear(me, IsSpare));
}

absl::Status Unequip(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.unequip", kit::Unequip,
                ToWear(me, std::not_fn(IsSpare)));
}

absl::Status LockUp(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.lock", kit::LockUp,
                {.among = AtHand(me),
                 .is_of_kind = Has<kit::Lock>,
                 .is_preferred = std::not_fn(kit::IsLocked)});
}

absl::Status Unlock(GameObject me, const Command& command) {
  return Handle(me, command, "command.done.unlock", kit::Unlock,
                {.among = AtHand(me), .is_of_kind = Has<kit::Lock>, .is_preferred = kit::IsLocked});
}

absl::Status Close(GameObject me, const Command& command) {
  return Handle(
      me, command, "command.done.close", kit::Close,
      {.among = WithinReach(me), .is_of_kind = Has<kit::Door>, .is_ready = std::not_fn(IsShut)});
}

absl::Status Open(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(
      const GameObject thing,
      Thing(me, command, {.among = AtHand(me), .is_of_kind = CanOpen, .is_ready = IsShut}));
  if (Has<kit::Door>(thing) || !IsShut(thing) || Has<kit::Health>(thing)) {
    return Narrate(me, Told("command.done.open", thing), [&] { return kit::Open(me, thing); });
  }
  RK_RETURN_IF_ERROR(kit::CheckReach(me, thing));
  if (kit::IsLocked(thing) && !kit::Unlock(me, thing).ok()) {
    return kit::Refusal(thing, "kit.lock.locked");
  }
  TellContents(me, thing, The(thing), "look.opened", "look.opened_empty");
  return absl::OkStatus();
}

absl::Status Say(GameObject me, const Command& command) { return kit::Say(me, command.words.text); }

absl::Status Whisper(GameObject me, const Command& command) {
  if (!command.addressee) return PhrasesOf(me).Refusal("command.incomplete.whisper");
  const std::string text = Words::Of(command.words.text).text;
  // Not narrated, as a refusal would then undo what the handler that cancelled it has done.
  RK_RETURN_IF_ERROR(kit::Whisper(me, command.addressee, text));
  me.Tell(PhrasesOf(me).Text("command.done.whisper", {{"text", text}}));
  return absl::OkStatus();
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
  if (verb == "decline") return kit::DeclineParty(me, command.addressee);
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
    {"give", Give, "help.verbs.give.usage", "help.verbs.give.does"},
    {"gift", Gift, "help.verbs.gift.usage", "help.verbs.gift.does"},
    {"split", Split, "help.verbs.split.usage", "help.verbs.split.does"},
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
    {"bans", nullptr, "moderation.bans.usage", "moderation.bans.does", Role::kAdmin},
    {"mute", nullptr, "moderation.mute.usage", "moderation.mute.does", Role::kAdmin},
    {"unmute", nullptr, "moderation.mute.usage", "moderation.mute.does", Role::kAdmin},
    {"reports", nullptr, "moderation.reports.usage", "moderation.reports.does", Role::kAdmin},
};

}  // namespace

std::span<const Verb> StandardVerbs() { return kVerbs; }

const Verb* FindDiagonalStep(GameObject character, std::string_view name) {
  static constexpr Verb kStep{"ne", Step, "help.verbs.diagonal_step.usage",
                              "help.verbs.diagonal_step.does"};
  return DiagonalStepOf(name) && kit::HasDiagonalSteps(character.dungeon()) ? &kStep : nullptr;
}

}  // namespace realmkeep::command
