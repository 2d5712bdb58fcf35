#include "dungeon/command/declared.h"

#include <chrono>

#include "dungeon/command/arguments.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cooldowns.h"
#include "dungeon/kit/queries.h"

namespace realmkeep::command {
namespace {

const Logic& LogicAround(GameObject character) {
  return DungeonCore::Of(character.dungeon()).catalog->logic();
}

}  // namespace

const DeclaredCommand* FindDeclared(GameObject character, Role role, std::string_view verb) {
  for (const auto& declared : LogicAround(character).commands) {
    if (declared->verb == verb && Role{declared->role} <= role) return declared.get();
  }
  return nullptr;
}

bool MeetsNeeds(GameObject character, const DeclaredCommand& declared) {
  return declared.needs.empty() || character.Get(declared.needs);
}

std::vector<const DeclaredCommand*> DeclaredFor(GameObject character, Role role) {
  std::vector<const DeclaredCommand*> open;
  for (const auto& declared : LogicAround(character).commands) {
    if (Role{declared->role} <= role && MeetsNeeds(character, *declared)) {
      open.push_back(declared.get());
    }
  }
  return open;
}

absl::Status ObeyDeclared(GameObject character, const Command& command,
                          const DeclaredCommand& declared) {
  const Phrasebook& phrases = kit::PhrasesOf(character);
  if (!declared.while_dead) RK_RETURN_IF_ERROR(kit::CheckCanAct(character));
  if (const Duration left = kit::CooldownLeft(character, declared.verb); left > Duration::zero()) {
    const auto seconds = std::chrono::ceil<std::chrono::seconds>(left).count();
    return phrases.Refusal("command.declared.cooling",
                           {{"verb", declared.verb}, {"count", seconds}});
  }
  RK_ASSIGN_OR_RETURN(const auto values, ReadArguments(character, command, declared));

  Savepoint unless_refused(character.dungeon());
  // It starts first, so that it holds against a command that gives itself again.
  if (declared.cooldown > Duration::zero()) {
    kit::StartCooldown(character, declared.verb, declared.cooldown);
  }
  absl::Status done = declared.run(DungeonCore::Of(character.dungeon()), character.id(), values);
  if (done.ok()) {
    unless_refused.Keep();
    return done;
  }
  if (absl::IsInternal(done)) return phrases.Refusal("command.failed", {{"verb", declared.verb}});
  return done.message().empty() ? phrases.Refusal("command.declared.refused") : done;
}

}  // namespace realmkeep::command
