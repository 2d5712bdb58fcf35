#include "dungeon/command/verbs.h"

#include <fmt/format.h>

#include <sstream>

#include "base/status.h"
#include "dungeon/command/actions.h"
#include "dungeon/command/nouns.h"
#include "dungeon/command/picture.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/party.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/speech.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::command {
namespace {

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
    if (!command.objects[nth]) return kit::Gone();
    return command.objects[nth];
  }
  Objects among = where != kCarried ? WithinReach(me) : Objects();
  if (where != kAround) std::ranges::copy(WithinReach(me, me), std::back_inserter(among));
  if (const GameObject found = Pick(among, words, suits)) return found;
  if (words.empty()) return NotFound("there is nothing to {}", command.words.verb);
  return where == kCarried ? NotFound("you carry no \"{}\"", words)
                           : NotFound("there is no \"{}\" within reach", words);
}

// The text before and after the first of the prepositions that it has.
std::pair<std::string, std::string> Part(const std::string& text,
                                         std::initializer_list<std::string_view> prepositions) {
  for (const std::string_view preposition : prepositions) {
    if (const size_t at = Lower(text).find(preposition); at != text.npos) {
      return {text.substr(0, at), text.substr(at + preposition.size())};
    }
  }
  return {text, ""};
}

// The line is told first, since what the deed sets off should follow it; a refusal takes it back.
absl::Status Narrate(GameObject me, const std::string& line,
                     absl::FunctionRef<absl::Status()> deed) {
  Savepoint unless_refused(me.dungeon());
  me.Tell(line);
  absl::Status done = deed();
  if (done.ok()) unless_refused.Keep();
  return done;
}

// For a verb of the kit that takes one thing.
template <absl::Status (*kDeed)(GameObject, GameObject), Where kWhere, bool (*kSuits)(GameObject)>
absl::Status Handle(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(const GameObject thing,
                      Thing(me, command, 0, command.words.text, kWhere, kSuits));
  return Narrate(me, fmt::format("You {} {}.", command.words.verb, The(thing)),
                 [&] { return kDeed(me, thing); });
}

absl::Status Step(GameObject me, const Command& command) {
  RK_RETURN_IF_ERROR(kit::CheckCanAct(me));
  const MoveResult moved = me.Move(me.position() + *StepOf(command.words.verb), Cause::kPlayer, me);
  if (moved) return absl::OkStatus();
  if (!me || DungeonCore::Of(me.dungeon()).out_tray.Tells(me.id())) return Refused("");
  const GameObject blocker = moved.veto().object;
  if (moved.veto().property != "Obstacle" || !IsNoticeable(blocker)) {
    return Refused("you cannot go that way");
  }
  if (const auto door = blocker.Get<kit::Door>(); door && door->open()) {
    return Refused("you open {}", The(blocker));
  }
  return Refused("{} is in the way", The(blocker));
}

void TellContents(GameObject me, GameObject holder, const std::string& heading,
                  const std::string& if_none) {
  const std::string contents = ListContents(me, holder);
  me.Tell(kit::Sentence(contents.empty() ? if_none : heading + ":") + contents);
}

absl::Status Inventory(GameObject me, const Command& /*command*/) {
  TellContents(me, me, "you carry", "you carry nothing");
  if (const auto health = me.Get<kit::Health>()) {
    me.Tell(fmt::format("Health: {}/{}.", health->points(), health->max()));
  }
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
  if (!thing) return NotFound("you see no such thing");
  TellContents(me, thing, LabelOf(thing) + ", which holds", LabelOf(thing));
  TellActions(me, thing);
  return absl::OkStatus();
}

