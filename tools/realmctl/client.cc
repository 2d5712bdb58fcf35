#include "tools/realmctl/client.h"

#include <grpcpp/create_channel_posix.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/limits.h"
#include "base/status.h"
#include "proto/admin.grpc.pb.h"
#include "proto/debug.grpc.pb.h"
#include "proto/link_admin.grpc.pb.h"
#include "proto/moderation.grpc.pb.h"
#include "realm/admin/endpoint.h"
#include "realm/admin/server.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/progress.h"

namespace realmkeep::ctl {
namespace {

using Stub = api::Admin::Stub;
using DebuggingStub = api::Debugging::Stub;
using LinkingStub = api::Linking::Stub;
using ModerationStub = api::Moderation::Stub;
using Seconds = std::chrono::seconds;

template <class Service, class Request, class Reply>
using Method = grpc::Status (Service::*)(grpc::ClientContext*, const Request&, Reply*);

// The daemon gives up on each step by itself, and says why; these are for one that is frozen.
constexpr Seconds kGlancePatience{10};
constexpr Seconds kLookPatience{2 * limits::kAdminPatienceSeconds};
constexpr Seconds kChangePatience{6 * limits::kAdminPatienceSeconds};
// It goes on for as long as dungeons keep leaving, and there may be thousands.
constexpr Seconds kDrainPatience{3600};

absl::Status NobodyAnswers(const std::filesystem::path& world) {
  if (WorldLock::IsHeld(world)) {
    return Unavailable("the daemon of {} is still booting, or shutting down; try again shortly",
                       world.string());
  }
  return Unavailable("no daemon is running {}; start one with `realmd {}`",
                     world == "." ? "this world" : world.string(), ShellWord(world));
}

// Connecting here, and not in gRPC, gives the reason for a failure at once, and leaves no way for a
// proxy in the environment to come between.
absl::StatusOr<int> Dial(const std::filesystem::path& world) {
  const absl::StatusOr<AdminAddress> admin = AdminAddress::Of(world);
  if (absl::IsNotFound(admin.status())) return NobodyAnswers(world);
  RK_RETURN_IF_ERROR(admin.status());
  sockaddr_un address{.sun_family = AF_UNIX};
  admin->path().copy(address.sun_path, sizeof address.sun_path - 1);
  const int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (line >= 0 && connect(line, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) {
    return line;
  }
  const int error = errno;
  if (line >= 0) close(line);
  if (error == ENOENT || error == ECONNREFUSED) return NobodyAnswers(world);
  return Unavailable("cannot reach {}: {}", (world / "state/admin.sock").string(),
                     std::generic_category().message(error));
}

}  // namespace

std::string UserName() {
  if (const char* const name = std::getenv("SUDO_USER"); name != nullptr && *name != '\0')
    return name;
  const passwd* const user = getpwuid(getuid());
  return user != nullptr ? user->pw_name : fmt::format("uid {}", getuid());
}

class Client::Line {
 public:
  explicit Line(int socket) {
    grpc::ChannelArguments settings;
    // A million ids are past the default, and the daemon's own limits bound every reply.
    settings.SetMaxReceiveMessageSize(-1);
    channel_ = grpc::CreateCustomInsecureChannelFromFd("realmd", socket, settings);
  }

  template <class Service, class Request, class Reply>
  absl::StatusOr<Reply> Look(Method<Service, Request, Reply> method, const Request& request,
                             Seconds patience) {
    return Call(method, request, patience, "");
  }

  template <class Service, class Request, class Reply>
  absl::StatusOr<Reply> Change(Method<Service, Request, Reply> method, const Request& request,
                               std::string_view doing, Seconds patience = kChangePatience) {
    const Progress progress(doing);
    return Call(method, request, patience, "; the change may or may not have been made");
  }

 private:
  template <class Service, class Request, class Reply>
  absl::StatusOr<Reply> Call(Method<Service, Request, Reply> method, const Request& request,
                             Seconds patience, std::string_view doubt) {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + patience);
    context.AddMetadata(kUserHeader, user_);
    Service stub(channel_);
    Reply reply;
    RK_RETURN_IF_ERROR(Explain((stub.*method)(&context, request, &reply), patience, doubt));
    return reply;
  }

