#include "tools/realm-load/cluster/switchboard.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace realmkeep::load {

Switchboard::~Switchboard() {
  Heal();
  for (const Entrance& entrance : entrances_)
    shutdown(entrance.port.socket().descriptor(), SHUT_RDWR);
  for (const Entrance& entrance : entrances_) entrance.accepting.wait();
}

int Switchboard::Open(std::optional<int> from, int to, std::function<Socket()> dial) {
  Entrance& entrance = entrances_.emplace_back(Entrance{from, to, std::move(dial)});
  listen(entrance.port.socket().descriptor(), SOMAXCONN);
  entrance.accepting = std::async(std::launch::async, [this, &entrance] { Accept(entrance); });
  return entrance.port.number();
}

void Switchboard::SetProcess(int party, pid_t process) {
  const std::lock_guard lock(mutex_);
  processes_[party] = process;
}

void Switchboard::Cut(int one, int other) {
  const std::lock_guard lock(mutex_);
  cuts_.insert({{one, other}, {other, one}});
}

void Switchboard::Heal() {
  const std::lock_guard lock(mutex_);
  cuts_.clear();
  healed_.notify_all();
}

void Switchboard::Accept(const Entrance& entrance) {
  std::list<std::future<void>> relays;
  for (;;) {
    Socket caller(accept4(entrance.port.socket().descriptor(), nullptr, nullptr, SOCK_CLOEXEC));
    if (!caller && errno == ECONNABORTED) continue;
    if (!caller) return;
    relays.remove_if([](const std::future<void>& relay) {
      return relay.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    // The function outlives its call, and must not keep the socket open.
    relays.push_back(std::async(std::launch::async, [this, &entrance, line = caller.Release()] {
      Relay(entrance, Socket(line));
    }));
  }
}

void Switchboard::Relay(const Entrance& entrance, const Socket& caller) {
  const std::optional<int> from = entrance.from ? entrance.from : Identify(caller);
  caller.Hurry();
  AwaitWay(from, entrance.to);
  const Socket callee = entrance.dial();
  while (callee) {
    pollfd ends[] = {{caller.descriptor(), POLLIN}, {callee.descriptor(), POLLIN}};
    if (poll(ends, 2, -1) <= 0) continue;
    AwaitWay(from, entrance.to);
    for (const bool is_outward : {true, false}) {
      if (ends[is_outward ? 0 : 1].revents == 0) continue;
      const std::string bytes = (is_outward ? caller : callee).Read();
      if (bytes.empty() || !(is_outward ? callee : caller).Write(bytes)) return;
    }
  }
}

std::optional<int> Switchboard::Identify(const Socket& caller) {
  std::unique_lock lock(mutex_);
  const std::map<int, pid_t> processes = processes_;
  lock.unlock();
  for (const auto& [party, process] : processes) {
    if (caller.LeadsTo(process)) return party;
  }
  return std::nullopt;
}

void Switchboard::AwaitWay(std::optional<int> from, int to) {
  std::unique_lock lock(mutex_);
  healed_.wait(lock, [&] { return !from || !cuts_.contains({*from, to}); });
}

}  // namespace realmkeep::load
