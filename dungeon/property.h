#pragma once

// A native property is a Protobuf message for its state and a class of stateless handlers:
//
//   class Bell : public Property<proto::Bell> {
//    public:
//     static void OnAdded(Self self) { self.Every(std::chrono::seconds(1)); }
//     static void OnTimer(Self self, const TimerFired&) { self.Edit().set_rings(self->rings() + 1);
//     }
//   };
//
// and one line: `registry.Add<Bell>()`. docs/properties.md has the rest.

#include <google/protobuf/message.h>

#include <type_traits>
#include <vector>

#include "dungeon/dungeon.h"
#include "dungeon/events.h"
#include "dungeon/game_object.h"
#include "dungeon/roll_call.h"
#include "dungeon/schema/registry.h"

namespace realmkeep {

// The property is named after the message.
template <class StateMessage>
class Property {
 public:
  using State = StateMessage;
  using Self = Ref<State>;
};

// What a property hears. Handlers with the standard names are subscribed with range 0, which is
// their own cell. A property widens those, and adds handlers for other events, in
// `static void Subscribe(Subscriptions&)`.
class Subscriptions {
 public:
  explicit Subscriptions(std::vector<Handler>& handlers) : handlers_(handlers) {}

  // The event is the one that `kHandler` takes. It returns void, or a Verdict.
  template <auto kHandler>
  void Hear(int range) {
    Hear<kHandler>(range, kHandler);
  }

 private:
  friend class PropertyRegistry;

  template <auto kHandler, class Result, class Self, class Event>
  void Hear(int range, Result (* /*signature*/)(Self, const Event&)) {
    const auto call = [](internal::RollCall& roll, const void* untyped) {
      return roll.CallRun([&event = *static_cast<const Event*>(untyped)](const PropertyRef& self) {
        if constexpr (std::is_void_v<Result>) {
          kHandler(Self(self), event);
          return Verdict::kAllow;
        } else {
          return kHandler(Self(self), event);
        }
      });
    };
    Set({.event = EventIdOf<Event>(), .range = range, .internal_call = call});
  }

  template <class Event, class Self, void (*kHook)(Self)>
  static void Hook(Self self, const Event& /*event*/) {
    kHook(self);
  }

  void Set(Handler handler) {
    std::erase_if(handlers_, [&](const Handler& old) { return old.event == handler.event; });
    handlers_.push_back(std::move(handler));
  }

  std::vector<Handler>& handlers_;
};

template <class P>
PropertyRegistry& PropertyRegistry::Add() {
  using State = typename P::State;
  using Self = typename P::Self;
  using S = Subscriptions;
  PropertyDefinition definition{.name = State::descriptor()->name(),
                                .compiled_state = &State::default_instance()};
  S on(definition.handlers);
  // clang-format off
  if constexpr (requires { &P::OnAdded; })           on.Hear<&S::Hook<Added, Self, &P::OnAdded>>(kOwnObject);
  if constexpr (requires { &P::OnEdited; })          on.Hear<&S::Hook<Edited, Self, &P::OnEdited>>(kOwnObject);
  if constexpr (requires { &P::OnRemoved; })         on.Hear<&S::Hook<Removed, Self, &P::OnRemoved>>(kOwnObject);
  if constexpr (requires { &P::OnTimer; })           on.Hear<&P::OnTimer>(kOwnObject);
  if constexpr (requires { &P::OnPropertyAdded; })   on.Hear<&P::OnPropertyAdded>(kOwnObject);
  if constexpr (requires { &P::OnPropertyRemoved; }) on.Hear<&P::OnPropertyRemoved>(kOwnObject);
  if constexpr (requires { &P::OnLetter; })          on.Hear<&P::OnLetter>(kOwnObject);
  if constexpr (requires { &P::OnUndeliverable; })   on.Hear<&P::OnUndeliverable>(kOwnObject);
  if constexpr (requires { &P::OnDungeonAnswer; })   on.Hear<&P::OnDungeonAnswer>(kOwnObject);
  if constexpr (requires { &P::OnMoving; })          on.Hear<&P::OnMoving>(0);
  if constexpr (requires { &P::OnMoved; })           on.Hear<&P::OnMoved>(0);
  if constexpr (requires { &P::OnBlocks; })          on.Hear<&P::OnBlocks>(0);
  if constexpr (requires { &P::OnArrived; })         on.Hear<&P::OnArrived>(0);
  if constexpr (requires { &P::OnDeparted; })        on.Hear<&P::OnDeparted>(0);
  if constexpr (requires { &P::OnTransferRefused; }) on.Hear<&P::OnTransferRefused>(0);
  if constexpr (requires { &P::OnRemoving; })        on.Hear<&P::OnRemoving>(0);
  if constexpr (requires { &P::OnFindLandmark; })    on.Hear<&P::OnFindLandmark>(kWholeDungeon);
  if constexpr (requires { &P::OnBroadcast; })       on.Hear<&P::OnBroadcast>(kWholeDungeon);
  // Only with these signatures, since a property may have had the names for events of its own.
  if constexpr (requires(Self s, Asked e) { P::OnAsked(s, e); })                 on.Hear<&P::OnAsked>(kOwnObject);
  if constexpr (requires(Self s, Answered e) { P::OnAnswered(s, e); })           on.Hear<&P::OnAnswered>(kOwnObject);
  if constexpr (requires(Self s, Unanswered e) { P::OnUnanswered(s, e); })       on.Hear<&P::OnUnanswered>(kOwnObject);
  if constexpr (requires(Self s, ParcelDelivered e) { P::OnDelivered(s, e); })   on.Hear<&P::OnDelivered>(kOwnObject);
  if constexpr (requires(Self s, ParcelReturned e) { P::OnReturned(s, e); })     on.Hear<&P::OnReturned>(kOwnObject);
  if constexpr (requires(Self s, FirstEntered e) { P::OnFirstEntered(s, e); })   on.Hear<&P::OnFirstEntered>(0);
  if constexpr (requires(Self s, LoggedIn e) { P::OnLoggedIn(s, e); })           on.Hear<&P::OnLoggedIn>(0);
  if constexpr (requires(Self s, LoggedOut e) { P::OnLoggedOut(s, e); })         on.Hear<&P::OnLoggedOut>(0);
  // clang-format on
  if constexpr (requires { &P::Subscribe; }) P::Subscribe(on);
  if constexpr (requires { P::kInternalTraits; }) definition.internal_traits = P::kInternalTraits;
  if constexpr (requires { &P::Validate; }) {
    definition.validate = [](const Message& state) {
      return P::Validate(static_cast<const State&>(state));
    };
  }
  return Add(std::move(definition));
}

}  // namespace realmkeep
