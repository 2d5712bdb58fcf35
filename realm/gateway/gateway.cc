#include "realm/gateway/gateway.h"

#include <algorithm>
#include <future>

#include "base/limits.h"
#include "base/log.h"
#include "base/net/crew.h"
#include "realm/core.h"
#include "realm/gateway/conversations.h"
#include "realm/gateway/headcount.h"
#include "realm/gateway/listing.h"
#include "realm/gateway/monitor.h"
#include "realm/gateway/site.h"
#include "realm/link/identity.h"
#include "realm/link/switchboard.h"
#include "task/parallel.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

using gateway::Conversation;
using gateway::Headcount;

// Runs an actor on a loop, between the loop's other work.
class LoopStrand final : public Strand {
 public:
  absl::Status Open(net::Loop& loop) {
    timer_.emplace(loop);
    RK_ASSIGN_OR_RETURN(bell_, net::Bell::Hang(loop, [this] { Turn(); }));
    return absl::OkStatus();
  }

  // Once the loop has stopped, and before it is destroyed.
  void Halt() {
    actor_.reset();
    timer_.reset();
  }

  absl::Status Start(std::unique_ptr<Actor> actor) override {
    actor_ = std::move(actor);
    Wake();
    return absl::OkStatus();
  }

  void Wake() override { bell_->Ring(); }

 private:
  void Turn() {
    const Time due = actor_->RunTurn();
    if (due >= booked_) return;
    booked_ = due;
    timer_->At(due, [this] {
      booked_ = kNever;
      Turn();
    });
  }

  std::shared_ptr<net::Bell> bell_;
  std::optional<net::Timer> timer_;
  Time booked_ = kNever;
  std::unique_ptr<Actor> actor_;
};

class AsioGateway final : public Gateway {
 public:
  ~AsioGateway() override {
    if (thread_.joinable()) {
      loop_.Stop();
      thread_.join();
    }
    for (size_t i = 0; i < helpers_.size(); ++i) {
      crew_->helpers()[i]->Stop();
      helpers_[i].join();
    }
    listeners_.clear();
    switchboard_.reset();
    strand_->Halt();
    crew_.reset();
  }

  absl::Status Open(RealmCore& realm, const Settings& settings, const std::filesystem::path& world,
                    players::HashCost cost, Helpers helpers) {
    net::RaiseFileLimit();
    const auto on_busy = [&line = realm.node.lobby](Time until) { line.TickUntil(until); };
    net::WorkInTicksUnderLoad(loop_, on_busy);
    crew_.emplace(loop_, helpers.threads, helpers.sockets_without);
    realm_ = &realm;
    facts_.booted_unix_seconds = realm.node.telemetry.UnixMs(realm.node.clock->Now()) / 1000;
    RK_RETURN_IF_ERROR(strand_->Open(loop_));
    RK_ASSIGN_OR_RETURN(lobby_,
                        players::Lobby::Start(realm.node, realm.state, strand_, settings, cost));
    site_.emplace(realm.state, settings, world);
    headcount_.emplace(settings.limits.connections, settings.limits.connections_per_address);
    RK_RETURN_IF_ERROR(Listen(lobby_->settings().listen, world));
    // It is only a spare, so the realm runs without it.
    const absl::StatusOr<std::string> secret = links::ReadKeyFile(world);
    if (!secret.ok()) Log(Severity::kWarning, "{}", MessageOf(secret.status()));
    RK_ASSIGN_OR_RETURN(switchboard_,
                        links::Switchboard::Start(loop_, realm.state, hello_, secret.value_or("")));
    for (const std::unique_ptr<net::Loop>& helper : crew_->helpers()) {
      net::WorkInTicksUnderLoad(*helper, on_busy);
      RK_ASSIGN_OR_RETURN(std::thread thread,
                          StartThread(fmt::format("sockets:{}", helpers_.size()),
                                      [&loop = *helper] { loop.Run(); }));
      helpers_.push_back(std::move(thread));
    }
    RK_ASSIGN_OR_RETURN(thread_, StartThread("gateway", [this] { loop_.Run(); }));
    return absl::OkStatus();
  }

