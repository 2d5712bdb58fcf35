#include <netinet/tcp.h>

#include <boost/asio/write.hpp>
#include <vector>

#include "base/net/certificate.h"
#include "base/net/proxies.h"
#include "base/net/socket_wire.h"
#include "base/net/tls.h"

namespace realmkeep::net {
namespace {

// A bare stream has no pings, so the kernel must notice that the other end is gone: it probes a
// quiet connection, and gives up on one that has acknowledged nothing for so long.
void WatchForSilence(Socket& socket) {
  constexpr int kQuietSeconds = 10;
  constexpr int kProbeGapSeconds = 5;
  constexpr int kMostUnansweredMs = 25'000;
  for (const auto& [option, value] : {std::pair(TCP_KEEPIDLE, kQuietSeconds),
                                      {TCP_KEEPINTVL, kProbeGapSeconds},
                                      {TCP_USER_TIMEOUT, kMostUnansweredMs}}) {
    setsockopt(socket.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
  }
}

class TcpWire final : public SocketWire {
 public:
  TcpWire(std::shared_ptr<Relay> relay, Socket socket, std::shared_ptr<TlsContext> tls,
          size_t bytes_per_read)
      : SocketWire(std::move(relay)),
        stream_(std::move(socket), std::move(tls)),
        input_(bytes_per_read) {}

 private:
  Socket& socket() override { return stream_.next_layer(); }

  void Shake() override {
    if (stream_.tls() == nullptr) return OnOpen();
    stream_.BeginTls(MaybeTls::Stream::server, Then([this] { OnOpen(); }));
  }

  void ReadOne() override {
    stream_.async_read_some(
        asio::buffer(input_), [this, self = shared_from_this()](Error error, size_t size) {
          if (error == asio::error::eof || error == ssl::error::stream_truncated)
            return OnEndOfInput();
          Then([&] { OnRead({input_.data(), size}); })(error);
        });
  }

  void WriteAll(std::span<const std::string> messages) override {
    for (const std::string& bytes : messages) output_ += bytes;
    asio::async_write(stream_, asio::buffer(output_), Then([this] {
                        std::string().swap(output_);
                        OnWritten();
                      }));
  }

  void SayGoodbye() override {
    if (stream_.tls() != nullptr) return stream_.EndTls([self = shared_from_this()](Error) {});
    Error ignored;
    std::ignore = socket().shutdown(Socket::shutdown_send, ignored);
  }

  MaybeTls stream_;
  std::vector<char> input_;
  std::string output_;
};

}  // namespace

Listening ListenTcp(Loop& loop, std::string_view address, Greeter greet, size_t bytes_per_read,
                    std::shared_ptr<Certificate> certificate) {
  return Listen(loop, address,
                [bytes_per_read, greet = std::move(greet), certificate = std::move(certificate)](
                    std::shared_ptr<Relay> relay, Socket socket, const std::string& peer) {
                  WatchForSilence(socket);
                  const auto wire = std::make_shared<TcpWire>(
                      std::move(relay), std::move(socket),
                      certificate ? certificate->Latest() : nullptr, bytes_per_read);
                  if (wire->Introduce(greet, HostAt(peer))) wire->Start();
                });
}

}  // namespace realmkeep::net
