#pragma once

// The events that scripts can hear, and what their handlers are told of each.

#include <string_view>
#include <vector>

#include "dungeon/script/engine.h"

namespace realmkeep::script {

struct EventKind {
  enum Reach : uint8_t { kOwn, kNear, kEverywhere };
  enum Answer : uint8_t { kIgnored, kCancels };

  // Its handler's, without "on_".
  std::string_view name;
  EventId id;
  Reach reach;
  Answer answer;
  Hook::Teller tell;
  // In place of the usual meaning of `kCancels`, which is that a true result does.
  Hook::Judge judge = nullptr;
  // Its handler is always called, and telling it takes no steps, a few values, and a few bytes. So
  // that raises no Lua error, and nor does judging.
  bool is_plain = false;
};

// `tell(engine, event)` is a lambda without captures, which pushes the handler's arguments and
// returns their number.
template <class Event, class Tell>
EventKind On(std::string_view name, EventKind::Reach reach, EventKind::Answer answer,
             Tell /*tell*/) {
  return {name, EventIdOf<Event>(), reach, answer, [](Engine& engine, const void* event) {
            return Tell()(engine, *static_cast<const Event*>(event));
          }};
}

// For an event whose handler is told these of its members.
template <class Event, auto... kMembers>
EventKind Telling(std::string_view name, EventKind::Reach reach,
                  EventKind::Answer answer = EventKind::kIgnored) {
  return On<Event>(name, reach, answer, [](Engine& engine, const Event& event) {
    return engine.stack().Return(event.*kMembers...);
  });
}

std::vector<EventKind> CoreEvents();
std::vector<EventKind> MailEvents();
std::vector<EventKind> KitEvents();
std::vector<EventKind> InteractionEvents();

// Scripts neither read nor write the letters by which the kit keeps its own books.
inline bool IsKitTopic(std::string_view topic) { return topic.starts_with("kit."); }

// An event that a script has declared. Each hearer gets a copy of the arguments.
struct ScriptEvent {
  std::vector<proto::Value> arguments;
};

// `number` counts the events of one program.
EventKind DeclaredEvent(std::string_view name, size_t number);

// Reads an event's name at `index`, and takes all that follows as its arguments.
EventId ScriptEventAt(Engine& engine, int index, ScriptEvent& event);

}  // namespace realmkeep::script
