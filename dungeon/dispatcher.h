#pragma once

#include <span>
#include <vector>

#include "dungeon/game_object.h"
#include "dungeon/subscribers.h"

namespace realmkeep {

// Runs event chains. Who hears an event is settled when it is raised; a subscriber that loses its
// property or its life in mid-chain is skipped. A handler that throws is logged and counts as
// allowing. Past the nesting limit the whole chain stops, and what it asked is cancelled.
class Dispatcher {
 public:
  Dispatcher(DungeonCore& core, std::span<const Subscription> subscriptions)
      : core_(core), subscriptions_(subscriptions) {}

  // Raises an event near `a` or `b`, until a handler cancels it.
  template <class Event>
  Veto Ask(const Event& event, Position a, Position b) {
    return Raise(EventIdOf<Event>(), &event, a, b, /*cancellable=*/true);
  }

  // Raises an event near `at` that nobody can cancel.
  template <class Event>
  void Tell(const Event& event, Position at) {
    Raise(EventIdOf<Event>(), &event, at, at, /*cancellable=*/false);
  }

  // Raises an event on one property, if the object still has it.
  template <class Event>
  void TellProperty(const Event& event, Slot slot, const PropertyType& type) {
    RaiseOn(EventIdOf<Event>(), &event, slot, type);
  }

  Veto Raise(EventId id, const void* event, Position a, Position b, bool cancellable);

  // Raises an event on each of an object's properties, until one cancels it.
  Veto RaiseOn(EventId id, const void* event, Slot slot);
  Veto RaiseOn(EventId id, const void* event, Slot slot, const PropertyType& type);

 private:
  // A handler that is running.
  struct Frame {
    Slot slot;
    const PropertyType* type;
  };

  // Enter is false if the chain has stopped; if it is true, call Leave.
  bool Enter();
  void Leave();
  Verdict Call(Slot slot, const PropertyType& type, const Handler& handler, const void* event);
  bool Has(Slot slot, const PropertyType& type) const;
  void ReportThrow(Slot slot, const PropertyType& type);
  void ReportOverflow();

  DungeonCore& core_;
  const std::span<const Subscription> subscriptions_;
  SubscriberStack gathered_;
  std::vector<Frame> frames_;
  bool stopped_ = false;
};

}  // namespace realmkeep
