#include "dungeon/command/command.h"

#include "dungeon/command/declared.h"
#include "dungeon/command/help.h"
#include "dungeon/command/verbs.h"
#include "dungeon/core.h"
#include "dungeon/kit/commands.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/gathering.h"

namespace realmkeep::command {
namespace {

constexpr const char* kUnknownMark = "realmkeep/unknown-command";

absl::Status Dispatch(GameObject character, const Command& command) {
  const auto& [name, text] = command.words;
  // First, so that handlers can add their own lines below.
  if (name == "help") TellHelp(character, command.role, ReadCommand(text).verb);
  const DungeonCore& core = DungeonCore::Of(character.dungeon());
  const uint64_t failures = core.script_failures;
  const kit::Commanded event{character, name, text, NameOf(command.role)};
  if (kit::AnnounceAt(character, event) || name == "help") return absl::OkStatus();
  if (!character) return kit::Gone(character);

  const DeclaredCommand* const declared = FindDeclared(character, command.role, name);
  if (declared != nullptr && MeetsNeeds(character, *declared)) {
    return ObeyDeclared(character, command, *declared);
  }
  if (const Verb* step = FindDiagonalStep(character, name)) return step->obey(character, command);
  for (const Verb& verb : StandardVerbs()) {
    if (verb.name != name || verb.role > command.role) continue;
    return verb.obey != nullptr ? verb.obey(character, command) : absl::UnimplementedError("");
  }
  const Phrasebook& phrases = kit::PhrasesOf(character);
  if (core.script_failures != failures) return phrases.Refusal("command.failed", {{"verb", name}});
  if (declared != nullptr) return phrases.Refusal("command.declared.unable", {{"verb", name}});
  absl::Status refusal = RefuseUnknown(character, command.role, name);
  refusal.SetPayload(kUnknownMark, {});
  return refusal;
}

}  // namespace

// A stack that an admin makes in a pack stays apart at first, so that its id can be used. It joins
// its like once the player has to do with the pack.
absl::Status Obey(GameObject character, const Command& command) {
  if (!character) return kit::Gone(character);
  if (command.words.verb == "inventory") kit::GatherPack(character);
  absl::Status done = Dispatch(character, command);
  const bool is_step = StepOf(command.words.verb) || DiagonalStepOf(command.words.verb);
  if (done.ok() && !is_step) kit::GatherPack(character);
  return done;
}

bool IsUnknownCommand(const absl::Status& refusal) {
  return refusal.GetPayload(kUnknownMark).has_value();
}

std::string AddresseeIn(const Words& words) {
  const Words rest = Words::Of(words.text);
  if (words.verb == "whisper") return rest.verb;
  const bool names_one = words.verb == "party" && IsAmong(rest.verb, "decline invite join");
  return names_one ? Words::Of(rest.text).verb : "";
}

}  // namespace realmkeep::command
