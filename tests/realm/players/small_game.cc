#include "tests/realm/players/small_game.h"

#include "proto/properties.pb.h"

namespace realmkeep::players {

trial::Game SmallGame() {
  return {.author = [](trial::Content& content) {
    const auto called = [&](const char* text) {
      proto::Name name;
      name.set_text(text);
      return content.With(name);
    };
    content.Define("coin", {called("coin"), content.With(proto::Portable())});
    content.Define("bag", {called("bag"), content.With(proto::Container())}, {{"coin"}});
    content.Define("player", {}, {{"bag"}});
    for (const auto& [here, next] : {std::pair("a", "b"), {"b", "c"}, {"c", "a"}}) {
      proto::Portal portal;
      portal.set_dungeon(next);
      content.Place(here, {"coin"}, {});
      content.Place(here, {.patches = {content.With(portal)}}, {2, 0});
      content.plans[here].bounds = Bounds{0, 0, 2, 0};
    }
  }};
}

Settings SmallSettings() {
  return {.name = "Small", .players = Settings::Players{.prototype = "player", .dungeon = "a"}};
}

}  // namespace realmkeep::players
