// Both ends of a WebSocket, with TLS or without. Beast is slow to compile, so only this file has
// it.

#include <absl/strings/match.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/limits.h"
#include "base/net/corked.h"
#include "base/net/proxies.h"
#include "base/net/response.h"
#include "base/net/socket_wire.h"
#include "base/net/tls.h"
#include "base/pace.h"

namespace realmkeep::net {

namespace beast = boost::beast;

// Beast looks for this beside the stream's type.
template <class Handler>
void async_teardown(beast::role_type role, Corked& corked, Handler&& handler) {
  MaybeTls& stream = corked.next_layer();
  if (stream.tls() != nullptr) return stream.EndTls(std::forward<Handler>(handler));
  beast::websocket::async_teardown(role, stream.next_layer(), std::forward<Handler>(handler));
}

namespace {

namespace http = beast::http;

using Request = http::request<http::empty_body>;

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
  // The server's.
  WebOptions options;
  Greeter greet;
  // The client's.
  asio::ip::tcp::endpoint endpoint;
  WebTarget target;
};

// Several headers of one name are one list.
std::string ListIn(const Request& request, const char* name) {
  std::string list;
  for (auto [field, end] = request.equal_range(name); field != end; ++field) {
    if (!list.empty()) list += ',';
    list += std::string_view(field->value());
  }
  return list;
}

class WebWire final : public SocketWire {
 public:
  WebWire(std::shared_ptr<Relay> relay, Socket socket, std::shared_ptr<TlsContext> tls,
          std::shared_ptr<Etiquette> etiquette)
      : SocketWire(std::move(relay)),
        etiquette_(std::move(etiquette)),
        stream_(std::move(socket), std::move(tls)) {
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

  void Serve(const std::string& peer) {
    peer_ = peer;
    is_proxy_ = IsListed(peer, options().proxies);
    if (is_proxy_) {
      AtSocket([this] { Expire(options().patience); });
    } else if (!Introduce(etiquette_->greet, HostAt(peer))) {
      return;
    }
    Start();
  }

 private:
  const WebOptions& options() const { return etiquette_->options; }
  bool is_server() const { return options().judge != nullptr; }

  Socket& socket() override { return beast::get_lowest_layer(stream_); }

  MaybeTls& transport() { return stream_.next_layer().next_layer(); }

  void Shake() override {
    if (is_server()) return Secure();
    if (!etiquette_->target.must_not_wait) return Connect();
    const std::string_view address = etiquette_->target.address;
    const auto resolver = std::make_shared<asio::ip::tcp::resolver>(socket().get_executor());
    resolver->async_resolve(
        HostOf(address), address.substr(address.rfind(':') + 1),
        asio::ip::resolver_base::numeric_service,
        [this, resolver, self = shared_from_this()](Error error, const auto& found) {
          Then([&] {
            const auto v4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
              return entry.endpoint().address().is_v4();
            });
            etiquette_->endpoint = (v4 != found.end() ? v4 : found.begin())->endpoint();
            Connect();
          })(error);
        });
  }

  void Connect() {
    socket().async_connect(etiquette_->endpoint, Then([this] {
                             Error ignored;
                             std::ignore =
                                 socket().set_option(asio::ip::tcp::no_delay(true), ignored);
                             Secure();
                           }));
  }

  void Secure() {
    MaybeTls::Stream* const tls = transport().tls();
    if (tls == nullptr) return Upgrade();
    if (!is_server()) {
      std::string host(HostOf(etiquette_->target.address));
      SSL_ctrl(tls->native_handle(), SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name,
               host.data());
      tls->set_verify_callback(ssl::host_name_verification(host));
    }
    transport().BeginTls(is_server() ? MaybeTls::Stream::server : MaybeTls::Stream::client,
                         Then([this] { Upgrade(); }));
  }

