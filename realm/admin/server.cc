#include "realm/admin/server.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>
#include <unistd.h>

#include "proto/admin.grpc.pb.h"
#include "realm/admin/acceptor.h"
#include "realm/admin/calls.h"
#include "realm/admin/endpoint.h"
#include "realm/admin/verbs.h"

namespace realmkeep {
namespace {

namespace api = proto::admin;

// A failure travels in a header, and those are limited.
grpc::Status ToGrpc(const absl::Status& status) {
  constexpr size_t kMostMessageBytes = 2000;
  std::string message(MessageOf(status).substr(0, kMostMessageBytes));
  if (message.size() == kMostMessageBytes) message += "...";
  // gRPC's own UNAVAILABLE is kept to mean that no daemon answers.
  return {absl::IsUnavailable(status) ? grpc::RESOURCE_EXHAUSTED
                                      : static_cast<grpc::StatusCode>(status.code()),
          message};
}

class GrpcServer final : public AdminServer, private api::Admin::Service {
 public:
  GrpcServer(RealmCore& realm, Options options, AdminAddress address)
      : realm_(realm), options_(std::move(options)), address_(std::move(address)) {}

  ~GrpcServer() override {
    acceptor_.reset();
    if (server_ != nullptr) {
      server_->Shutdown(std::chrono::system_clock::now() + Milliseconds(1000));
    }
  }

  absl::Status Listen() {
    server_ = grpc::ServerBuilder().RegisterService(this).BuildAndStart();
    if (server_ == nullptr) return Unavailable("cannot start the admin API");
    auto acceptor = Acceptor::Start(address_.path(), [this](int connection) {
      grpc::AddInsecureChannelFromFd(server_.get(), connection);
    });
    RK_RETURN_IF_ERROR(Within("cannot listen on " + (options_.world / "state/admin.sock").string(),
                              acceptor.status()));
    acceptor_ = *std::move(acceptor);
    return absl::OkStatus();
  }

 private:
  grpc::Status Status(grpc::ServerContext* /*context*/, const api::Nothing* request,
                      api::StatusReply* reply) override {
    reply->set_name(options_.name);
    reply->set_version(options_.version);
    reply->set_threading(options_.threading);
    reply->set_http(options_.http);
    reply->set_telnet(options_.telnet);
    reply->set_udp(options_.udp);
    reply->set_metrics(options_.metrics);
    reply->set_telnet_tls(options_.telnet_tls);
    reply->mutable_bridge()->set_address(options_.bridge);
    reply->set_pid(getpid());
    reply->set_uptime_ms(
        std::chrono::duration_cast<Milliseconds>(realm_.node.clock->Now() - started_).count());
    return ToGrpc(verbs::Status(realm_, *request, *reply));
  }

  grpc::Status Shutdown(grpc::ServerContext* /*context*/, const api::Nothing* /*request*/,
                        api::Nothing* /*reply*/) override {
    const absl::Status saved =
        AwaitChange(realm_, [&](Realm::Done done) { realm_.Save(std::move(done)); });
    if (absl::IsUnavailable(saved) || !realm_.node.journal.Failure().ok()) {
      const std::vector<std::string> problems = realm_.Problems();
      return ToGrpc(Refused("the daemon stays up, as it cannot save: {}; SIGTERM ends it anyway",
                            problems.empty() ? MessageOf(saved) : problems.front()));
    }
    options_.on_shutdown();
    return ToGrpc(Await([&](Realm::Done done) { realm_.Shutdown(std::move(done)); }));
  }

  grpc::Status FlushTrace(grpc::ServerContext* /*context*/, const api::Nothing* /*request*/,
                          api::Nothing* /*reply*/) override {
    return ToGrpc(options_.flush_traces());
  }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define RK_VERB(Verb, Request, Reply)                                                     \
  grpc::Status Verb(grpc::ServerContext*, const api::Request* request, api::Reply* reply) \
      override {                                                                          \
    return ToGrpc(verbs::Verb(realm_, *request, *reply));                                 \
  }
  // NOLINTEND(bugprone-macro-parentheses)
  RK_VERB(List, Nothing, ListReply)
  RK_VERB(Create, CreateRequest, DungeonReply)
  RK_VERB(Start, DungeonRequest, DungeonReply)
  RK_VERB(Stop, DungeonRequest, DungeonReply)
  RK_VERB(Delete, DeleteRequest, Nothing)
  RK_VERB(Reload, Nothing, ReloadReply)
  RK_VERB(Rebuild, RebuildRequest, RebuildReply)
  RK_VERB(Spawn, SpawnRequest, SpawnReply)
  RK_VERB(Move, MoveRequest, ObjectReply)
  RK_VERB(Remove, ObjectRequest, RemoveReply)
  RK_VERB(Set, SetRequest, ObjectReply)
  RK_VERB(Inspect, ObjectRequest, ObjectReply)
  RK_VERB(Interact, InteractRequest, InteractReply)
  RK_VERB(Map, MapRequest, MapReply)
  RK_VERB(Resume, DungeonRequest, ResumeReply)
  RK_VERB(Parcels, Nothing, ParcelsReply)
  RK_VERB(Release, MoveRequest, Nothing)
  RK_VERB(Accounts, Nothing, AccountsReply)
  RK_VERB(EditAccount, AccountRequest, AccountReply)
  RK_VERB(Save, Nothing, Nothing)
#undef RK_VERB

  RealmCore& realm_;
  const Options options_;
  const AdminAddress address_;
  const Time started_ = realm_.node.clock->Now();
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Acceptor> acceptor_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<AdminServer>> AdminServer::Start(RealmCore& realm, Options options) {
  RK_ASSIGN_OR_RETURN(AdminAddress address, AdminAddress::Of(options.world));
  auto server = std::make_unique<GrpcServer>(realm, std::move(options), std::move(address));
  RK_RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace realmkeep
