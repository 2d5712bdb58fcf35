#pragma once

#include <fmt/format.h>

#include "dungeon/command/command.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/standard.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/script/program.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::command {

// A hero called Ann, for whom a test types commands.
class CommandTest : public kit::KitTest {
 protected:
  CommandTest() {
    prototypes["key"] = {{"Portable", ""}, {"Key", "opens: 'iron'"}};
    prototypes["chest"] = {{"Container", ""}};
    prototypes["gate"] = {{"Door", ""}, {"Lock", "key: 'iron'"}};
    for (const char* name : {"bag", "chest", "coin", "gate", "sword", "wall"})
      prototypes[name]["Name"] = fmt::format("text: '{}'", name);
    prototypes["key"]["Name"] = "text: 'iron key'";
    prototypes["hero"]["Name"] = "text: 'Ann'";
    prototypes["hero"]["Listener"] = "";
    prototypes["hero"]["Graphic"] = "glyph: '@' color: 'red'";
  }

  void Arrange(const std::function<void()>& more = [] {}) {
    Do([&] {
      hero_ = Spawn("hero");
      more();
    });
  }

  // Declares what the script does, from the next boot.
  void Script(const std::string& text) {
    const script::Source source{"scripts/a.lua", text};
    const script::Compiled compiled = script::Compile({&source, 1}, StandardProperties());
    for (const script::Mistake& mistake : compiled.mistakes) ADD_FAILURE() << mistake.message;
    for (const PropertyDefinition& property : compiled.properties)
      properties[property.name] = property;
    logic = compiled.logic;
  }

  // Another player's character.
  GameObject SpawnPlayer(const std::string& name, Position at) {
    const ObjectId id = ObjectId::Mint(kBirthplaceOfCharacters, 1, core().object_count());
    const GameObject player = SpawnWithId(core(), "hero", id, at).value();
    EXPECT_TRUE(Set<Name>(player, fmt::format("text: '{}'", name)).ok());
    return player;
  }

  // All that the player is told, and any refusal.
  std::string Type(std::string_view line, Command command = {}) {
    command.words = ReadCommand(line);
    absl::Status status;
    Do([&] { status = Obey(hero_, command); });
    Names told = TakeTold();
    if (!status.ok()) told.push_back(fmt::format("no: {}", MessageOf(status)));
    return fmt::to_string(fmt::join(told, "|"));
  }

  GameObject hero_;
};

}  // namespace realmkeep::command
