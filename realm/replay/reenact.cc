#include "realm/replay/reenact.h"

#include <algorithm>

#include "dungeon/command/command.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rules/letters.h"
#include "dungeon/rules/stalled_timers.h"
#include "dungeon/save/commit.h"
#include "dungeon/save/object_codec.h"
#include "realm/host/activations.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::replay {
namespace {

using proto::Input;
using proto::Trigger;

void Obey(DungeonCore& core, GameObject character, const Trigger::Command& order) {
  command::Command command{.words = {order.verb(), order.text()},
                           .role = static_cast<command::Role>(order.role()),
                           .sight = order.sight(),
                           .addressee = IdOf(order.addressee()),
                           .serial = order.serial(),
                           .held_ms = order.held_ms()};
  for (const proto::Value::Id& id : order.objects()) command.objects.push_back(core.Find(IdOf(id)));
  command::Obey(character, command).IgnoreError();
}

void CallBridgeFunction(DungeonCore& core, const Input::BridgeCall& call) {
  for (const BridgeFunction& function : core.catalog->logic().bridge_functions) {
    if (function.kind == call.kind() && function.name == call.name())
      function.run(core, call.argument()).IgnoreError();
  }
}

void Apply(DungeonCore& core, const Input& input, const AdminVerbs& verbs, Reply::Result& result) {
  if (input.has_about() && !core.Find(IdOf(input.about()))) return;
  proto::Build built;
  if (input.has_admin_verb()) verbs(core, input, result);
  if (input.has_bridge_call()) CallBridgeFunction(core, input.bridge_call());
  if (input.has_broadcast()) HearBroadcast(core, input);
  if (input.has_private_dungeon_answer()) HearPrivateDungeonAnswer(core, input);
  if (input.has_inspection()) InspectTraveller(core, input).IgnoreError();
  if (input.has_rebuild()) ApplyRebuild(core, input.rebuild(), built).IgnoreError();
  if (input.has_surrender() && core.Find(IdOf(input.surrender().object())))
    SurrenderObject(core, input);
}

void Arrive(DungeonCore& core, const proto::Delivery& delivery) {
  const auto is_here = [&](const proto::Object& object) {
    return core.table.Find(IdOf(object)) != kNoSlot;
  };
  if (std::ranges::none_of(delivery.traveller().blueprint().objects(), is_here))
    core.travel.Arrive(delivery).IgnoreError();
}

void Evict(DungeonCore& core, const Trigger::Eviction& eviction) {
  for (const proto::Value::Id& id : eviction.visitors()) {
    if (const GameObject visitor = core.Find(IdOf(id)))
      core.travel.Expel(visitor, DestinationOf(eviction.exit()), nullptr);
  }
}

std::string NameOf(const DungeonCore& core, ObjectId id) {
  const Slot slot = core.table.Find(id);
  if (slot == kNoSlot) return id.ToString();
  return fmt::format("{} {}", LabelOf(core.table, slot), id.ToString());
}

std::string DescribeTimer(const DungeonCore& core) {
  if (core.timers.next_due() == kNever) return "a timer";
  const ObjectRecord& record = core.table[core.timers.next_slot()];
  const Timer& timer = record.own->timers[NextTimerOf(record)];
  return fmt::format("the timer {}{} of {}", timer.type->name,
                     timer.name.empty() ? "" : " \"" + timer.name + '"',
                     NameOf(core, core.table.id(core.timers.next_slot())));
}

std::string DescribeInput(const DungeonCore& core, const Input& input) {
  const std::string about = input.has_about() ? " for " + NameOf(core, IdOf(input.about())) : "";
  switch (input.kind_case()) {
    case Input::kAdminVerb: {
      constexpr size_t kMostChunkBytes = 60;
      if (input.admin_verb().has_eval()) {
        const std::string& chunk = input.admin_verb().eval().code();
        return fmt::format("an admin's eval of `{}{}`", chunk.substr(0, kMostChunkBytes),
                           chunk.size() > kMostChunkBytes ? "..." : "");
      }
      const auto* verb =
          proto::AdminVerb::descriptor()->FindFieldByNumber(input.admin_verb().kind_case());
      return fmt::format("an admin's {}{}", verb != nullptr ? verb->name() : "verb", about);
    }
    case Input::kBridgeCall:
      return fmt::format("the bridge's \"{}\"", input.bridge_call().name());
    case Input::kBroadcast:
      return fmt::format("the broadcast \"{}\"", input.broadcast().topic());
    case Input::kPrivateDungeonAnswer:
      return fmt::format("the answer about {}{}", input.private_dungeon_answer().dungeon(), about);
    case Input::kRebuild:
      return "a rebuild";
    default:
      return "a request of a link";
  }
}

std::string DescribeArrival(const DungeonCore& core, const proto::Blueprint& blueprint) {
  if (blueprint.objects().empty() || blueprint.objects(0).prototype() >= core.catalog->size())
    return "an arrival";
  const proto::Object& root = blueprint.objects(0);
  return fmt::format("the arrival of {} {}", (*core.catalog)[root.prototype()].name,
                     IdOf(root).ToString());
}

}  // namespace

