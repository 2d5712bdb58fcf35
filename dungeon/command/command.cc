#include "dungeon/command/command.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/command/verbs.h"
#include "dungeon/kit/commands.h"
#include "dungeon/kit/common.h"

namespace realmkeep::command {
namespace {

void TellHelp(GameObject character, Role role) {
  std::string help = "Commands:";
  for (const Verb& verb : StandardVerbs()) {
    if (verb.role <= role && !verb.usage.empty()) {
      help += fmt::format("\n  {:<28}{}", verb.usage, verb.help);
    }
  }
  character.Tell(help);
}

}  // namespace

absl::Status Obey(GameObject character, const Command& command) {
  const auto& [name, text] = command.words;
  // First, so that handlers can add their own lines below.
  if (name == "help") TellHelp(character, command.role);
  const kit::Commanded event{character, name, text, NameOf(command.role)};
  if (kit::AnnounceAt(character, event) || name == "help") return absl::OkStatus();
  if (!character) return kit::Gone();

  std::vector<std::string_view> names;
  for (const Verb& verb : StandardVerbs()) {
    if (verb.role > command.role) continue;
    if (verb.name == name && verb.obey != nullptr) return verb.obey(character, command);
    if (verb.name.size() > 1) names.push_back(verb.name);
  }
  const std::string hint = DidYouMean(name, names);
  return Invalid("there is no command \"{}\"{}", name, hint.empty() ? "; try \"help\"" : hint);
}

std::string AddresseeIn(const Words& words) {
  const Words rest = Words::Of(words.text);
  if (words.verb == "whisper") return rest.verb;
  const bool names_one = words.verb == "party" && (rest.verb == "invite" || rest.verb == "join");
  return names_one ? Words::Of(rest.text).verb : "";
}

}  // namespace realmkeep::command
