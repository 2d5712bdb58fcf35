#pragma once

#include <google/protobuf/text_format.h>

#include <string>
#include <vector>

#include "tests/dungeon/sandbox.h"

namespace realmkeep::kit {

// A Sandbox with a few prototypes, in which each "wall" is an opaque obstacle.
class KitTest : public SandboxTest {
 protected:
  KitTest() {
    Define("Player");
    prototypes["wall"] = {{"Obstacle", ""}, {"Opaque", ""}};
    prototypes["bag"] = {{"Portable", ""}, {"Container", "capacity: 2"}};
    prototypes["coin"] = {{"Portable", ""}, {"Stack", "max: 100"}};
    prototypes["hero"] = {{"Player", ""},
                          {"Obstacle", ""},
                          {"Container", "capacity: 4"},
                          {"Equipment", "slots: ['left', 'right']"},
                          {"Attributes", "base { key: 'attack' value: 2 }"},
                          {"Health", "max: 20 remove_on_death: false"}};
    prototypes["sword"] = {{"Portable", ""},
                           {"Wear", "max: 2"},
                           {"Equippable", "slots: 'right' bonuses { key: 'attack' value: 4 }"}};
  }

  GameObject Spawn(std::string_view prototype, const Place& place = kOrigin) {
    return core().Spawn(prototype, place).value();
  }
  GameObject Give(GameObject holder, std::string_view prototype) {
    return Spawn(prototype, Place::Inside(holder));
  }

  // Writes fields as an admin or a script does, from Protobuf's text format.
  template <class P>
  static absl::Status Set(GameObject object, const std::string& fields) {
    typename P::State state;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(fields, &state));
    return object.Add<P>(state);
  }

  // Has every "Witness" add `describe(event)` to what was heard.
  template <class Event>
  void Witness(const auto& describe) {
    On<Event>("Witness", kWholeDungeon, [this, describe](const PropertyRef&, const Event& event) {
      heard.emplace_back(describe(event));
    });
  }

  Names TakeTold() {
    Names told;
    for (const Output& output : std::exchange(outputs, {})) told.push_back(output.text);
    return told;
  }

  bool HasTimers() { return core().timers.next_due() != kNever; }
};

}  // namespace realmkeep::kit