void Reenact(DungeonCore& core, const Trigger& trigger, const AdminVerbs& verbs,
             Reply::Result& result) {
  const GameObject object = core.Find(IdOf(trigger.object()));
  if (trigger.has_object() && !object) return;
  switch (trigger.kind_case()) {
    case Trigger::kInput:
      return Apply(core, trigger.input(), verbs, result);
    case Trigger::kCommand:
      return Obey(core, object, trigger.command());
    case Trigger::kGuesses: {
      const auto& guesses = trigger.guesses().guesses();
      return interaction::CheckGuesses(object, std::vector(guesses.begin(), guesses.end()));
    }
    case Trigger::kReleaseInputs:
      return interaction::Release(object);
    case Trigger::kLogIn:
      return LogIn(core, object.id());
    case Trigger::kLogOut:
      return LogOut(core, core.Resolve(object));
    case Trigger::kParkCharacters:
      return ParkCharacters(core, trigger.park_characters());
    case Trigger::kArrival:
      return Arrive(core, trigger.arrival());
    case Trigger::kNewCharacter:
      return MakeCharacter(core, trigger.new_character()).IgnoreError();
    case Trigger::kLetter:
      return void(OpenLetter(object, trigger.letter()));
    case Trigger::kEviction:
      return Evict(core, trigger.eviction());
    case Trigger::kCatchUp:
      return CatchUpWithCatalog(core);
    case Trigger::kResumeTimers:
      return void(ResumeTimers(core));
    case Trigger::kTimer:
    case Trigger::kReload:
    case Trigger::kUnrecordable:
    case Trigger::kWithheldCommand:
    case Trigger::KIND_NOT_SET:
      return;
  }
}

std::string Describe(const DungeonCore& core, const Trigger& trigger) {
  const std::string object = NameOf(core, IdOf(trigger.object()));
  switch (trigger.kind_case()) {
    case Trigger::kTimer:
      return DescribeTimer(core);
    case Trigger::kInput:
      return DescribeInput(core, trigger.input());
    case Trigger::kCommand: {
      const std::string& text = trigger.command().text();
      return fmt::format("the command \"{}{}{}\" of {}", trigger.command().verb(),
                         text.empty() ? "" : " ", text, object);
    }
    case Trigger::kWithheldCommand:
      return "a command that the dungeon did not know, of " + object;
    case Trigger::kGuesses:
      return "the predictions of " + object;
    case Trigger::kReleaseInputs:
      return "a new connection of " + object;
    case Trigger::kLogIn:
      return "the login of " + object;
    case Trigger::kLogOut:
      return "the logout of " + object;
    case Trigger::kParkCharacters:
      return "the end of play";
    case Trigger::kArrival:
      return DescribeArrival(core, trigger.arrival().traveller().blueprint());
    case Trigger::kNewCharacter:
      return "the new character " + trigger.new_character().name();
    case Trigger::kLetter:
      return fmt::format("the letter \"{}\" for {}", trigger.letter().topic(), object);
    case Trigger::kEviction:
      return "the eviction of visitors";
    case Trigger::kReload:
      return "a reload";
    case Trigger::kCatchUp:
      return "the news of edited prototypes and fields";
    case Trigger::kResumeTimers:
      return "the resuming of stalled timers";
    case Trigger::kUnrecordable:
      return trigger.unrecordable().what();
    case Trigger::KIND_NOT_SET:
      break;
  }
  return "something that only a newer release knows";
}

}  // namespace realmkeep::replay