  void Upgrade() {
    if (!is_server()) {
      const WebTarget& target = etiquette_->target;
      return stream_.async_handshake(target.address, target.path, Then([this] { OnOpen(); }));
    }
    request_ = std::make_unique<http::request_parser<http::empty_body>>();
    request_->header_limit(kMostHeaderBytes);
    request_->body_limit(0);
    http::async_read(transport(), input_, *request_,
                     [this, self = shared_from_this()](Error error, size_t) {
                       if (std::optional<WebReply> refusal = RefusalFor(error))
                         return Refuse(*std::move(refusal));
                       Then([this] { Judge(); })(error);
                     });
  }

  // Nothing unless the request itself is at fault.
  std::optional<WebReply> RefusalFor(Error error) const {
    if (error.category() != make_error_code(http::error::bad_method).category() ||
        error == http::error::end_of_stream || error == http::error::partial_message) {
      return std::nullopt;
    }
    if (error == http::error::body_limit || error == http::error::unexpected_body)
      return WebReply::Text(413, "This server takes no request with a body.");
    if (error != http::error::header_limit) return WebReply::Text(400, "That is not HTTP/1.1.");
    const bool has_first_line =
        !request_->get().target().empty() || input().find('\n') < kMostHeaderBytes;
    return WebReply::Text(has_first_line ? 431 : 414,
                          fmt::format("The limit for a request's {} is {} bytes.",
                                      has_first_line ? "headers" : "first line", kMostHeaderBytes));
  }

  void Judge() {
    input_.clear();
    if (is_proxy_) NeverExpire();
    AtHome([this, request = std::exchange(request_, nullptr)->release()]() mutable {
      Verdict verdict = Decide(request);
      AtSocket([this, request = std::move(request), verdict = std::move(verdict)]() mutable {
        if (!is_cut()) Act(request, std::move(verdict));
      });
    });
  }

  // With no reply, the request becomes a WebSocket.
  struct Verdict {
    std::optional<WebReply> reply;
    bool is_refusal = false;
  };

  // On the Party's side.
  Verdict Decide(const Request& request) {
    const std::string caller =
        HostBehind(peer_, ListIn(request, "X-Forwarded-For"), options().proxies);
    // To a proxy, a server that hangs up is a broken one.
    if (is_proxy_ && !Introduce(etiquette_->greet, caller))
      return {WebReply::Text(429, "There are too many connections."), /*is_refusal=*/true};
    const std::string schemes = ListIn(request, "X-Forwarded-Proto");
    std::optional<WebReply> reply = options().judge(
        {.target = request.target(),
         .host = request[http::field::host],
         .origin = request[http::field::origin],
         .is_upgrade = beast::websocket::is_upgrade(request),
         .only_reads = request.method() == http::verb::head || request.method() == http::verb::get,
         .is_forwarded = std::ranges::any_of(
             kHeadersOfProxies, [&](const char* name) { return request.count(name) > 0; }),
         .has_tls_to_proxy = is_proxy_ && absl::StartsWithIgnoreCase(schemes, "https"),
         .authorization = request[http::field::authorization],
         .caller = caller});
    std::shared_ptr<Party> other =
        !reply && options().divert ? options().divert(request.target(), {caller, weak_from_this()})
                                   : nullptr;
    if (reply || other != nullptr) party().OnReplying();
    if (other != nullptr) Divert(std::move(other));
    return {std::move(reply)};
  }

  void Act(const Request& request, Verdict verdict) {
    if (!verdict.reply) return stream_.async_accept(request, Then([this] { OnOpen(); }));
    if (verdict.is_refusal) return Refuse(*std::move(verdict.reply));
    Reply(*std::move(verdict.reply),
          {request.method() == http::verb::head, request[http::field::if_none_match],
           request[http::field::range], request[http::field::if_range]});
  }

  void Refuse(WebReply reply) {
    is_refused_ = true;
    Reply(std::move(reply), {});
  }

