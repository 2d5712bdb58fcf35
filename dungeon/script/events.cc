#include "dungeon/script/events.h"

#include <algorithm>
#include <array>

#include "dungeon/events.h"
#include "dungeon/kit/speech.h"
#include "dungeon/properties/obstacle.h"

namespace realmkeep::script {
namespace {

using enum EventKind::Reach;
using enum EventKind::Answer;

constexpr auto kNothing = [](Engine& /*engine*/, const auto& /*event*/) { return 0; };

[[gnu::noinline]] int PushRestOf(const Movement& move, Engine& engine) {
  const int places = engine.stack().Return(move.from, move.to);
  return places +
         (engine.wanted_arguments() <= 3 ? 0 : engine.stack().Return(move.cause, move.actor));
}

constexpr auto kMovement = [](Engine& engine, const Movement& move) {
  // No event is more frequent, and few handlers take all of it.
  engine.stack().Push(move.mover);
  return engine.wanted_arguments() <= 1 ? 1 : 1 + PushRestOf(move, engine);
};

constexpr auto kSpeech = [](Engine& engine, const kit::Speaking& speech) {
  return engine.stack().Return(speech.speaker, speech.text, kit::Speaking::kKindNames[speech.kind],
                               speech.to.empty() ? std::nullopt : std::optional(speech.to));
};

// Its handler refuses by returning true, or the reason as text.
template <class Event>
EventKind CustomsEvent(std::string_view name) {
  EventKind kind = Telling<Event, &Event::traveller, &Event::realm>(name, kEverywhere, kCancels);
  kind.judge = [](Engine& engine, const void* event) {
    if (lua_type(engine.lua(), -1) == LUA_TSTRING)
      static_cast<const Event*>(event)->Refuse(std::string(TextAt(engine.lua(), -1)));
    return lua_toboolean(engine.lua(), -1) != 0;
  };
  return kind;
}

EventKind Plain(EventKind kind) {
  kind.is_plain = true;
  return kind;
}

std::optional<std::string_view> ReasonOf(const absl::Status& status) {
  return status.ok() ? std::nullopt : std::optional(MessageOf(status));
}

}  // namespace

std::vector<EventKind> CoreEvents() {
  return {
      Plain(On<Added>("added", kOwn, kIgnored, kNothing)),
      On<Edited>("edited", kOwn, kIgnored, kNothing),
      On<Removed>("removed", kOwn, kIgnored, kNothing),
      Plain(Telling<TimerFired, &TimerFired::name>("timer", kOwn)),
      Telling<PropertyAdded, &PropertyAdded::property>("property_added", kOwn),
      Telling<PropertyRemoved, &PropertyRemoved::property>("property_removed", kOwn),
      Plain(On<Moving>("moving", kNear, kCancels, kMovement)),
      Plain(On<Moved>("moved", kNear, kIgnored, kMovement)),
      Plain(Telling<Blocks, &Blocks::mover, &Blocks::cell>("blocks", kNear, kCancels)),
      Telling<Bumped, &Bumped::mover, &Bumped::obstacle>("bumped", kNear),
      Telling<Arrived, &Arrived::traveller>("arrived", kNear),
      Telling<Departed, &Departed::traveller, &Departed::from, &Departed::dungeon>("departed",
                                                                                   kNear),
      Telling<Removing, &Removing::object, &Removing::cause, &Removing::actor>("removing", kNear),
      Telling<FirstEntered, &FirstEntered::player>("first_entry", kNear),
      Telling<LoggedIn, &LoggedIn::player>("login", kNear),
      Telling<LoggedOut, &LoggedOut::player>("logout", kNear),
      On<kit::Speaking>("speaking", kNear, kCancels, kSpeech),
      Telling<FindLandmark, &FindLandmark::name>("find_landmark", kEverywhere, kCancels),
      On<TransferRefused>("transfer_refused", kNear, kIgnored,
                          [](Engine& engine, const TransferRefused& refusal) {
                            return engine.stack().Return(refusal.traveller, refusal.dungeon,
                                                         ReasonOf(refusal.reason));
                          }),
      CustomsEvent<LeavingRealm>("leaving_realm"),
      CustomsEvent<EnteringRealm>("entering_realm"),
      On<DungeonAnswer>("dungeon_answer", kOwn, kIgnored,
                        [](Engine& engine, const DungeonAnswer& answer) {
                          const char* done = answer.retiring ? "retired" : "created";
                          return engine.stack().Return(answer.dungeon,
                                                       answer.outcome.ok() ? done : "refused",
                                                       ReasonOf(answer.outcome));
                        }),
  };
}

// All programs draw on one stock of ids, or every reload would use up more of them.
EventKind DeclaredEvent(std::string_view name, size_t number) {
  static const auto kIds = [] {
    std::array<EventId, Interpreter::kMostEvents> ids{};
    std::ranges::generate(ids, NewEventId);
    return ids;
  }();
  return {name, kIds.at(number), kNear, kCancels, [](Engine& engine, const void* event) {
            const auto& arguments = static_cast<const ScriptEvent*>(event)->arguments;
            luaL_checkstack(engine.lua(), static_cast<int>(arguments.size()), nullptr);
            for (const proto::Value& value : arguments)
              PushValue(engine.lua(), value, engine.stack());
            return static_cast<int>(arguments.size());
          }};
}

EventId ScriptEventAt(Engine& engine, int index, ScriptEvent& event) {
  lua_State* const lua = engine.lua();
  const EventId id = engine.EventNamed(CheckText(lua, index));
  while (++index <= lua_gettop(lua))
    event.arguments.push_back(ValueAt(lua, index, &engine.stack()));
  return id;
}

}  // namespace realmkeep::script
