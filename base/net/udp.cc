// Both ends of an ENet connection. Channel 0 is reliable, and channel 1 unsequenced.

#include <enet/enet.h>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <map>

#include "base/limits.h"
#include "base/net/context.h"
#include "base/text.h"

namespace realmkeep::net {
namespace {

constexpr size_t kChannels = 2;
constexpr int kEventsPerTurn = 256;

// ENet resends and pings only while it is being served.
constexpr Milliseconds kServicePause{20};
constexpr std::chrono::seconds kDisconnectGrace{2};

class Host;

class UdpWire final : public Wire {
 public:
  UdpWire(Loop& loop, Host& host, ENetPeer& peer) : host_(host), peer_(peer), linger_(loop) {}

  void Write(std::string bytes, Delivery delivery) override;
  void SetPaused(bool /*paused*/) override {}
  void Close() override;

  void OnConnected();
  void OnMessage(std::string_view bytes, Cadence& cadence) {
    cadence.OnMessage(heard_in_);
    if (!closing_) party->OnMessage(bytes);
  }

  std::shared_ptr<Party> party;

 private:
  // What a packet counts for, until ENet frees it. That may be after the wire is gone.
  struct Charge {
    std::shared_ptr<size_t> total;
    size_t bytes;
  };

  void Cut(Duration after, const char* why);

  Host& host_;
  ENetPeer& peer_;
  Timer linger_;
  uint64_t heard_in_ = 0;
  const std::shared_ptr<size_t> unsent_bytes_ = std::make_shared<size_t>(0);
  std::vector<std::pair<std::string, Delivery>> early_;
  bool connected_ = false;
  bool closing_ = false;
};

// One socket and its peers. The wait for that socket keeps it alive, until Shut.
class Host : public std::enable_shared_from_this<Host> {
 public:
  // With no `greet` it is a client's, and ends with its one wire.
  Host(Loop& loop, ENetHost* host, Greeter greet)
      : loop_(loop),
        host_(host),
        greet_(std::move(greet)),
        socket_(IoOf(loop), host->socket),
        service_(loop) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  ~Host() {
    socket_.release();
    enet_host_destroy(host_);
  }

  void Await() {
    socket_.async_wait(socket_.wait_read, [self = shared_from_this()](Error error) {
      if (error || self->shut_) return;
      self->Await();
      self->Serve();
    });
  }

  void Shut() {
    shut_ = true;
    enet_host_flush(host_);
    while (!wires_.empty()) {
      ENetPeer& peer = *wires_.begin()->first;
      // Word of the end would make the other drop the last message, if it has not read that yet.
      enet_peer_reset(&peer);
      Drop(peer, "it was closed");
    }
    service_.Cancel();
    socket_.cancel();
  }

  std::shared_ptr<UdpWire> Add(ENetPeer& peer) {
    return wires_[&peer] = std::make_shared<UdpWire>(loop_, *this, peer);
  }

  // Not for a wire to call while its Party may be calling it.
  void Drop(ENetPeer& peer, const char* why) {
    const auto wire = wires_.extract(&peer);
    enet_peer_disconnect_now(&peer, 0);
    if (!wire.empty() && wire.mapped()->party != nullptr) wire.mapped()->party->OnClosed(why);
    if (!greet_ && !shut_) Shut();
  }

  // All that is written in one turn of the loop leaves together.
  void ServeSoon() {
    if (std::exchange(serving_soon_, true)) return;
    loop_.Post([self = shared_from_this()] {
      self->serving_soon_ = false;
      self->Serve();
    });
  }

 private:
  void Serve() {
    ENetEvent event;
    int events = 0;
    while (!shut_ && events < kEventsPerTurn && enet_host_service(host_, &event, 0) > 0) {
      ++events;
      Handle(event);
    }
    if (shut_) return;
    if (events == kEventsPerTurn) ServeSoon();
    const bool idle = std::all_of(
        host_->peers, host_->peers + host_->peerCount,
        [](const ENetPeer& peer) { return peer.state == ENET_PEER_STATE_DISCONNECTED; });
    if (!idle) service_.After(kServicePause, [this] { shared_from_this()->Serve(); });
  }

  void Handle(const ENetEvent& event) {
    const std::unique_ptr<ENetPacket, void (*)(ENetPacket*)> packet(event.packet,
                                                                    enet_packet_destroy);
    if (event.type == ENET_EVENT_TYPE_DISCONNECT)
      return Drop(*event.peer, "the other end has gone");
    if (event.type == ENET_EVENT_TYPE_CONNECT && greet_) {
      const std::shared_ptr<UdpWire> wire = Add(*event.peer);
      wire->party =
          greet_({asio::ip::address_v4(ntohl(event.peer->address.host)).to_string(), wire});
      if (wire->party == nullptr) return Drop(*event.peer, "");
    }
    const auto found = wires_.find(event.peer);
    if (found == wires_.end()) return;
    const std::shared_ptr<UdpWire> wire = found->second;
    if (packet == nullptr) return wire->OnConnected();
    wire->OnMessage({reinterpret_cast<const char*>(packet->data), packet->dataLength},
                    loop_.internal_context().cadence);
  }