  static absl::Status Explain(const grpc::Status& status, Seconds patience,
                              std::string_view doubt) {
    switch (status.error_code()) {
      case grpc::UNAVAILABLE:
      case grpc::CANCELLED:
        return Unavailable("the daemon has gone away{}", doubt);
      case grpc::DEADLINE_EXCEEDED:
        return Unavailable("the daemon has not answered in {} s{}", patience.count(), doubt);
      default:
        return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
    }
  }

  std::shared_ptr<grpc::Channel> channel_;
  const std::string user_ = UserName();
};

absl::StatusOr<Client> Client::Connect(const std::filesystem::path& world) {
  RK_RETURN_IF_ERROR(CheckIsWorld(world));
  RK_ASSIGN_OR_RETURN(const int socket, Dial(world));
  return Client(std::make_shared<Line>(socket));
}

absl::StatusOr<api::StatusReply> Client::Status() const {
  return line_->Look(&Stub::Status, api::Nothing(), kGlancePatience);
}

absl::StatusOr<api::ListReply> Client::List() const {
  return line_->Look(&Stub::List, api::Nothing(), kGlancePatience);
}

absl::StatusOr<api::MapReply> Client::Map(const api::MapRequest& request) const {
  return line_->Look(&Stub::Map, request, kLookPatience);
}

absl::StatusOr<api::ObjectReply> Client::Inspect(const api::ObjectRequest& request) const {
  return line_->Look(&Stub::Inspect, request, kLookPatience);
}

absl::StatusOr<api::DungeonReply> Client::Create(const api::CreateRequest& request) const {
  return line_->Change(&Stub::Create, request, "building " + request.name());
}

absl::StatusOr<api::DungeonReply> Client::Start(const api::DungeonRequest& request) const {
  return line_->Change(&Stub::Start, request, "loading " + request.name());
}

absl::StatusOr<api::DungeonReply> Client::Stop(const api::DungeonRequest& request) const {
  return line_->Change(&Stub::Stop, request, "stopping " + request.name());
}

absl::Status Client::Delete(const api::DeleteRequest& request) const {
  return line_->Change(&Stub::Delete, request, "deleting " + request.name()).status();
}

absl::StatusOr<api::ReloadReply> Client::Reload() const {
  return line_->Change(&Stub::Reload, api::Nothing(), "reloading");
}

absl::StatusOr<api::RebuildReply> Client::Rebuild(const api::RebuildRequest& request) const {
  if (request.dry_run()) return line_->Look(&Stub::Rebuild, request, kLookPatience);
  return line_->Change(&Stub::Rebuild, request, "rebuilding " + request.name());
}

absl::StatusOr<api::SpawnReply> Client::Spawn(const api::SpawnRequest& request) const {
  return line_->Change(&Stub::Spawn, request, "spawning");
}

absl::StatusOr<api::ObjectReply> Client::Move(const api::MoveRequest& request) const {
  return line_->Change(&Stub::Move, request, "moving");
}

absl::StatusOr<api::RemoveReply> Client::Remove(const api::ObjectRequest& request) const {
  return line_->Change(&Stub::Remove, request, "removing");
}

absl::StatusOr<api::ObjectReply> Client::Set(const api::SetRequest& request) const {
  return line_->Change(&Stub::Set, request, "setting");
}

absl::StatusOr<api::ParcelsReply> Client::Parcels() const {
  return line_->Look(&Stub::Parcels, api::Nothing(), kLookPatience);
}

absl::Status Client::Release(const api::MoveRequest& request) const {
  return line_->Change(&Stub::Release, request, "releasing").status();
}

absl::StatusOr<api::AccountsReply> Client::Accounts() const {
  return line_->Look(&Stub::Accounts, api::Nothing(), kLookPatience);
}

absl::StatusOr<api::AccountReply> Client::EditAccount(const api::AccountRequest& request) const {
  return line_->Change(&Stub::EditAccount, request, "saving");
}

absl::StatusOr<api::InteractReply> Client::Interact(const api::InteractRequest& request) const {
  return line_->Change(&Stub::Interact, request, "starting");
}

absl::StatusOr<api::ResumeReply> Client::Resume(const api::DungeonRequest& request) const {
  return line_->Change(&Stub::Resume, request, "resuming");
}

absl::Status Client::FlushTrace() const {
  return line_->Look(&Stub::FlushTrace, api::Nothing(), kLookPatience).status();
}

absl::Status Client::Save() const {
  return line_->Change(&Stub::Save, api::Nothing(), "saving").status();
}

absl::Status Client::Shutdown() const {
  return line_->Change(&Stub::Shutdown, api::Nothing(), "saving").status();
}

absl::StatusOr<api::ErrorsReply> Client::Errors() const {
  return line_->Look(&DebuggingStub::Errors, api::Nothing(), kLookPatience);
}

absl::StatusOr<api::EvalReply> Client::Eval(const api::EvalRequest& request) const {
  if (!request.commit()) return line_->Look(&DebuggingStub::Eval, request, kLookPatience);
  return line_->Change(&DebuggingStub::Eval, request, "saving");
}

absl::StatusOr<api::ProfileReply> Client::Profile(const api::ProfileRequest& request) const {
  return line_->Look(&DebuggingStub::Profile, request,
                     kLookPatience + Seconds(request.ms() / 1000));
}

absl::StatusOr<api::RecordReply> Client::Record(const api::RecordRequest& request) const {
  return line_->Look(&DebuggingStub::Record, request, kLookPatience + Seconds(request.ms() / 1000));
}

absl::StatusOr<bool> Client::HasNodes() const {
  RK_ASSIGN_OR_RETURN(const api::StatusReply status, Status());
  return !status.node().empty();
}

absl::StatusOr<api::NodesReply> Client::Nodes() const {
  return line_->Look(&Stub::Nodes, api::Nothing(), kGlancePatience);
}

absl::StatusOr<api::DungeonReply> Client::Migrate(const api::MigrateRequest& request) const {
  return line_->Change(&Stub::Migrate, request, "migrating " + request.name());
}

absl::Status Client::Drain(const api::NodeRequest& request) const {
  return line_->Change(&Stub::Drain, request, "draining " + request.node(), kDrainPatience)
      .status();
}

absl::StatusOr<api::SanctionReply> Client::Mute(const api::SanctionRequest& request) const {
  return line_->Change(&ModerationStub::Mute, request, "saving");
}

absl::StatusOr<api::SanctionReply> Client::Ban(const api::SanctionRequest& request) const {
  return line_->Change(&ModerationStub::Ban, request, "saving");
}

absl::StatusOr<api::IgnoreReply> Client::Ignore(const api::IgnoreRequest& request) const {
  return line_->Change(&ModerationStub::Ignore, request, "saving");
}

absl::StatusOr<api::Report> Client::FileReport(const api::Report& request) const {
  return line_->Change(&ModerationStub::FileReport, request, "saving");
}

absl::StatusOr<api::Report> Client::CloseReport(const api::Report& request) const {
  return line_->Change(&ModerationStub::CloseReport, request, "saving");
}

absl::StatusOr<api::SanctionsReply> Client::Sanctions() const {
  return line_->Look(&ModerationStub::Sanctions, api::Nothing(), kLookPatience);
}

absl::Status Client::FlushLogbook() const {
  return line_->Look(&ModerationStub::FlushLogbook, api::Nothing(), kLookPatience).status();
}

absl::StatusOr<api::IdentityReply> Client::Identity() const {
  return line_->Change(&LinkingStub::Identity, api::Nothing(), "saving");
}

absl::StatusOr<api::LinksReply> Client::Links() const {
  return line_->Look(&LinkingStub::Links, api::Nothing(), kLookPatience);
}

absl::StatusOr<api::LinkReply> Client::ChangeLink(const api::LinkRequest& request) const {
  return line_->Change(&LinkingStub::ChangeLink, request, "saving");
}

absl::Status Client::SendHome(const api::SendHomeRequest& request) const {
  return line_->Change(&LinkingStub::SendHome, request, "asking").status();
}

}  // namespace realmkeep::ctl
