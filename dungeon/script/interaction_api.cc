// Interactions, for scripts.

#include "dungeon/interaction/interactions.h"
#include "dungeon/script/events.h"
#include "dungeon/script/verb.h"

namespace realmkeep::script {
namespace {

using interaction::Called;
using interaction::Ended;

bool Release(GameObject actor, std::string_view type) {
  interaction::Release(actor, type);
  return true;
}

bool Clear(GameObject actor) {
  interaction::Clear(actor);
  return true;
}

int PushTables(Engine& engine, const auto& items, const auto& fill) {
  lua_newtable(engine.lua());
  for (lua_Integer index = 0; const auto& item : items) {
    lua_newtable(engine.lua());
    fill(engine.stack(), item);
    lua_rawseti(engine.lua(), -2, ++index);
  }
  return 1;
}

int Activities(Engine& engine) {
  return PushTables(engine, interaction::Activities(engine.stack().ObjectAt(1)),
                    [](Stack& stack, const interaction::Activity& activity) {
                      stack.SetField("chain", activity.chain);
                      stack.SetField("name", activity.interaction);
                      stack.SetField("type", activity.type);
                      stack.SetField("queued", activity.is_queued);
                      stack.SetField("counter", activity.counter);
                      stack.SetField("index", activity.index);
                    });
}

int Tooltips(Engine& engine) {
  return PushTables(engine, interaction::Tooltips(engine.stack().ObjectAt(1)),
                    [](Stack& stack, const interaction::Tooltip& tooltip) {
                      stack.SetField("type", tooltip.type);
                      stack.SetField("label", tooltip.label);
                      stack.SetField("lines", tooltip.lines);
                    });
}

// A step may change anything of the actor's, a script's fields too.
constexpr auto kAll = Fields::Which::kAll;

constexpr Function kInteractionMethods[] = {
    Verb<&interaction::CanStart, 1>("can_interact"),
    Verb<&interaction::Cancel, 0, kAll>("cancel_interaction"),
    Verb<&Clear, 0, kAll>("clear_interactions"),
    Verb<&interaction::Start, 2, kAll>("interact"),
    {"interactions", Activities, 100},
    Verb<&interaction::Queue, 2, kAll>("queue_interaction"),
    Verb<&Release, 1, kAll>("release"),
    {"tooltips", Tooltips, 100},
};

}  // namespace

std::span<const Function> InteractionMethods() { return kInteractionMethods; }

std::vector<EventKind> InteractionEvents() {
  return {
      Telling<Called, &Called::name, &Called::actor, &Called::target>(
          "interaction", EventKind::kOwn, EventKind::kCancels),
      Telling<Ended, &Ended::actor, &Ended::interaction, &Ended::how, &Ended::chain>(
          "interaction_ended", EventKind::kNear),
  };
}

}  // namespace realmkeep::script