  void Reply(WebReply reply, const Response::Wishes& wishes) {
    const unsigned status = response_.emplace(std::move(reply), wishes).status();
    Respond(fmt::format("HTTP/1.1 {} {}\r\n{}{}\r\n{}", status,
                        std::string_view(http::obsolete_reason(http::int_to_status(status))),
                        response_->headers(), kHeadersOfEveryReply, response_->Next()));
  }

  void Respond(std::string piece) {
    if (piece.empty()) return is_refused_ ? HearOut() : Cut("it was answered");
    piece_ = std::move(piece);
    Expire(options().patience);
    asio::async_write(transport(), asio::buffer(piece_),
                      Then([this] { Respond(response_->Next()); }));
  }

  // A socket that is closed with input unread loses what it has written.
  void HearOut() {
    Error ignored;
    std::ignore = socket().shutdown(Socket::shutdown_send, ignored);
    Expire(kLinger);
    piece_.resize(kMostHeaderBytes);
    Discard();
  }

  void Discard() {
    socket().async_read_some(asio::buffer(piece_), Then([this] { Discard(); }));
  }

  std::string_view input() const {
    return {static_cast<const char*>(input_.data().data()), input_.size()};
  }

  void ReadOne() override {
    input_.clear();
    stream_.async_read(input_, Then([this] { OnRead(input()); }));
  }

  void WriteAll(std::span<const std::string> messages) override {
    for (const std::string& bytes : messages) {
      Error error;
      stream_.write(asio::buffer(bytes), error);
      if (error) return Cut(error.message());
    }
    stream_.next_layer().Flush(Then([this] { OnWritten(); }));
  }

  void SayGoodbye() override {
    stream_.async_close(beast::websocket::close_code::normal,
                        Then([this] { Cut("it was closed"); }));
  }

  const std::shared_ptr<Etiquette> etiquette_;
  beast::websocket::stream<Corked, /*deflateSupported=*/false> stream_;
  beast::flat_buffer input_;
  std::unique_ptr<http::request_parser<http::empty_body>> request_;
  std::optional<Response> response_;
  std::string piece_;
  // The IP address of a server's other end.
  std::string peer_;
  bool is_proxy_ = false;
  bool is_refused_ = false;
  Pace pings_ = Pace::PerSecond(limits::kMaxClientMessagesPerSecond);
};

}  // namespace

Listening ListenWeb(Loop& loop, std::string_view address, WebOptions options, Greeter greet) {
  const auto etiquette =
      std::make_shared<Etiquette>(Etiquette{std::move(options), std::move(greet)});
  return Listen(loop, address,
                [etiquette](std::shared_ptr<Relay> relay, Socket socket, const std::string& peer) {
                  const std::shared_ptr<Certificate>& certificate = etiquette->options.certificate;
                  std::make_shared<WebWire>(std::move(relay), std::move(socket),
                                            certificate ? certificate->Latest() : nullptr,
                                            etiquette)
                      ->Serve(peer);
                });
}

Dialled DialWeb(Loop& loop, const WebTarget& target, std::shared_ptr<Party> party) {
  const auto etiquette = std::make_shared<Etiquette>();
  etiquette->target = target;
  if (!target.must_not_wait) {
    RK_ASSIGN_OR_RETURN(etiquette->endpoint, Resolve(loop, target.address));
  }
  std::shared_ptr<TlsContext> tls;
  if (target.tls && target.must_not_wait && target.authorities.empty()) {
    // Reading the system's takes tens of milliseconds.
    static const auto* const usual = new auto(Trusting({}));
    RK_RETURN_IF_ERROR(usual->status());
    tls = **usual;
  } else if (target.tls) {
    RK_ASSIGN_OR_RETURN(tls, Trusting(target.authorities));
  }
  std::shared_ptr<SocketWire> wire = std::make_shared<WebWire>(
      std::make_shared<Relay>(loop, loop), Socket(IoOf(loop)), std::move(tls), etiquette);
  wire->Introduce([&](const Caller&) { return std::move(party); }, target.address);
  wire->Start();
  return wire;
}

}  // namespace realmkeep::net
