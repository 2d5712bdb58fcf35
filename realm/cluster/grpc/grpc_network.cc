#include "realm/cluster/grpc/grpc_network.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/status.h"
#include "realm/cluster/grpc/answerer.h"
#include "realm/cluster/grpc/call.h"
#include "realm/cluster/grpc/completions.h"
#include "realm/cluster/grpc/credentials.h"
#include "realm/cluster/grpc/dialer.h"
#include "realm/cluster/grpc/framing.h"
#include "realm/cluster/grpc/node_socket.h"

namespace realmkeep::cluster {
namespace {

using grpc::experimental::ExternalConnectionAcceptor;

bool IsSameNode(const proto::NodeRecord& a, const proto::NodeRecord& b) {
  return a.boot() == b.boot() && a.address() == b.address() && a.certificate() == b.certificate();
}

class GrpcNetwork final : public Network {
 public:
  GrpcNetwork(NodeIdentity identity, std::unique_ptr<NodeSocket> socket)
      : identity_(std::move(identity)), socket_(std::move(socket)) {}

  ~GrpcNetwork() override { Close(); }

  absl::Status Serve() {
    grpc::ServerBuilder builder;
    for (const auto& [name, value] : kConnectionArguments) builder.AddChannelArgument(name, value);
    builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kPatienceMs);
    // These are for a node that was dropped while it had a connection.
    builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS, 1);
    builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kPatienceMs);
    const auto is_known = [weak = std::weak_ptr(answerer_)](std::string_view certificate) {
      const auto answerer = weak.lock();
      return answerer != nullptr && answerer->Knows(certificate);
    };
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        CalleeCredentials(identity_, is_known));
    builder.RegisterAsyncGenericService(answerer_->service());
    completions_ = std::make_unique<Completions>(builder.AddCompletionQueue());
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) return Unavailable("cannot start gRPC for the other nodes");
    RK_RETURN_IF_ERROR(completions_->Start());
    answerer_->Start(*completions_);
    return socket_->Accept([this](int connection) {
      ExternalConnectionAcceptor::NewConnectionParameters parameters{.fd = connection};
      acceptor_->HandleNewConnection(&parameters);
    });
  }

  void Open(uint32_t self, Receiver receiver) override {
    const std::lock_guard lock(mutex_);
    if (is_closed_) return;
    self_ = self;
    answerer_->Open(self, std::move(receiver));
    FollowPeers();
  }

  // It waits for the network's thread, so the receiver must not call it.
  void Close() override {
    {
      const std::lock_guard lock(mutex_);
      if (is_closed_) return;
      peers_.clear();
      FollowPeers();
      is_closed_ = true;
    }
    socket_.reset();
    if (server_ != nullptr) server_->Shutdown(gpr_inf_past(GPR_CLOCK_MONOTONIC));
    if (completions_ != nullptr) completions_->Finish();
    acceptor_.reset();
    server_.reset();
    completions_.reset();
    answerer_.reset();
  }

  void Meet(std::span<const proto::NodeRecord> peers) override {
    const std::lock_guard lock(mutex_);
    peers_.assign(peers.begin(), peers.end());
    FollowPeers();
  }

  void Send(uint32_t to, std::string frame) override {
    if (frame.size() > kMaxFrameBytes) {
      Log(Severity::kError, "a message of {} bytes is too large for another node", frame.size());
    } else if (const std::shared_ptr<Dialer> dialer = DialerOf(to)) {
      dialer->Send(std::move(frame));
    }
  }

 private:
  std::shared_ptr<Dialer> DialerOf(uint32_t boot) {
    const std::lock_guard lock(mutex_);
    const auto found = dialers_.find(boot);
    return found == dialers_.end() ? nullptr : found->second;
  }

  // Under the mutex.
  void FollowPeers() {
    if (!self_ || is_closed_) return;
    std::erase_if(dialers_, [this](const auto& entry) {
      const bool is_wanted = std::ranges::any_of(
          peers_, [&](const auto& peer) { return IsSameNode(peer, entry.second->peer()); });
      if (!is_wanted) entry.second->Stop();
      return !is_wanted;
    });
    std::map<uint32_t, std::string> certificates;
    for (const proto::NodeRecord& peer : peers_) {
      if (peer.boot() == *self_) continue;
      certificates[peer.boot()] = peer.certificate();
      std::shared_ptr<Dialer>& dialer = dialers_[peer.boot()];
      if (dialer != nullptr) continue;
      dialer = std::make_shared<Dialer>(*completions_, identity_, *self_, peer);
      dialer->Start();
    }
    answerer_->Admit(std::move(certificates));
  }

  const NodeIdentity identity_;
  std::unique_ptr<NodeSocket> socket_;
  std::shared_ptr<Answerer> answerer_ = std::make_shared<Answerer>();
  std::unique_ptr<Completions> completions_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<ExternalConnectionAcceptor> acceptor_;

  std::mutex mutex_;
  std::optional<uint32_t> self_;
  bool is_closed_ = false;
  std::vector<proto::NodeRecord> peers_;
  std::map<uint32_t, std::shared_ptr<Dialer>> dialers_;
};

}  // namespace

absl::StatusOr<NodeListener> ListenForNodes(const std::string& listen,
                                            const std::string& advertise) {
  // Debian's Abseil would check each of gRPC's locks against one graph, under one lock.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  RK_ASSIGN_OR_RETURN(std::unique_ptr<NodeSocket> socket, NodeSocket::Listen(listen, advertise));
  RK_ASSIGN_OR_RETURN(NodeIdentity identity, MakeNodeIdentity());
  NodeListener listener{.address = socket->address(), .certificate = identity.certificate};
  auto network = std::make_shared<GrpcNetwork>(std::move(identity), std::move(socket));
  RK_RETURN_IF_ERROR(network->Serve());
  listener.network = std::move(network);
  return listener;
}

}  // namespace realmkeep::cluster
