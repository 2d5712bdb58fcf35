// Both ends of a WebSocket, with TLS or without. Beast is slow to compile, so only this file has
// it.

#include <absl/container/inlined_vector.h>
#include <absl/functional/any_invocable.h>

#include <boost/asio/ssl.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/ssl.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/limits.h"
#include "base/net/response.h"
#include "base/net/socket_wire.h"
#include "base/pace.h"

namespace realmkeep::net {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
namespace ssl = asio::ssl;

using TlsSocket = ssl::stream<Socket&>;

// A socket with TLS or without. As one type, it has Beast compiled once instead of twice. And as it
// hides the type of each handler from TLS, that is compiled once instead of for each of them.
class MaybeTls {
 public:
  using executor_type = Socket::executor_type;

  MaybeTls(Socket socket, std::optional<ssl::context>& context) : socket_(std::move(socket)) {
    if (context) tls_ = std::make_unique<TlsSocket>(socket_, *context);
  }
  MaybeTls(MaybeTls&&) = delete;

  // Null without TLS.
  TlsSocket* tls() const { return tls_.get(); }

  // What Asio and Beast ask of a stream.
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

  template <class Handler>
  friend void async_teardown(beast::role_type role, MaybeTls& stream, Handler&& handler) {
    if (stream.tls_) return stream.EndTls(role, std::forward<Handler>(handler));
    beast::websocket::async_teardown(role, stream.socket_, std::forward<Handler>(handler));
  }

 private:
  template <class Buffer>
  using Buffers = absl::InlinedVector<Buffer, 4>;
  using OnTransferred = absl::AnyInvocable<void(Error, size_t)>;

  template <class Buffer>
  static Buffers<Buffer> Listed(const auto& buffers) {
    Buffers<Buffer> list;
    for (const Buffer buffer : beast::buffers_range_ref(buffers)) list.push_back(buffer);
    return list;
  }

  void ReadTls(const Buffers<asio::mutable_buffer>& into, OnTransferred then) {
    tls_->async_read_some(into, std::move(then));
  }
  void WriteTls(const Buffers<asio::const_buffer>& from, OnTransferred then) {
    tls_->async_write_some(from, std::move(then));
  }
  void EndTls(beast::role_type role, absl::AnyInvocable<void(Error)> then) {
    beast::async_teardown(role, *tls_, std::move(then));
  }

  Socket socket_;
  std::unique_ptr<TlsSocket> tls_;
};

constexpr uint32_t kMostHeaderBytes = 8192;
constexpr const char* kHeadersOfProxies[] = {
    "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"};

// The policy keeps a page from loading anything of another host, and an SVG image from running the
// scripts that it may hold.
constexpr std::string_view kHeadersOfEveryReply =
    "Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cache-Control: no-cache\r\n"
    "Connection: close\r\n";

// What one end needs to make a connection.
struct Etiquette {
  std::optional<ssl::context> tls;
  // The server's.
  decltype(WebOptions::judge) judge;
  // The client's.
  asio::ip::tcp::endpoint endpoint;
  WebTarget target;
};

class WebWire final : public SocketWire {
 public:
  WebWire(Socket socket, std::shared_ptr<Etiquette> etiquette)
      : SocketWire(socket.get_executor()),
        etiquette_(std::move(etiquette)),
        stream_(std::move(socket), etiquette_->tls) {
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.set_option(beast::websocket::stream_base::timeout{Milliseconds(limits::kMaxSilenceMs),
                                                              Milliseconds(limits::kMaxSilenceMs),
                                                              /*keep_alive_pings=*/true});
    if (!is_server()) return;
    stream_.read_message_max(limits::kMaxClientMessageBytes);
    stream_.control_callback([this](beast::websocket::frame_type, beast::string_view) {
      if (pings_.next() > Loop::Now()) Cut("it pings too often");
      pings_.Take(Loop::Now());
    });
  }

 private:
  bool is_server() const { return etiquette_->judge != nullptr; }

  Socket& socket() override { return beast::get_lowest_layer(stream_); }

  void Shake() override {
    if (is_server()) return Secure();
    socket().async_connect(etiquette_->endpoint, Then([this] {
                             Error ignored;
                             std::ignore =
                                 socket().set_option(asio::ip::tcp::no_delay(true), ignored);
                             Secure();
                           }));
  }

