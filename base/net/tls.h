#pragma once

// TLS, for the sources of this folder alone.

#include <absl/container/inlined_vector.h>
#include <absl/functional/any_invocable.h>

#include <boost/asio/ssl.hpp>
#include <filesystem>
#include <memory>

#include "base/net/socket_wire.h"

namespace realmkeep::net {

namespace ssl = asio::ssl;

struct TlsContext {
  TlsContext();

  ssl::context context{ssl::context::tls};
};

// For a client. `authorities` is as in WebTarget.
absl::StatusOr<std::shared_ptr<TlsContext>> Trusting(const std::filesystem::path& authorities);

// A socket with TLS or without. As one type, it has Beast compiled once instead of twice. And as it
// hides the type of each handler from TLS, that is compiled once instead of for each of them.
class MaybeTls {
 public:
  using Stream = ssl::stream<Socket&>;
  using OnDone = absl::AnyInvocable<void(Error)>;

  // With no context there is no TLS.
  MaybeTls(Socket socket, std::shared_ptr<TlsContext> context)
      : socket_(std::move(socket)), context_(std::move(context)) {
    if (context_) tls_ = std::make_unique<Stream>(socket_, context_->context);
  }
  MaybeTls(MaybeTls&&) = delete;

  // Null without TLS.
  Stream* tls() const { return tls_.get(); }

  // Both need TLS.
  void BeginTls(Stream::handshake_type role, OnDone then) {
    tls_->async_handshake(role, std::move(then));
  }
  void EndTls(OnDone then) { tls_->async_shutdown(std::move(then)); }

  // What Asio and Beast ask of a stream.
  using executor_type = Socket::executor_type;
  executor_type get_executor() noexcept { return socket_.get_executor(); }
  Socket& next_layer() { return socket_; }

  template <class Handler>
  void async_read_some(const auto& buffers, Handler&& handler) {
    if (tls_) return ReadTls(Listed<asio::mutable_buffer>(buffers), std::forward<Handler>(handler));
    socket_.async_read_some(buffers, std::forward<Handler>(handler));
  }

  template <class Handler>
  void async_write_some(const auto& buffers, Handler&& handler) {
    if (tls_) return WriteTls(Listed<asio::const_buffer>(buffers), std::forward<Handler>(handler));
    socket_.async_write_some(buffers, std::forward<Handler>(handler));
  }

 private:
  template <class Buffer>
  using Buffers = absl::InlinedVector<Buffer, 4>;
  using OnTransferred = absl::AnyInvocable<void(Error, size_t)>;

  template <class Buffer>
  static Buffers<Buffer> Listed(const auto& buffers) {
    Buffers<Buffer> list;
    const auto end = asio::buffer_sequence_end(buffers);
    for (auto at = asio::buffer_sequence_begin(buffers); at != end; ++at) list.push_back(*at);
    return list;
  }

  void ReadTls(const Buffers<asio::mutable_buffer>& into, OnTransferred then) {
    tls_->async_read_some(into, std::move(then));
  }
  void WriteTls(const Buffers<asio::const_buffer>& from, OnTransferred then) {
    tls_->async_write_some(from, std::move(then));
  }

  Socket socket_;
  const std::shared_ptr<TlsContext> context_;
  std::unique_ptr<Stream> tls_;
};

}  // namespace realmkeep::net
