#include "base/net/crew.h"

#include <algorithm>
#include <utility>

#include "base/net/relay.h"

namespace realmkeep::net {

void Shuttle::Send(Work work) {
  if (load_.empty()) asio::post(IoOf(from_), [this] { Depart(); });
  load_.push_back(std::move(work));
}

void Shuttle::Depart() {
  asio::post(IoOf(to_), [load = std::exchange(load_, {})]() mutable {
    for (Work& work : load) work();
  });
  to_.internal_context().cadence.Rouse();
}

Crew::Crew(Loop& home, int helpers, size_t sockets_at_home) : home_(home) {
  relays_.push_back(std::make_shared<Relay>(home, home));
  for (int i = 0; i < helpers; ++i) {
    Loop& helper = *helpers_.emplace_back(std::make_unique<Loop>());
    relays_.push_back(std::make_shared<Relay>(home, helper));
  }
  home.internal_context().choose_relay = [this, sockets_at_home] {
    const auto sockets = [](const auto& relay) -> size_t { return relay.use_count() - 1; };
    if (helpers_.empty() || sockets(relays_.front()) < sockets_at_home) return relays_.front();
    return *std::ranges::min_element(relays_.begin() + 1, relays_.end(), {}, sockets);
  };
}

// What waits in any of the loops may hold on to parts of another, so all is dropped before one
// ends.
Crew::~Crew() {
  home_.internal_context().choose_relay = nullptr;
  for (const std::shared_ptr<Relay>& relay : relays_) {
    relay->to_home.Discard();
    relay->to_sockets.Discard();
  }
  home_.internal_context().io.shutdown();
  for (const std::unique_ptr<Loop>& helper : helpers_) helper->internal_context().io.shutdown();
}

}  // namespace realmkeep::net