absl::Status Take(GameObject me, const Command& command) {
  const auto [what, source] = Part(command.words.text, {" from "});
  Command narrowed = command;
  if (!source.empty()) {
    RK_ASSIGN_OR_RETURN(const GameObject holder,
                        Thing(me, command, 1, source, kEither, Has<Container>));
    narrowed.objects = {Pick(WithinReach(me, holder), what, Has<Portable>)};
    if (!narrowed.objects.front()) return NotFound("you find no \"{}\" in {}", what, The(holder));
  }
  return Handle<kit::PickUp, kAround, Has<Portable>>(me, narrowed);
}

absl::Status Put(GameObject me, const Command& command) {
  const auto [what, target] = Part(command.words.text, {" in ", " into ", " to "});
  const std::string& verb = command.words.verb;
  const char* preposition = verb == "give" ? "to" : "in";
  if (target.empty() && command.objects.size() < 2) {
    return Invalid("say what and where: {} THING {} OTHER", verb, preposition);
  }
  RK_ASSIGN_OR_RETURN(const GameObject item, Thing(me, command, 0, what, kCarried, Has<Portable>));
  RK_ASSIGN_OR_RETURN(const GameObject holder,
                      Thing(me, command, 1, target, kEither, Has<Container>));
  return Narrate(me, fmt::format("You {} {} {} {}.", verb, The(item), preposition, The(holder)),
                 [&] {
                   if (holder != me && IsCharacter(holder.id()))
                     kit::TellSentence(holder, fmt::format("{} gives you {}", The(me), The(item)));
                   return kit::Put(me, item, holder);
                 });
}

bool IsShut(GameObject object) {
  const auto door = object.Get<kit::Door>();
  return door ? !door->open() : Has<Container>(object) && !Has<kit::Equipment>(object);
}

bool IsAjar(GameObject object) { return Has<kit::Door>(object) && !IsShut(object); }

bool IsWorn(GameObject item) { return kit::Contains(kit::EquippedItems(item.parent()), item); }

bool IsWearable(GameObject item) { return Has<kit::Equippable>(item) && !IsWorn(item); }

absl::Status Open(GameObject me, const Command& command) {
  RK_ASSIGN_OR_RETURN(const GameObject thing,
                      Thing(me, command, 0, command.words.text, kEither, IsShut));
  if (Has<kit::Door>(thing) || !IsShut(thing) || Has<kit::Health>(thing)) {
    return Narrate(me, fmt::format("You open {}.", The(thing)),
                   [&] { return kit::Open(me, thing); });
  }
  RK_RETURN_IF_ERROR(kit::CheckReach(me, thing));
  if (const auto lock = thing.Get<kit::Lock>();
      lock && lock->locked() && !kit::Unlock(me, thing).ok()) {
    return Refused("{} is locked", The(thing));
  }
  TellContents(me, thing, The(thing) + " holds", The(thing) + " is empty");
  return absl::OkStatus();
}

absl::Status Say(GameObject me, const Command& command) { return kit::Say(me, command.words.text); }

absl::Status Whisper(GameObject me, const Command& command) {
  if (!command.addressee) return Invalid("say to whom and what: whisper NAME TEXT");
  const std::string text = Words::Of(command.words.text).text;
  return Narrate(me, "You whisper: " + text,
                 [&] { return kit::Whisper(me, command.addressee, text); });
}

absl::Status Party(GameObject me, const Command& command) {
  const auto [verb, text] = Words::Of(command.words.text);
  if (verb == "invite" && command.addressee) {
    return Narrate(me, "You send an invitation.",
                   [&] { return kit::InviteToParty(me, command.addressee); });
  }
  if (verb == "join") return kit::JoinParty(me, command.addressee);
  if (verb == "leave") return kit::LeaveParty(me);
  if (verb == "say") return kit::SayToParty(me, text);
  if (!verb.empty()) return Invalid("after \"party\" comes invite NAME, join, leave or say TEXT");

  const auto party = me.Get<kit::Party>();
  if (!party || party->id().empty())
    return Refused("you are in no party; try \"party invite NAME\"");
  std::string roster = "Your party:";
  for (const auto& member : party->members()) {
    roster +=
        fmt::format("\n  {}{}", member.name(), member.id() == party->leader() ? " (leader)" : "");
  }
  for (const auto& member : party->absent()) roster += fmt::format("\n  {} (away)", member.name());
  me.Tell(roster);
  return absl::OkStatus();
}

