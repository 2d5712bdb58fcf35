#include "dungeon/dispatch/dispatcher.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "dungeon/core.h"
#include "dungeon/dispatch/profile.h"
#include "dungeon/roll_call.h"

namespace realmkeep {
namespace {

constexpr Veto kChainStopped{.property = "the nesting limit"};

// In a loop this short the cache misses overlap, which they would not among the handlers.
[[gnu::always_inline]] inline void Prefetch(const ObjectTable& table, const Hearers& hearers,
                                            const void* at_hand) {
  for (const Subscriber hearer : hearers) {
    const Message* const state = table.open_state(hearer.slot()).state;
    // Fetching null would cost a walk of the page tables.
    __builtin_prefetch(state != nullptr ? state : at_hand);
  }
}

}  // namespace

class Dispatcher::Frame {
 public:
  // There must be a Subscriber::End at `end`.
  Frame(Dispatcher& dispatcher, const Subscriber* begin, const Subscriber* end)
      : outer(dispatcher.innermost_),
        dispatcher_(dispatcher),
        objects_(dispatcher.core_.table.presences()),
        roll_{&objects_, begin, end, objects_.upsets} {
    // Cutting off only the deepest call would let a chain that branches run for ever.
    if (++dispatcher.depth_ > limits::kMaxEventNesting &&
        !std::exchange(dispatcher.stopped_, true)) {
      ++objects_.upsets;
      dispatcher.ReportOverflow();
    }
    dispatcher.innermost_ = this;
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  ~Frame() {
    dispatcher_.running_->store(outer != nullptr ? outer->type_ : nullptr,
                                std::memory_order_relaxed);
    dispatcher_.innermost_ = outer;
    if (--dispatcher_.depth_ == 0) dispatcher_.stopped_ = false;
  }

  // Calls every subscriber that is still there, or as far as one that cancels.
  [[gnu::always_inline]] Veto CallAll(const Subscription* by_rank, const void* event,
                                      bool cancellable) {
    if (dispatcher_.core_.profile != nullptr) [[unlikely]]
      return CallAllProfiled(by_rank, event, cancellable);
    return CallEach<&Frame::CallRun>(by_rank, event, cancellable);
  }

  // Names the handler that is running.
  std::string Describe() const {
    return fmt::format("{} of {}", type_->name, dispatcher_.core_.Describe(roll_.current->slot()));
  }

  Frame* const outer;

 private:
  [[gnu::noinline]] Veto CallAllProfiled(const Subscription* by_rank, const void* event,
                                         bool cancellable) {
    return CallEach<&Frame::CallRunProfiled>(by_rank, event, cancellable);
  }

  template <auto kCallRun>
  [[gnu::always_inline]] Veto CallEach(const Subscription* by_rank, const void* event,
                                       bool cancellable) {
    for (; roll_.current != roll_.end && !dispatcher_.stopped_; ++roll_.current) {
      const auto [type, handler] = by_rank[roll_.current->rank()];
      const bool upset = objects_.upsets != roll_.upsets_when_gathered;
      if (upset && !dispatcher_.Has(roll_.current->slot(), *type)) continue;
      if ((this->*kCallRun)(*type, *handler, event) == Verdict::kCancel && cancellable &&
          !dispatcher_.stopped_) {
        return {dispatcher_.core_.Handle(roll_.current->slot()), type->name};
      }
    }
    return dispatcher_.stopped_ ? kChainStopped : Veto();
  }

  // A script's handlers are booked by its engine, which knows their names.
  Verdict CallRunProfiled(const PropertyType& type, const Handler& handler, const void* event) {
    if (type.origin == internal::Origin::kScript) return CallRun(type, handler, event);
    Profile::Call call(*dispatcher_.core_.profile, type.name);
    const Subscriber* const first = roll_.current;
    const Verdict verdict = CallRun(type, handler, event);
    call.AddRuns(roll_.current - first);
    return verdict;
  }

  [[gnu::always_inline]] Verdict CallRun(const PropertyType& type, const Handler& handler,
                                         const void* event) {
    roll_.Aim(type_ = &type, type.number);
    dispatcher_.running_->store(&type, std::memory_order_relaxed);
    try {
      if (handler.internal_call != nullptr) return handler.internal_call(roll_, event);
      return roll_.CallRun([&](const PropertyRef& self) { return handler.call(self, event); });
    } catch (...) {
      dispatcher_.core_.ComplainOfException(Describe());
      dispatcher_.NoteFailure();
      return Verdict::kAllow;
    }
  }

  Dispatcher& dispatcher_;
  internal::Presences& objects_;
  internal::RollCall roll_;
  const PropertyType* type_ = nullptr;
};

[[gnu::always_inline]] inline Veto Dispatcher::Raise(EventId id, const void* event,
                                                     const Position& a, const Position& b,
                                                     bool cancellable) {
  Hearers hearers;
  core_.subscribers.Gather(id, a, b, hearers);
  if (hearers.size() == 0) return {};

  if (core_.table.outgrows_caches()) Prefetch(core_.table, hearers, event);
  hearers.Terminate();
  return Frame(*this, hearers.begin(), hearers.end())
      .CallAll(core_.subscribers.SubscriptionsTo(id), event, cancellable);
}

Veto Dispatcher::Ask(EventId id, const void* event, const Position& a, const Position& b) {
  return Raise(id, event, a, b, /*cancellable=*/true);
}

void Dispatcher::Tell(EventId id, const void* event, const Position& at) {
  Raise(id, event, at, at, /*cancellable=*/false);
}

Veto Dispatcher::RaiseOn(EventId id, const void* event, Slot slot) {
  absl::InlinedVector<const PropertyType*, 16> types;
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
  const Subscription only{&type, handler};
  const Subscriber hearers[] = {{slot, 0}, Subscriber::End()};
  return Frame(*this, hearers, hearers + 1).CallAll(&only, event, /*cancellable=*/true);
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
