#include "base/position.h"
#include "base/status.h"
#include "realm/console/map_view.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

absl::StatusOr<api::MapRequest> RequestFor(const Arguments& arguments) {
  const Coordinates at = arguments.at.value_or(Coordinates());
  const std::optional<int64_t> z = arguments.z ? arguments.z : at.z;
  RK_ASSIGN_OR_RETURN(const Position corner, Position::Checked(at.x, at.y, z.value_or(0)));
  api::MapRequest request;
  request.set_dungeon(*arguments.dungeon);
  request.set_width(limits::kMaxMapViewSideCells);
  request.set_height(limits::kMaxMapViewSideCells);
  if (z) request.set_z(corner.z);
  if (arguments.at) {
    request.set_x(corner.x);
    request.set_y(corner.y);
  }
  return request;
}

}  // namespace

absl::Status Map(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::MapRequest request, RequestFor(arguments));
  return console::ShowMap({[&](const api::MapRequest& part) { return client.Map(part); }}, request,
                          {arguments.watch, arguments.json, arguments.color});
}

}  // namespace realmkeep::ctl