  const Addresses& addresses() const override { return addresses_; }

  void Close() override {
    std::promise<void> closed;
    loop_.Post([&] {
      lobby_->Close();
      switchboard_->Close("it is shutting down");
      listeners_.clear();
      closed.set_value();
    });
    closed.get_future().wait();
  }

 private:
  absl::Status Listen(const Settings::Listen& listen, const std::filesystem::path& world) {
    const auto protocol = [this](gateway::Transport transport) {
      return Greeter([this, transport](Conversation::Setting setting) {
        return TalkProtocol(std::move(setting), transport, udp_port_);
      });
    };
    std::shared_ptr<net::Certificate> certificate;
    if (!listen.certificate.empty() && !(listen.http.empty() && listen.telnet_tls.empty())) {
      const auto watched =
          net::Certificate::Watch(world / listen.certificate, world / listen.private_key);
      RK_RETURN_IF_ERROR(Within("[listen] in realm.toml", watched.status()));
      certificate = *watched;
    }
    if (!listen.udp.empty()) {
      const size_t per_host =
          lobby_->settings().limits.connections_per_address + limits::kSpareConnections;
      RK_RETURN_IF_ERROR(Keep(
          "udp", net::ListenUdp(loop_, listen.udp, per_host, protocol(gateway::Transport::kUdp)),
          addresses_.udp));
      udp_port_ = listeners_.back()->port;
    }
    if (!listen.http.empty()) {
      const net::WebOptions web{
          .certificate = certificate,
          .proxies = listen.proxies,
          .judge = [this](const net::WebRequest& request) { return Answer(request); },
          .divert =
              [this](std::string_view target, const net::Caller& caller) {
                return target == links::kPath ? switchboard_->Take(caller) : nullptr;
              }};
      RK_RETURN_IF_ERROR(Keep(
          "http", net::ListenWeb(loop_, listen.http, web, protocol(gateway::Transport::kWebSocket)),
          addresses_.http));
      hello_.set_http_port(listeners_.back()->port);
      hello_.set_has_tls(certificate != nullptr);
      if (listen.certificate.empty()) WarnIfPublic();
      shows_monitor_ = listeners_.back()->is_loopback && listen.metrics.empty();
    }
    if (!listen.telnet.empty()) {
      RK_RETURN_IF_ERROR(
          Keep("telnet", ListenForTelnet(listen.telnet, nullptr), addresses_.telnet));
      facts_.port = listeners_.back()->port;
      hello_.set_telnet_port(facts_.port);
      WarnIfPublic();
    }
    if (!listen.telnet_tls.empty()) {
      RK_RETURN_IF_ERROR(Keep("telnet_tls", ListenForTelnet(listen.telnet_tls, certificate),
                              addresses_.telnet_tls));
      facts_.tls_port = listeners_.back()->port;
    }
    return listen.metrics.empty() ? absl::OkStatus() : ListenForMonitors(listen.metrics);
  }

  net::Listening ListenForTelnet(const std::string& address,
                                 std::shared_ptr<net::Certificate> certificate) {
    // Reads are what is paced, so this bounds how fast a client can type.
    constexpr size_t kBytesPerRead = 512;
    const auto talk = [this](Conversation::Setting setting) {
      return TalkTelnet(std::move(setting), *realm_->state.directory, [this] {
        facts_.players = realm_->node.telemetry.players;
        return ListingOf(lobby_->settings(), facts_);
      });
    };
    return net::ListenTcp(loop_, address, Greeter(talk), kBytesPerRead, std::move(certificate));
  }

