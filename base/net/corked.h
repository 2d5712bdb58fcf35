#pragma once

// For the sources of this folder alone.

#include <boost/asio/write.hpp>
#include <string>
#include <utility>

#include "base/net/tls.h"

namespace realmkeep::net {

// A stream that keeps what is written to it until it is flushed, so that many messages take one
// system call. Each write is taken whole, so those of Beast's own frames cannot cut into another.
class Corked {
 public:
  Corked(Socket socket, std::shared_ptr<TlsContext> tls)
      : stream_(std::move(socket), std::move(tls)) {}

  // `then` must keep the stream alive. It is called once all that was written before has been sent.
  void Flush(MaybeTls::OnDone then) {
    if (const auto under_way = under_way_.lock())
      return under_way->later.push_back(std::move(then));
    const auto flight = std::make_shared<Flight>();
    flight->now.push_back(std::move(then));
    Send(flight);
  }

  // What Asio and Beast ask of a stream. Only a write that is not asynchronous is held back.
  using executor_type = MaybeTls::executor_type;
  executor_type get_executor() noexcept { return stream_.get_executor(); }
  MaybeTls& next_layer() { return stream_; }

  size_t write_some(const auto& buffers) {
    const size_t before = held_.size();
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto at = asio::buffer_sequence_begin(buffers); at != end; ++at) {
      const asio::const_buffer buffer = *at;
      held_.append(static_cast<const char*>(buffer.data()), buffer.size());
    }
    return held_.size() - before;
  }
  size_t write_some(const auto& buffers, Error& error) {
    error = {};
    return write_some(buffers);
  }
  template <class Handler>
  void async_write_some(const auto& buffers, Handler&& handler) {
    // First, as the buffers may be a part of the handler.
    const size_t size = write_some(buffers);
    Flush([size, handler = std::forward<Handler>(handler)](Error error) mutable {
      handler(error, error ? 0 : size);
    });
  }

  template <class Handler>
  void async_read_some(const auto& buffers, Handler&& handler) {
    stream_.async_read_some(buffers, std::forward<Handler>(handler));
  }
  // Beast wants these two before it will write without waiting, but never calls them for that.
  size_t read_some(const auto& buffers);
  size_t read_some(const auto& buffers, Error& error);

 private:
  // The loop holds it and not the stream, which its callbacks keep alive.
  struct Flight {
    std::string bytes;
    // Those that wait for these bytes, and for the ones that have been written since.
    absl::InlinedVector<MaybeTls::OnDone, 1> now;
    absl::InlinedVector<MaybeTls::OnDone, 1> later;
  };

  void Send(const std::shared_ptr<Flight>& flight) {
    under_way_ = flight;
    flight->bytes = std::exchange(held_, {});
    asio::async_write(stream_, asio::buffer(flight->bytes), [this, flight](Error error, size_t) {
      auto served = std::exchange(flight->now, std::exchange(flight->later, {}));
      flight->now.empty() ? under_way_.reset() : Send(flight);
      for (MaybeTls::OnDone& then : served) then(error);
    });
  }

  MaybeTls stream_;
  std::string held_;
  std::weak_ptr<Flight> under_way_;
};

}  // namespace realmkeep::net
