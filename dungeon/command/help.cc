#include "dungeon/command/help.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "base/text.h"
#include "dungeon/command/arguments.h"
#include "dungeon/command/declared.h"
#include "dungeon/command/verbs.h"
#include "dungeon/kit/common.h"

namespace realmkeep::command {
namespace {

std::string HelpLine(std::string_view usage, std::string_view help) {
  return help.empty() ? fmt::format("  {}", usage) : fmt::format("  {:<26}  {}", usage, help);
}

std::string HelpLine(const Verb& verb, const Phrasebook& phrases) {
  return HelpLine(phrases.Text(verb.usage), phrases.Text(verb.help));
}

std::string HelpLine(const DeclaredCommand& declared, const Phrasebook& phrases) {
  return HelpLine(UsageOf(declared, phrases), declared.help);
}

std::string HelpInFull(const DeclaredCommand& declared, const Phrasebook& phrases) {
  std::string help = HelpLine(declared, phrases);
  if (!declared.key.empty()) help += "\n  " + phrases.Text("help.key", {{"key", declared.key}});
  if (declared.cooldown > Duration::zero()) {
    const double seconds = std::chrono::duration<double>(declared.cooldown).count();
    help += "\n  " + phrases.Text("help.cooldown", {{"count", fmt::format("{:.10g}", seconds)}});
  }
  return help;
}

// One that would take anything at all is left out, unless its label asks for a place on menus.
bool IsMeantFor(const DeclaredCommand& declared, GameObject thing) {
  using Argument = DeclaredCommand::Argument;
  return std::ranges::any_of(declared.arguments, [&](const Argument& argument) {
    const bool is_labelled = !declared.label.empty() && &argument == declared.arguments.data();
    const bool is_choosy = !argument.having.empty() || argument.kind == Argument::kPlayer;
    const bool is_misplaced = argument.kind == Argument::kCarried && !thing.parent();
    return Fits(thing, argument) && (is_choosy || (is_labelled && !is_misplaced));
  });
}

}  // namespace

void TellHelp(GameObject character, Role role, std::string_view verb) {
  const Phrasebook& phrases = kit::PhrasesOf(character);
  const std::vector<const DeclaredCommand*> declared = DeclaredFor(character, role);
  const auto find_declared = [&](std::string_view name) {
    return std::ranges::find(declared, name, &DeclaredCommand::verb);
  };
  if (const auto asked = find_declared(verb); asked != declared.end()) {
    return character.Tell(HelpInFull(**asked, phrases));
  }

  if (const Verb* step = FindDiagonalStep(character, verb)) {
    return character.Tell(HelpLine(*step, phrases));
  }

  std::string help = phrases.Text("help.heading");
  std::string_view last_usage;
  for (const Verb& standard : StandardVerbs()) {
    if (standard.role > role || find_declared(standard.name) != declared.end()) continue;
    if (standard.name == verb) return character.Tell(HelpLine(standard, phrases));
    if (std::exchange(last_usage, standard.usage) != standard.usage) {
      help += "\n" + HelpLine(standard, phrases);
    }
    const Verb* const step = standard.name == "w" ? FindDiagonalStep(character, "ne") : nullptr;
    if (step != nullptr) help += "\n" + HelpLine(*step, phrases);
  }
  for (const DeclaredCommand* command : declared) help += "\n" + HelpLine(*command, phrases);
  character.Tell(help);
}

void TellCommandsFor(GameObject character, Role role, GameObject thing) {
  const Phrasebook& phrases = kit::PhrasesOf(character);
  for (const DeclaredCommand* declared : DeclaredFor(character, role)) {
    if (!IsMeantFor(*declared, thing)) continue;
    const std::string usage = UsageOf(*declared, phrases);
    const std::string& label = declared->help.empty() ? declared->label : declared->help;
    character.Tell("  " + (label.empty()
                               ? usage
                               : phrases.Text("look.action", {{"verb", usage}, {"label", label}})));
  }
}

absl::Status RefuseUnknown(GameObject character, Role role, std::string_view verb) {
  std::vector<std::string_view> names;
  for (const Verb& standard : StandardVerbs()) {
    if (standard.role <= role && standard.name.size() > 1) names.push_back(standard.name);
  }
  for (const DeclaredCommand* declared : DeclaredFor(character, role)) {
    names.emplace_back(declared->verb);
  }
  std::erase(names, verb);
  const std::string_view nearest = Nearest(verb, names);
  return kit::PhrasesOf(character).Refusal(nearest.empty() ? "command.unknown" : "command.misspelt",
                                           {{"verb", verb}, {"nearest", nearest}},
                                           absl::StatusCode::kInvalidArgument);
}

}  // namespace realmkeep::command