  absl::Status ListenForMonitors(const std::string& address) {
    const auto judge = [this](const net::WebRequest& request) {
      return gateway::AnswerMonitor(*realm_, request)
          .value_or(net::WebReply::Text(404, "There are only /metrics and /healthz."));
    };
    return Keep("metrics", net::ListenForRequests(loop_, address, judge), addresses_.metrics);
  }

  std::optional<net::WebReply> Answer(const net::WebRequest& request) {
    if (shows_monitor_ && gateway::IsLocal(request)) {
      if (auto reply = gateway::AnswerMonitor(*realm_, request)) return reply;
    }
    if (request.target != links::kPath) return site_->Answer(request);
    if (!switchboard_->takes_calls()) return net::WebReply::Text(404, "This realm has no links.");
    if (request.is_upgrade && request.only_reads) return std::nullopt;
    return net::WebReply::Text(426, "/link is a WebSocket, for linked realms.");
  }

  absl::Status Keep(std::string_view key, net::Listening listening, std::string& address) {
    RK_RETURN_IF_ERROR(Within(fmt::format("listen.{} in realm.toml", key), listening.status()));
    address = listeners_.emplace_back(*std::move(listening))->address;
    Log(Severity::kInfo, "listening for {} on {}", key, address);
    return absl::OkStatus();
  }

  void WarnIfPublic() const {
    if (listeners_.back()->is_loopback) return;
    Log(Severity::kWarning, "{} has no TLS, so passwords cross the network unencrypted",
        listeners_.back()->address);
  }

  net::Greeter Greeter(std::function<std::shared_ptr<Conversation>(Conversation::Setting)> talk) {
    return
        [this, talk = std::move(talk)](const net::Caller& caller) -> std::shared_ptr<net::Party> {
          const Headcount::Room room = headcount_->OnCall(caller.host);
          if (room == Headcount::Room::kNone) return nullptr;
          realm_->node.telemetry.connections = headcount_->sockets();
          const auto on_over = [this, host = caller.host] { headcount_->OnOver(host); };
          const auto on_closed = [this, host = caller.host] {
            headcount_->OnClosed(host);
            realm_->node.telemetry.connections = headcount_->sockets();
          };
          const auto conversation = talk({loop_, *lobby_, caller, on_over, on_closed});
          if (room == Headcount::Room::kToBeTurnedAway)
            conversation->SendAway(realm_->state.catalog()->phrases().Text("connections.too_many"));
          return conversation;
        };
  }

  net::Loop loop_;
  const std::shared_ptr<LoopStrand> strand_ = std::make_shared<LoopStrand>();
  RealmCore* realm_ = nullptr;
  players::Lobby* lobby_ = nullptr;
  std::optional<gateway::Site> site_;
  std::vector<std::unique_ptr<net::Listener>> listeners_;
  Addresses addresses_;
  gateway::ListingFacts facts_;
  uint16_t udp_port_ = 0;
  bool shows_monitor_ = false;
  std::optional<Headcount> headcount_;
  proto::link::Hello hello_;
  std::unique_ptr<links::Switchboard> switchboard_;
  std::optional<net::Crew> crew_;
  std::vector<std::thread> helpers_;
  std::thread thread_;
};

}  // namespace

// Sockets and dungeons have about as much to do, and past so many helpers the lobby is the limit.
Gateway::Helpers Gateway::Helpers::ForThisMachine() {
  constexpr int kMostHelpers = 8;
  return {std::min(CoreCount() / 2, kMostHelpers), limits::kMaxGatewaySockets};
}

absl::StatusOr<std::unique_ptr<Gateway>> Gateway::Start(RealmCore& realm, const Settings& settings,
                                                        const std::filesystem::path& world,
                                                        players::HashCost cost, Helpers helpers) {
  auto gateway = std::make_unique<AsioGateway>();
  RK_RETURN_IF_ERROR(gateway->Open(realm, settings, world, cost, helpers));
  return gateway;
}

}  // namespace realmkeep
