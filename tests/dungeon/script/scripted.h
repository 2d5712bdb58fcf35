#pragma once

#include <string>
#include <vector>

#include "dungeon/properties/standard.h"
#include "dungeon/script/program.h"
#include "tests/dungeon/sandbox.h"

namespace realmkeep {

// Gives a sandbox the properties of scripts/a.lua, from its next boot.
inline void AddScript(Sandbox& sandbox, const std::string& text) {
  const script::Source source{"scripts/a.lua", text};
  const script::Compiled compiled = script::Compile({&source, 1}, StandardProperties());
  for (const script::Mistake& mistake : compiled.mistakes) {
    ADD_FAILURE() << mistake.line << ": " << mistake.message;
  }
  for (const PropertyDefinition& property : compiled.properties)
    sandbox.properties[property.name] = property;
}

// Takes the output of one kind. A failure comes after its file and line.
inline std::vector<std::string> Take(Sandbox& sandbox, Output::Kind kind) {
  std::vector<std::string> texts;
  std::erase_if(sandbox.outputs, [&](const Output& output) {
    if (output.kind != kind) return false;
    texts.push_back(kind == Output::kFailure ? output.topic + ": " + output.text : output.text);
    return true;
  });
  return texts;
}

// Runs `body` as a handler, which begins on line 1 if there is nothing `before` it. Returns its
// failures and then what was printed, a line each.
inline std::string RunHandler(Sandbox& sandbox, const std::string& body,
                              const std::string& before = "") {
  AddScript(sandbox, before + " local Probe = realm.property('Probe', { n = 0, t = {} }) " +
                         "function Probe:on_added() " + body + "\nend");
  sandbox.Do([&] { sandbox.Make({"Probe"}); });
  std::string lines;
  for (const Output::Kind kind : {Output::kFailure, Output::kPrint}) {
    for (const std::string& line : Take(sandbox, kind))
      lines.append(lines.empty() ? "" : "\n").append(line);
  }
  return lines;
}

inline std::string RunHandler(const std::string& body, const std::string& before = "") {
  Sandbox sandbox;
  return RunHandler(sandbox, body, before);
}

}  // namespace realmkeep
