#include "realm/admin/server.h"

#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_posix.h>
#include <unistd.h>

#include "proto/admin.grpc.pb.h"
#include "proto/debug.grpc.pb.h"
#include "proto/link_admin.grpc.pb.h"
#include "proto/moderation.grpc.pb.h"
#include "realm/admin/acceptor.h"
#include "realm/admin/calls.h"
#include "realm/admin/debug_verbs.h"
#include "realm/admin/endpoint.h"
#include "realm/admin/link_verbs.h"
#include "realm/admin/moderation_verbs.h"
#include "realm/admin/verbs.h"
#include "realm/admin/wording.h"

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

// Puts each call that would change the realm on record.
class Auditor {
 public:
  explicit Auditor(std::shared_ptr<players::Logbook> logbook) : logbook_(std::move(logbook)) {}

  // The entry is written first, so that no crash leaves a change without one. If that fails the
  // call goes on, as it may be the remedy, and the logbook says so in the log.
  grpc::Status Run(const grpc::ServerContext& context, const std::string& command,
                   absl::FunctionRef<absl::Status()> call) const {
    if (command.empty()) return ToGrpc(call());
    api::Deed deed;
    const auto user = context.client_metadata().find(kUserHeader);
    if (user != context.client_metadata().end())
      deed.set_who(user->second.data(), user->second.size());
    deed.set_role("operator");
    deed.set_command(command);
    logbook_->Add(deed);
    logbook_->Flush().IgnoreError();
    grpc::Status status = ToGrpc(call());
    if (!status.ok()) {
      deed.set_refusal(status.error_message());
      logbook_->Add(deed);
    }
    return status;
  }