  Loop& loop_;
  ENetHost* const host_;
  const Greeter greet_;
  asio::posix::stream_descriptor socket_;
  Timer service_;
  std::map<ENetPeer*, std::shared_ptr<UdpWire>> wires_;
  bool serving_soon_ = false;
  bool shut_ = false;
};

void UdpWire::Write(std::string bytes, Delivery delivery) {
  if (closing_) return;
  if (!connected_) return void(early_.emplace_back(std::move(bytes), delivery));
  if (*unsent_bytes_ > limits::kMaxUnsentBytes) return Cut(Duration::zero(), "it does not read");
  const bool reliable = delivery != kMayBeLost;
  ENetPacket* const packet = enet_packet_create(
      bytes.data(), bytes.size(),
      reliable ? ENET_PACKET_FLAG_RELIABLE
               : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
  if (packet == nullptr) throw std::bad_alloc();
  const Charge charge{unsent_bytes_, sizeof(ENetOutgoingCommand) + bytes.size()};
  *charge.total += charge.bytes;
  packet->userData = new Charge(charge);
  packet->freeCallback = [](ENetPacket* freed) {
    const std::unique_ptr<Charge> paid(static_cast<Charge*>(freed->userData));
    *paid->total -= paid->bytes;
  };
  if (enet_peer_send(&peer_, reliable ? 0 : 1, packet) != 0) enet_packet_destroy(packet);
  host_.ServeSoon();
}

void UdpWire::Close() {
  if (closing_) return;
  Cut(kDisconnectGrace, "it was closed");
  if (connected_) enet_peer_disconnect_later(&peer_, 0);
  host_.ServeSoon();
}

void UdpWire::Cut(Duration after, const char* why) {
  closing_ = true;
  linger_.After(after,
                [&host = host_, &peer = peer_, why] { host.shared_from_this()->Drop(peer, why); });
}

void UdpWire::OnConnected() {
  connected_ = true;
  // Replication has a window of its own, so ENet need not drop packets to slow it.
  enet_peer_throttle_configure(&peer_, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_SCALE, 0);
  const bool closing = std::exchange(closing_, false);
  for (auto& [bytes, delivery] : std::exchange(early_, {})) Write(std::move(bytes), delivery);
  if (closing) Close();
}

struct UdpListener final : Listener {
  ~UdpListener() override { host->Shut(); }

  std::shared_ptr<Host> host;
};

ENetAddress ToEnet(const asio::ip::tcp::endpoint& endpoint) {
  return {htonl(endpoint.address().to_v4().to_uint()), endpoint.port()};
}

ENetHost* MakeHost(const ENetAddress* address, size_t peers) {
  [[maybe_unused]] static const int initialized = enet_initialize();
  return enet_host_create(address, peers, kChannels, 0, 0);
}

}  // namespace

Listening ListenUdp(Loop& loop, std::string_view address, size_t most_per_host, Greeter greet) {
  RK_ASSIGN_OR_RETURN(asio::ip::tcp::endpoint endpoint, Resolve(loop, address, /*only_v4=*/true));
  const ENetAddress wanted = ToEnet(endpoint);
  ENetHost* const host = MakeHost(&wanted, limits::kMaxUdpClients);
  if (host == nullptr) {
    return Unavailable("cannot listen on {}: {}", Printable(address),
                       std::generic_category().message(errno));
  }
  host->duplicatePeers = most_per_host;
  // ENet has one limit for both directions, so a Party must check the size of what it gets.
  host->maximumPacketSize = limits::kMaxUnsentBytes;
  host->maximumWaitingData = limits::kMaxUnsentBytes;
  endpoint.port(host->address.port);

  auto listener = std::make_unique<UdpListener>();
  listener->host = std::make_shared<Host>(loop, host, std::move(greet));
  listener->host->Await();
  listener->address = ToString(endpoint);
  listener->port = endpoint.port();
  listener->is_loopback = endpoint.address().is_loopback();
  return listener;
}

Dialled DialUdp(Loop& loop, std::string_view address, std::shared_ptr<Party> party) {
  RK_ASSIGN_OR_RETURN(const asio::ip::tcp::endpoint endpoint,
                      Resolve(loop, address, /*only_v4=*/true));
  ENetHost* const raw = MakeHost(nullptr, 1);
  if (raw == nullptr)
    return Unavailable("cannot open a socket: {}", std::generic_category().message(errno));
  const auto host = std::make_shared<Host>(loop, raw, nullptr);
  const ENetAddress server = ToEnet(endpoint);
  ENetPeer* const peer = enet_host_connect(raw, &server, kChannels, 0);
  if (peer == nullptr) throw std::bad_alloc();
  std::shared_ptr<UdpWire> wire = host->Add(*peer);
  wire->party = std::move(party);
  host->Await();
  host->ServeSoon();
  return wire;
}

}  // namespace realmkeep::net