absl::Status Spawn(GameObject me, const Command& command) {
  if (command.words.text.empty()) return Invalid("name a prototype");
  return Narrate(me, "You make it.",
                 [&] { return me.dungeon().Spawn(command.words.text, me.position()).status(); });
}

absl::Status Teleport(GameObject me, const Command& command) {
  const std::string& text = command.words.text;
  const size_t colon = text.rfind(':');
  std::istringstream numbers(text.substr(colon + 1));
  int64_t x = 0, y = 0, z = 0;
  char comma = 0;
  if (colon == text.npos || !(numbers >> x >> comma >> y) ||
      (numbers >> comma && !(numbers >> z))) {
    return Invalid("name a place, as in town:22,10");
  }
  RK_ASSIGN_OR_RETURN(const Position at, Position::Checked(x, y, z));
  const std::string dungeon = text.substr(0, colon);
  RK_RETURN_IF_ERROR(DungeonCore::Of(me.dungeon()).border.CheckAdmits(dungeon));
  return me.Transfer({dungeon, at}, Cause::kAdmin, me).ToStatus();
}

constexpr Verb kVerbs[] = {
    {"look", Look, "look, look THING", "see what is around, or one thing"},
    {"n", Step, "n, s, e, w", "step, or bump into what is there"},
    {"s", Step},
    {"e", Step},
    {"w", Step},
    {"inventory", Inventory, "inventory", "list what you carry"},
    {"take", Take, "take THING [from OTHER]", "pick something up"},
    {"drop", Handle<kit::Drop, kCarried, Has<Portable>>, "drop THING", "put it down"},
    {"put", Put, "put THING in OTHER", "put it away"},
    {"give", Put, "give THING to NAME", "hand it over"},
    {"equip", Handle<kit::Equip, kCarried, IsWearable>, "equip, unequip THING", "wear or wield it"},
    {"unequip", Handle<kit::Unequip, kCarried, IsWorn>},
    {"open", Open, "open, close THING", "work a door, or see into a chest"},
    {"close", Handle<kit::Close, kAround, IsAjar>},
    {"lock", Handle<kit::LockUp, kEither, Has<kit::Lock>>, "lock, unlock THING", "use a key"},
    {"unlock", Handle<kit::Unlock, kEither, Has<kit::Lock>>},
    {"attack", Tap, "attack, special [THING]", "use your weapon, in its first or its second way"},
    {"special", Tap},
    {"use", Tap, "use THING", "drink it, pull it, or whatever it is for"},
    {"hold", Hold, "hold attack [THING]", "keep at it, as to draw a bow; also special, use"},
    {"release", Release, "release, stop", "let go; or ease off without shooting"},
    {"stop", Stop},
    {"say", Say, "say TEXT", "speak to those near you"},
    {"whisper", Whisper, "whisper NAME TEXT", "speak to one player, anywhere"},
    {"party", Party, "party", "list it; or add invite NAME, join, leave, say TEXT"},
    {"who", nullptr, "who", "list those who are playing"},
    {"help", nullptr, "help", "show this"},
    {"quit", nullptr, "quit", "leave; your character is kept"},
    {"spawn", Spawn, "spawn PROTOTYPE", "make one where you stand", Role::kBuilder},
    {"teleport", Teleport, "teleport DUNGEON:X,Y", "go there", Role::kBuilder},
    {"kick", nullptr, "kick, ban NAME", "send a player away, or keep one out", Role::kAdmin},
    {"ban", nullptr, "", "", Role::kAdmin},
};

}  // namespace

std::span<const Verb> StandardVerbs() { return kVerbs; }

}  // namespace realmkeep::command
