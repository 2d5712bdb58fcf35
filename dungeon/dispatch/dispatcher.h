#pragma once

#include <atomic>
#include <cstdint>

#include "dungeon/dispatch/subscribers.h"
#include "dungeon/game_object.h"

namespace realmkeep {

// Runs event chains. Who hears an event is settled when it is raised; a subscriber that loses its
// property or its life in mid-chain is skipped. A handler that throws is logged and counts as
// allowing. Past the nesting limit the whole chain stops, and what it asked is cancelled.
class Dispatcher {
 public:
  explicit Dispatcher(DungeonCore& core) : core_(core) {}

  // Raises an event near `a` or `b`, until a handler cancels it.
  template <class Event>
  Veto Ask(const Event& event, const Position& a, const Position& b) {
    return Ask(EventIdOf<Event>(), &event, a, b);
  }

  // Raises an event near `at` that nobody can cancel.
  template <class Event>
  void Tell(const Event& event, const Position& at) {
    Tell(EventIdOf<Event>(), &event, at);
  }

  // Raises an event on one property, if the object still has it.
  template <class Event>
  void TellProperty(const Event& event, Slot slot, const PropertyType& type) {
    RaiseOn(EventIdOf<Event>(), &event, slot, type);
  }

  Veto Ask(EventId id, const void* event, const Position& a, const Position& b);
  void Tell(EventId id, const void* event, const Position& at);

  // Raises an event on each of an object's properties, until one cancels it.
  Veto RaiseOn(EventId id, const void* event, Slot slot);
  Veto RaiseOn(EventId id, const void* event, Slot slot, const PropertyType& type);

  // From now on keeps `gauge` at the property whose handler is running, or null. Other threads may
  // read it, to name one that is stuck or costly.
  void ShowRunningIn(std::atomic<const PropertyType*>& gauge) { running_ = &gauge; }
  const PropertyType* running() const { return running_->load(std::memory_order_relaxed); }

  // The running handler has failed. Only those that no other handler set off are counted.
  void NoteFailure() { outermost_failures_ += depth_ == 1 ? 1 : 0; }
  uint64_t outermost_failures() const { return outermost_failures_; }

 private:
  // One event of a chain, while its handlers are called.
  class Frame;

  Veto Raise(EventId id, const void* event, const Position& a, const Position& b, bool cancellable);
  bool Has(Slot slot, const PropertyType& type) const;
  void ReportOverflow();

  DungeonCore& core_;
  Frame* innermost_ = nullptr;
  int depth_ = 0;
  bool stopped_ = false;
  uint64_t outermost_failures_ = 0;
  std::atomic<const PropertyType*> unwatched_;
  std::atomic<const PropertyType*>* running_ = &unwatched_;
};

}  // namespace realmkeep
