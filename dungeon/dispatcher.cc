#include "dungeon/dispatcher.h"

#include <algorithm>

#include "base/limits.h"
#include "dungeon/core.h"

namespace realmkeep {
namespace {

constexpr Veto kChainStopped{.property = "the nesting limit"};

}  // namespace

Veto Dispatcher::Raise(EventId id, const void* event, Position a, Position b, bool cancellable) {
  const size_t begin = gathered_.size();
  core_.subscribers.Gather(id, a, b, gathered_);
  const size_t end = gathered_.size();
  if (begin == end) return {};

  Veto veto;
  if (Enter()) {
    const uint64_t removals = core_.subscribers.removals();
    for (size_t i = begin; i < end && !stopped_; ++i) {
      const Subscriber subscriber = gathered_[i];
      const auto [type, handler] = subscriptions_[subscriber.subscription];
      if (core_.subscribers.removals() != removals && !Has(subscriber.slot, *type)) continue;
      if (Call(subscriber.slot, *type, *handler, event) == Verdict::kCancel && cancellable) {
        veto = {core_.Handle(subscriber.slot), type->name};
        break;
      }
    }
    if (stopped_) veto = kChainStopped;
    Leave();
  } else {
    veto = kChainStopped;
  }
  gathered_.ShrinkTo(begin);
  return veto;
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
  if (!Enter()) return kChainStopped;
  Veto veto;
  if (Call(slot, type, *handler, event) == Verdict::kCancel) veto = {core_.Handle(slot), type.name};
  if (stopped_) veto = kChainStopped;
  Leave();
  return veto;
}

bool Dispatcher::Enter() {
  if (stopped_) return false;
  if (frames_.size() == limits::kMaxEventNesting) {
    // Cutting off only the deepest call would let a chain that branches run for ever.
    stopped_ = true;
    ReportOverflow();
    return false;
  }
  frames_.emplace_back();
  return true;
}

void Dispatcher::Leave() {
  frames_.pop_back();
  if (frames_.empty()) stopped_ = false;
}

inline Verdict Dispatcher::Call(Slot slot, const PropertyType& type, const Handler& handler,
                                const void* event) {
  frames_.back() = {slot, &type};
  try {
    return handler.call(PropertyRef(core_.Handle(slot), &type), event);
  } catch (...) {
    ReportThrow(slot, type);
    return Verdict::kAllow;
  }
}

bool Dispatcher::Has(Slot slot, const PropertyType& type) const {
  return core_.table[slot].live && core_.table.StateOf(slot, type) != nullptr;
}

void Dispatcher::ReportThrow(Slot slot, const PropertyType& type) {
  core_.ComplainOfException(fmt::format("{} of {}", type.name, core_.Describe(slot)));
}

void Dispatcher::ReportOverflow() {
  constexpr size_t kMostNamed = 6;
  std::vector<std::string> named;
  for (auto frame = frames_.rbegin(); frame != frames_.rend() && named.size() < kMostNamed;
       ++frame) {
    std::string name = fmt::format("{} of {}", frame->type->name, core_.Describe(frame->slot));
    if (std::ranges::find(named, name) == named.end()) named.push_back(std::move(name));
  }
  std::string list;
  for (const std::string& name : named) list += (list.empty() ? "" : ", ") + name;
  core_.Warn(fmt::format("a chain of events passed the nesting limit of {} and was stopped: {}",
                         limits::kMaxEventNesting, list));
}

}  // namespace realmkeep