 private:
  const std::shared_ptr<players::Logbook> logbook_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define RK_VERB(Verb, Request, Reply)                                                     \
  grpc::Status Verb(grpc::ServerContext*, const api::Request* request, api::Reply* reply) \
      override {                                                                          \
    CatchUp(realm_);                                                                      \
    return ToGrpc(verbs::Verb(realm_, *request, *reply));                                 \
  }
#define RK_CHANGE(Verb, word, Request, Reply)                                                     \
  grpc::Status Verb(grpc::ServerContext* context, const api::Request* request, api::Reply* reply) \
      override {                                                                                  \
    CatchUp(realm_);                                                                              \
    return auditor_.Run(*context, verbs::Wording(word, *request),                                 \
                        [&] { return verbs::Verb(realm_, *request, *reply); });                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

class ModerationService final : public api::Moderation::Service {
 public:
  ModerationService(RealmCore& realm, const Auditor& auditor) : realm_(realm), auditor_(auditor) {}

 private:
  RK_CHANGE(Mute, "mute", SanctionRequest, SanctionReply)
  RK_CHANGE(Ban, "ban", SanctionRequest, SanctionReply)
  RK_CHANGE(Ignore, "ignore", IgnoreRequest, IgnoreReply)
  RK_CHANGE(FileReport, "report", Report, Report)
  RK_CHANGE(CloseReport, "close-report", Report, Report)

  RK_VERB(Sanctions, Nothing, SanctionsReply)
  RK_VERB(FlushLogbook, Nothing, Nothing)

  RealmCore& realm_;
  const Auditor& auditor_;
};

class DebuggingService final : public api::Debugging::Service {
 public:
  DebuggingService(RealmCore& realm, const Auditor& auditor) : realm_(realm), auditor_(auditor) {}

 private:
  RK_VERB(Errors, Nothing, ErrorsReply)
  RK_CHANGE(Eval, "eval", EvalRequest, EvalReply)
  RK_VERB(Profile, ProfileRequest, ProfileReply)
  RK_VERB(Record, RecordRequest, RecordReply)

  RealmCore& realm_;
  const Auditor& auditor_;
};

class LinkingService final : public api::Linking::Service {
 public:
  LinkingService(RealmCore& realm, const Auditor& auditor, const std::filesystem::path& world)
      : realm_(realm), auditor_(auditor), world_(world) {}

 private:
  grpc::Status Identity(grpc::ServerContext* /*context*/, const api::Nothing* /*request*/,
                        api::IdentityReply* reply) override {
    return ToGrpc(verbs::Identity(realm_, world_, *reply));
  }

  RK_VERB(Links, Nothing, LinksReply)
  RK_CHANGE(ChangeLink, "link", LinkRequest, LinkReply)
  RK_CHANGE(SendHome, "send-home", SendHomeRequest, Nothing)

  RealmCore& realm_;
  const Auditor& auditor_;
  const std::filesystem::path& world_;
};

class GrpcServer final : public AdminServer, private api::Admin::Service {
 public:
  GrpcServer(RealmCore& realm, Options options, AdminAddress address, Auditor auditor)
      : realm_(realm),
        options_(std::move(options)),
        address_(std::move(address)),
        auditor_(std::move(auditor)) {}

  ~GrpcServer() override {
    acceptor_.reset();
    if (server_ != nullptr) {
      server_->Shutdown(std::chrono::system_clock::now() + Milliseconds(1000));
    }
  }

  absl::Status Listen() {
    server_ = grpc::ServerBuilder()
                  .RegisterService(this)
                  .RegisterService(&moderation_)
                  .RegisterService(&linking_)
                  .RegisterService(&debugging_)
                  .BuildAndStart();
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
    CatchUp(realm_);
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

  grpc::Status Shutdown(grpc::ServerContext* context, const api::Nothing* /*request*/,
                        api::Nothing* /*reply*/) override {
    return auditor_.Run(*context, "shutdown", [this] { return SaveAndEnd(); });
  }

  absl::Status SaveAndEnd() {
    const absl::Status saved =
        AwaitChange(realm_, [&](Realm::Done done) { realm_.Save(std::move(done)); });
    if (absl::IsUnavailable(saved) || !realm_.node.journal.Failure().ok()) {
      const std::vector<std::string> problems = realm_.Problems();
      return Refused("the daemon stays up, as it cannot save: {}; SIGTERM ends it anyway",
                     problems.empty() ? MessageOf(saved) : problems.front());
    }
    options_.on_shutdown();
    if (realm_.state.cluster != nullptr) {
      options_.await_leaving();
      return absl::OkStatus();
    }
    return Await([&](Realm::Done done) { realm_.Shutdown(std::move(done)); });
  }

  grpc::Status FlushTrace(grpc::ServerContext* /*context*/, const api::Nothing* /*request*/,
                          api::Nothing* /*reply*/) override {
    return ToGrpc(options_.flush_traces());
  }

  RK_VERB(List, Nothing, ListReply)
  RK_VERB(Inspect, ObjectRequest, ObjectReply)
  RK_VERB(Map, MapRequest, MapReply)
  RK_VERB(Parcels, Nothing, ParcelsReply)
  RK_VERB(Accounts, Nothing, AccountsReply)
  RK_VERB(Save, Nothing, Nothing)
  RK_VERB(Nodes, Nothing, NodesReply)
  RK_CHANGE(Migrate, "migrate", MigrateRequest, DungeonReply)
  RK_CHANGE(Drain, "drain", NodeRequest, Nothing)

  RK_CHANGE(Create, "create", CreateRequest, DungeonReply)
  RK_CHANGE(Start, "start", DungeonRequest, DungeonReply)
  RK_CHANGE(Stop, "stop", DungeonRequest, DungeonReply)
  RK_CHANGE(Delete, "delete", DeleteRequest, Nothing)
  RK_CHANGE(Reload, "reload", Nothing, ReloadReply)
  RK_CHANGE(Rebuild, "rebuild", RebuildRequest, RebuildReply)
  RK_CHANGE(Spawn, "spawn", SpawnRequest, SpawnReply)
  RK_CHANGE(Move, "move", MoveRequest, ObjectReply)
  RK_CHANGE(Remove, "remove", ObjectRequest, RemoveReply)
  RK_CHANGE(Set, "set", SetRequest, ObjectReply)
  RK_CHANGE(Interact, "interact", InteractRequest, InteractReply)
  RK_CHANGE(Resume, "resume", DungeonRequest, ResumeReply)
  RK_CHANGE(Release, "release", MoveRequest, Nothing)
  RK_CHANGE(EditAccount, "account", AccountRequest, AccountReply)

  RealmCore& realm_;
  const Options options_;
  const AdminAddress address_;
  const Auditor auditor_;
  ModerationService moderation_{realm_, auditor_};
  LinkingService linking_{realm_, auditor_, options_.world};
  DebuggingService debugging_{realm_, auditor_};
  const Time started_ = realm_.node.clock->Now();
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<Acceptor> acceptor_;
};

#undef RK_CHANGE
#undef RK_VERB

}  // namespace

absl::StatusOr<std::unique_ptr<AdminServer>> AdminServer::Start(RealmCore& realm, Options options) {
  RK_ASSIGN_OR_RETURN(AdminAddress address, AdminAddress::Of(options.world));
  RK_ASSIGN_OR_RETURN(auto logbook, verbs::LogbookOf(realm));
  auto server = std::make_unique<GrpcServer>(realm, std::move(options), std::move(address),
                                             Auditor(std::move(logbook)));
  RK_RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace realmkeep
