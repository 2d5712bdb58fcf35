#include "dungeon/dispatcher.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "dungeon/core.h"

namespace realmkeep {
namespace {

constexpr Veto kChainStopped{.property = "the nesting limit"};

}  // namespace

class Dispatcher::Frame {
 public:
  explicit Frame(Dispatcher& dispatcher) : outer(dispatcher.innermost_), dispatcher_(dispatcher) {
    // Cutting off only the deepest call would let a chain that branches run for ever.
    if (++dispatcher.depth_ > limits::kMaxEventNesting &&
        !std::exchange(dispatcher.stopped_, true)) {
      dispatcher.ReportOverflow();
    }
    dispatcher.innermost_ = this;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  ~Frame() {
    dispatcher_.running_->store(outer != nullptr ? outer->self.type_ : nullptr,
                                std::memory_order_relaxed);
    dispatcher_.innermost_ = outer;
    if (--dispatcher_.depth_ == 0) dispatcher_.stopped_ = false;
  }

  // Sets the property whose handler Call runs.
  void Aim(const PropertyType& type) {
    self.type_ = &type;
    self.type_number_ = type.number;
    dispatcher_.running_->store(&type, std::memory_order_relaxed);
  }

  Verdict Call(const Handler& handler, GameObject object, const void* event) {
    self.object_ = object;
    try {
      return handler.call(self, event);
    } catch (...) {
      dispatcher_.core_.ComplainOfException(Describe());
      return Verdict::kAllow;
    }
  }

  // The answer to the event, given whether the last handler cancelled it.
  Veto Outcome(bool cancelled) const {
    if (dispatcher_.stopped_) return kChainStopped;
    return cancelled ? Veto{self.object_, self.type_->name} : Veto();
  }

  std::string Describe() const {
    return fmt::format("{} of {}", self.type_->name,
                       dispatcher_.core_.Describe(self.object_.slot_));
  }

  Frame* const outer;
  // Whose handler is running.
  PropertyRef self;

 private:
  Dispatcher& dispatcher_;
};

Veto Dispatcher::Raise(EventId id, const void* event, const Position& a, const Position& b,
                       bool cancellable) {
  Hearers hearers;
  core_.subscribers.Gather(id, a, b, hearers);
  if (hearers.size() == 0) return {};

  // In a loop this short the cache misses overlap, which they would not among the handlers.
  DungeonCore& core = core_;
  for (const Subscriber hearer : hearers) {
    const Presence& presence = core.table.presence(hearer.slot());
    // Fetching null would cost a walk of the page tables.
    __builtin_prefetch(presence.open_state != nullptr ? presence.open_state : event);
  }

  Frame frame(*this);
  const Subscription* const subscriptions = core.subscribers.SubscriptionsTo(id);
  const uint64_t removals = core.subscribers.removals();
  uint32_t rank = 0;
  const Handler* handler = nullptr;
  for (const Subscriber hearer : hearers) {
    if (hearer.rank() != rank) {
      rank = hearer.rank();
      handler = subscriptions[rank].handler;
      frame.Aim(*subscriptions[rank].type);
    }
    if (stopped_ || core.subscribers.removals() != removals) [[unlikely]] {
      if (stopped_ || !Has(hearer.slot(), *subscriptions[rank].type)) continue;
    }
    if (frame.Call(*handler, core.Handle(hearer.slot()), event) == Verdict::kCancel && cancellable)
        [[unlikely]] {
      return frame.Outcome(true);
    }
  }
  return frame.Outcome(false);
}

Veto Dispatcher::RaiseOn(EventId id, const void* event, Slot slot) {
  absl::InlinedVector<const PropertyType*, 8> types;
  for (const PropertyState& property : core_.table.PropertiesOf(slot)) {
    if (property.state != nullptr) types.push_back(property.type);
  }
  for (const PropertyType* type : types) {
    if (const Veto veto = RaiseOn(id, event, slot, *type)) return veto;
  }
  return {};
}

Veto Dispatcher::RaiseOn(EventId id, const void* event, Slot slot, const PropertyType& type) {
  const Handler* handler = type.HandlerFor(id);
  if (handler == nullptr || !Has(slot, type)) return {};
  Frame frame(*this);
  frame.Aim(type);
  return frame.Outcome(!stopped_ &&
                       frame.Call(*handler, core_.Handle(slot), event) == Verdict::kCancel);
}

bool Dispatcher::Has(Slot slot, const PropertyType& type) const {
  return core_.table.live(slot) && core_.table.StateOf(slot, type) != nullptr;
}

void Dispatcher::ReportOverflow() {
  constexpr size_t kMostNamed = 6;
  std::vector<std::string> named;
  for (const Frame* frame = innermost_; frame != nullptr && named.size() < kMostNamed;
       frame = frame->outer) {
    std::string name = frame->Describe();
    if (std::ranges::find(named, name) == named.end()) named.push_back(std::move(name));
  }
  std::string list;
  for (const std::string& name : named) list += (list.empty() ? "" : ", ") + name;
  core_.Warn(fmt::format("a chain of events passed the nesting limit of {} and was stopped: {}",
                         limits::kMaxEventNesting, list));
}

}  // namespace realmkeep
