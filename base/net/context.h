#pragma once

// Asio, for the sources of this folder alone.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/net/loop.h"
#include "base/net/wire.h"
#include "base/status.h"

namespace realmkeep::net {

namespace asio = boost::asio;
using Error = boost::system::error_code;

class Relay;

// Whether a loop works in ticks. It does while many wires bring messages, since waking for each
// would cost more than the message does.
class Cadence {
 public:
  // Until then it never does. See WorkInTicksUnderLoad.
  void Allow(std::function<void(Time until)> on_busy) { on_busy_ = std::move(on_busy); }

  // `span` is for this alone to use, and is kept by the wire.
  void OnMessage(uint64_t& span) {
    if (std::exchange(span, span_) != span_) ++wires_heard_;
  }

  // For when the loop has run out of work. Under load it waits for half a tick at most, or for
  // Rouse.
  void Rest();

  // Any thread may call it. It is heeded once in each wait, so loops cannot keep each other awake.
  void Rouse();

 private:
  std::function<void(Time)> on_busy_;
  bool is_busy_ = false;
  uint64_t span_ = 1;
  Time span_ends_;
  size_t wires_heard_ = 0;
  Time roused_for_;

  std::mutex mutex_;
  std::condition_variable waker_;
  bool is_roused_ = false;
};

struct Context {
  struct Io : asio::io_context {
    Io() : asio::io_context(1) {}
    // Destroys all that waits to run.
    using asio::io_context::shutdown;
  };

  Io io;
  Cadence cadence;
  // Set by a Crew. It picks the thread for a new connection.
  std::function<std::shared_ptr<Relay>()> choose_relay;
};

inline asio::io_context& IoOf(Loop& loop) { return loop.internal_context().io; }

// It may wait for a name server. With `only_v4`, IPv6 addresses are passed over.
absl::StatusOr<asio::ip::tcp::endpoint> Resolve(Loop& loop, std::string_view address,
                                                bool only_v4 = false);

// As "host:port".
std::string ToString(const asio::ip::tcp::endpoint& endpoint);

}  // namespace realmkeep::net