  void Secure() {
    TlsSocket* const tls = stream_.next_layer().tls();
    if (tls == nullptr) return Upgrade();
    if (!is_server()) {
      std::string host(HostOf(etiquette_->target.address));
      SSL_ctrl(tls->native_handle(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
               host.data());
      tls->set_verify_callback(ssl::host_name_verification(host));
    }
    tls->async_handshake(is_server() ? TlsSocket::server : TlsSocket::client,
                         Then([this] { Upgrade(); }));
  }

  void Upgrade() {
    if (!is_server()) {
      const WebTarget& target = etiquette_->target;
      return stream_.async_handshake(target.address, target.path, Then([this] { OnOpen(); }));
    }
    request_ = std::make_unique<http::request_parser<http::empty_body>>();
    request_->header_limit(kMostHeaderBytes);
    http::async_read(stream_.next_layer(), input_, *request_, Then([this] { Judge(); }));
  }

  void Judge() {
    const auto request = std::exchange(request_, nullptr)->release();
    input_.clear();
    const bool is_head = request.method() == http::verb::head;
    std::optional<WebReply> reply = etiquette_->judge(
        {request.target(), request[http::field::host], request[http::field::origin],
         beast::websocket::is_upgrade(request), is_head || request.method() == http::verb::get,
         std::ranges::any_of(kHeadersOfProxies,
                             [&](const char* name) { return request.count(name) > 0; })});
    if (!reply) return stream_.async_accept(request, Then([this] { OnOpen(); }));
    response_.emplace(
        *std::move(reply),
        Response::Wishes{is_head, request[http::field::if_none_match], request[http::field::range],
                         request[http::field::if_range]});
    const unsigned status = response_->status();
    Respond(fmt::format("HTTP/1.1 {} {}\r\n{}{}\r\n{}", status,
                        std::string_view(http::obsolete_reason(http::int_to_status(status))),
                        response_->headers(), kHeadersOfEveryReply, response_->Next()));
  }

  void Respond(std::string piece) {
    if (piece.empty()) return Cut("it was answered");
    piece_ = std::move(piece);
    asio::async_write(stream_.next_layer(), asio::buffer(piece_), Then([this] {
                        OnProgress();
                        Respond(response_->Next());
                      }));
  }

  void ReadOne() override {
    input_.clear();
    stream_.async_read(input_, Then([this] {
                         OnRead({static_cast<const char*>(input_.data().data()), input_.size()});
                       }));
  }

  void WriteOne(const std::string& bytes) override {
    stream_.async_write(asio::buffer(bytes), Then([this] { OnWritten(); }));
  }

  void SayGoodbye() override {
    stream_.async_close(beast::websocket::close_code::normal,
                        Then([this] { Cut("it was closed"); }));
  }

  const std::shared_ptr<Etiquette> etiquette_;
  beast::websocket::stream<MaybeTls, /*deflateSupported=*/false> stream_;
  beast::flat_buffer input_;
  std::unique_ptr<http::request_parser<http::empty_body>> request_;
  std::optional<Response> response_;
  std::string piece_;
  Pace pings_ = Pace::PerSecond(limits::kMaxClientMessagesPerSecond);
};

// Has `load(error)` read a PEM file.
absl::Status Load(std::string_view what, const std::filesystem::path& file, const auto& load) {
  if (access(file.c_str(), R_OK) != 0) {
    return NotFound("cannot read the {} {}: {}", what, file.string(),
                    std::generic_category().message(errno));
  }
  Error error;
  std::ignore = load(error);
  if (!error) return absl::OkStatus();
  return Invalid("cannot use {} as the {}: {}", file.string(), what, error.message());
}

ssl::context& MakeTls(Etiquette& etiquette) {
  ssl::context& tls = etiquette.tls.emplace(ssl::context::tls);
  tls.set_options(ssl::context::no_tlsv1 | ssl::context::no_tlsv1_1 | SSL_OP_NO_RENEGOTIATION);
  // Or OpenSSL would ask at the terminal for the passphrase of a key.
  tls.set_password_callback([](size_t, ssl::context::password_purpose) { return std::string(); });
  return tls;
}

}  // namespace

Listening ListenWeb(Loop& loop, std::string_view address, WebOptions options, Greeter greet) {
  const auto etiquette = std::make_shared<Etiquette>();
  etiquette->judge = std::move(options.judge);
  if (!options.certificate.empty()) {
    ssl::context& tls = MakeTls(*etiquette);
    RK_RETURN_IF_ERROR(Load("certificate", options.certificate, [&](Error& error) {
      return tls.use_certificate_chain_file(options.certificate, error);
    }));
    RK_RETURN_IF_ERROR(Load("private key", options.private_key, [&](Error& error) {
      return tls.use_private_key_file(options.private_key, ssl::context::pem, error);
    }));
    if (SSL_CTX_check_private_key(tls.native_handle()) != 1) {
      return Invalid("{} is not the key of {}", options.private_key.string(),
                     options.certificate.string());
    }
  }
  return Listen(loop, address, std::move(greet), [etiquette](Socket socket) {
    return std::make_shared<WebWire>(std::move(socket), etiquette);
  });
}

Dialled DialWeb(Loop& loop, const WebTarget& target, std::shared_ptr<Party> party) {
  const auto etiquette = std::make_shared<Etiquette>();
  etiquette->target = target;
  RK_ASSIGN_OR_RETURN(etiquette->endpoint, Resolve(loop, target.address));
  if (target.tls) {
    ssl::context& tls = MakeTls(*etiquette);
    tls.set_verify_mode(ssl::verify_peer);
    if (target.authorities.empty()) {
      tls.set_default_verify_paths();
    } else {
      RK_RETURN_IF_ERROR(Load("authorities", target.authorities, [&](Error& error) {
        return tls.load_verify_file(target.authorities, error);
      }));
    }
  }
  std::shared_ptr<SocketWire> wire = std::make_shared<WebWire>(Socket(IoOf(loop)), etiquette);
  wire->Start(std::move(party));
  return wire;
}

}  // namespace realmkeep::net
