#include "dungeon/command/actions.h"

#include <fmt/format.h>

#include "base/status.h"
#include "dungeon/command/resolver.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"
#include "dungeon/objects/character.h"

namespace realmkeep::command {
namespace {

// A player names a type, and never an interaction: what one may run is up to what one has.
constexpr std::pair<std::string_view, std::string_view> kTypesByVerb[] = {
    {"attack", "primary"}, {"special", "secondary"}, {"use", "use"}};

absl::StatusOr<std::string_view> TypeOf(GameObject me, std::string_view wanted) {
  for (const auto& [verb, type] : kTypesByVerb) {
    if (verb == wanted) return type;
  }
  return kit::PhrasesOf(me).Refusal("command.incomplete.hold");
}

absl::StatusOr<GameObject> Target(GameObject me, const Command& command, const Words& words) {
  if (!command.objects.empty()) return command.objects.front();
  if (words.verb != "use") {
    if (words.text.empty()) return GameObject();
    return Resolver(me, {.among = InView(me, command.sight),
                         .if_absent = "command.thing.not_seen",
                         .is_of_kind = Has<kit::Health>,
                         .is_preferred = [](GameObject it) { return !IsCharacter(it.id()); }})
        .ResolveOne(words.text);
  }
  // What one carries is used only when it is named, and then before what lies about.
  Objects among = words.text.empty() ? Objects() : WithinReach(me, me);
  std::ranges::copy(WithinReach(me), std::back_inserter(among));
  absl::StatusOr<GameObject> thing =
      Resolver(me, {.among = std::move(among),
                    .is_of_kind = [](GameObject it) { return interaction::Offered(it, "use"); },
                    .is_preferred = [me](GameObject it) { return me.Holds(it); }})
          .ResolveOne(words.text);
  if (words.text.empty()) return thing.value_or(GameObject());
  return thing;
}

absl::Status Press(GameObject me, const Command& command, const Words& words, double hold_ms) {
  RK_ASSIGN_OR_RETURN(const std::string_view type, TypeOf(me, words.verb));
  RK_ASSIGN_OR_RETURN(const GameObject target, Target(me, command, words));
  RK_ASSIGN_OR_RETURN(interaction::Request plan, interaction::Plan(me, type, target));
  plan.hold_ms = hold_ms;
  return Launch(me, std::move(plan), limits::kMaxQueuedPressMs, command.serial).status();
}

}  // namespace

absl::Status Tap(GameObject me, const Command& command) {
  return Press(me, command, command.words, 0);
}

absl::Status Hold(GameObject me, const Command& command) {
  return Press(me, command, Words::Of(command.words.text), interaction::kForever);
}

absl::Status Release(GameObject me, const Command& command) {
  std::string_view type;
  if (!command.words.text.empty()) {
    RK_ASSIGN_OR_RETURN(type, TypeOf(me, Lower(command.words.text)));
  }
  chains::Input input;
  input.set_serial(command.serial);
  input.set_held_ms(command.held_ms);
  interaction::ReleaseInput(me, type, input);
  return absl::OkStatus();
}

// To break off anything but a charge or a queued press would be a way round a wait.
absl::Status Stop(GameObject me, const Command& /*command*/) {
  bool any = false;
  interaction::Manage(me.Get<interaction::Chains>(), [&](auto& machine,
                                                         const chains::State& state) {
    for (const chains::Chain& chain : state.chains()) {
      const bool is_waiting = chain.phase() == chains::Chain::QUEUED || machine.IsCharging(chain);
      if (is_waiting && !interaction::IsPassive(chain.type())) any |= machine.Cancel(chain.id());
    }
    machine.Release("");
  });
  if (any) me.Tell(kit::PhrasesOf(me).Text("command.done.stop"));
  return absl::OkStatus();
}

void TellActions(GameObject me, GameObject thing) {
  for (const auto& [type, label, lines] : interaction::Tooltips(thing)) {
    std::string_view verb = type;
    for (const auto& [word, meant] : kTypesByVerb) verb = meant == type ? word : verb;
    me.Tell("  " + kit::PhrasesOf(me).Text(lines.empty() ? "look.action" : "look.action_in_detail",
                                           {{"verb", verb},
                                            {"label", label},
                                            {"details", fmt::to_string(fmt::join(lines, "; "))}}));
  }
}

}  // namespace realmkeep::command
