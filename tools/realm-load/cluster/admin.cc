#include "tools/realm-load/cluster/admin.h"

#include <fcntl.h>
#include <grpc/grpc.h>
#include <grpcpp/create_channel_posix.h>

#include <mutex>

#include "base/limits.h"
#include "base/status.h"
#include "proto/admin.grpc.pb.h"
#include "proto/link_admin.grpc.pb.h"
#include "realm/admin/endpoint.h"
#include "tools/realm-load/cluster/loopback.h"

namespace realmkeep::load {
namespace {

namespace api = proto::admin;
using Stub = api::Admin::Stub;

// Each call has a connection of its own, since the daemon may be another by now.
template <class Service, class Request, class Reply>
absl::StatusOr<Reply> CallDaemon(const std::filesystem::path& world,
                                 grpc::Status (Service::*method)(grpc::ClientContext*,
                                                                 const Request&, Reply*),
                                 const Request& request) {
  // Or gRPC would start and stop its threads each time.
  static std::once_flag once;
  std::call_once(once, grpc_init);

  RK_ASSIGN_OR_RETURN(const AdminAddress address, AdminAddress::Of(world));
  Socket line = Socket::Dial(std::filesystem::path(address.path()));
  if (!line) return Unavailable("node {} does not answer", world.filename().string());
  fcntl(line.descriptor(), F_SETFL, O_NONBLOCK);
  Service stub(grpc::CreateInsecureChannelFromFd("realmd", line.Release()));
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() +
                       std::chrono::seconds(2 * limits::kAdminPatienceSeconds));
  Reply reply;
  if (const grpc::Status status = (stub.*method)(&context, request, &reply); !status.ok())
    return Unavailable("node {} says: {}", world.filename().string(), status.error_message());
  return reply;
}

}  // namespace

absl::StatusOr<api::ListReply> AdminLine::List() const {
  return CallDaemon(world_, &Stub::List, api::Nothing());
}

absl::StatusOr<api::NodesReply> AdminLine::Nodes() const {
  return CallDaemon(world_, &Stub::Nodes, api::Nothing());
}

absl::StatusOr<api::LinksReply> AdminLine::Links() const {
  return CallDaemon(world_, &api::Linking::Stub::Links, api::Nothing());
}

absl::Status AdminLine::Migrate(const std::string& dungeon, const std::string& node) const {
  api::MigrateRequest request;
  request.set_name(dungeon);
  request.set_node(node);
  return CallDaemon(world_, &Stub::Migrate, request).status();
}

absl::Status AdminLine::Save() const {
  return CallDaemon(world_, &Stub::Save, api::Nothing()).status();
}

absl::Status AdminLine::Touch(const std::string& dungeon) const {
  api::MapRequest request;
  request.set_dungeon(dungeon);
  request.set_width(1);
  request.set_height(1);
  return CallDaemon(world_, &Stub::Map, request).status();
}

absl::StatusOr<std::string> AdminLine::Spawn(const std::string& prototype,
                                             const std::string& dungeon) const {
  api::SpawnRequest request;
  request.set_prototype(prototype);
  request.mutable_place()->mutable_cell()->set_dungeon(dungeon);
  request.set_count(1);
  RK_ASSIGN_OR_RETURN(const api::SpawnReply reply, CallDaemon(world_, &Stub::Spawn, request));
  if (reply.ids().empty()) return Refused("no {} was spawned", prototype);
  return reply.ids(0);
}

}  // namespace realmkeep::load
