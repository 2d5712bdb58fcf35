#include <nlohmann/json.hpp>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "realm/console/table.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

using Relative = api::ObjectReply::Relative;

api::Place ToProto(const PlaceName& name) {
  api::Place place;
  if (!name.inside.empty()) {
    place.set_inside(name.inside);
    return place;
  }
  api::Cell& cell = *place.mutable_cell();
  cell.set_dungeon(name.dungeon);
  cell.set_x(name.at.x);
  cell.set_y(name.at.y);
  cell.set_z(name.at.z.value_or(0));
  return place;
}

template <class Request>
Request About(const Arguments& arguments) {
  Request request;
  request.set_id(arguments.id);
  return request;
}

std::string Describe(const Relative& relative) { return relative.id() + "  " + relative.label(); }

// The cell is written as a PLACE, so that it can be pasted into another command.
std::string PlaceOf(const api::Cell& cell) {
  return fmt::format("{}:{},{},{}", cell.dungeon(), cell.x(), cell.y(), cell.z());
}

void AddWhereabouts(const api::ObjectReply& object, Table& table) {
  table.Add({"at", object.has_cell() ? PlaceOf(object.cell()) : "nowhere: it is parked"});
  for (const Relative& holder : object.holders()) table.Add({"inside", Describe(holder)});
}

std::string Whereabouts(const api::ObjectReply& object) {
  Table table("<<");
  AddWhereabouts(object, table);
  return table.ToString();
}

// Fields are named as `set` takes them.
void AddFields(const nlohmann::json& properties, Table& table) {
  for (const auto& [property, fields] : properties.items()) {
    // Its rows below say more in fewer words.
    if (property == "Chains" && fields.contains("roots")) continue;
    if (fields.empty()) table.Add({property, "{}"});
    for (const auto& [field, value] : fields.items()) {
      table.Add({fmt::format("{}.{}", property, field), value.dump()});
    }
  }
}

std::string Describe(const api::ObjectReply::Timer& timer) {
  const std::string whose = timer.property() + (timer.name().empty() ? "" : " ") + timer.name();
  if (timer.stalled()) return whose + ", stalled: its handler failed";
  return fmt::format("{}, due in {} ms{}", whose, timer.due_in_ms(),
                     timer.period_ms() > 0 ? fmt::format(", every {} ms", timer.period_ms()) : "");
}

std::string Details(const api::ObjectReply& object) {
  const auto json = nlohmann::json::parse(object.json());
  Table table("<<");
  table.Add({"id", json.at("id")});
  if (const auto& prototype = json.at("prototype"); prototype.is_string()) {
    table.Add({"prototype", prototype});
  }
  if (const auto passport = json.find("passport"); passport != json.end()) {
    table.Add({"passport", fmt::format("{} in {}", passport->at("id").get<std::string>(),
                                       passport->at("realm").get<std::string>())});
  }
  AddWhereabouts(object, table);
  AddFields(json.at("properties"), table);
  for (const std::string& chain : object.chains()) table.Add({"chain", chain});
  for (const auto& timer : object.timers()) table.Add({"timer", Describe(timer)});
  for (const Relative& child : object.contents()) table.Add({"holds", Describe(child)});
  return table.ToString();
}

absl::Status AnswerWith(const Arguments& arguments, const absl::StatusOr<api::ObjectReply>& object,
                        std::string (*for_people)(const api::ObjectReply&)) {
  RK_RETURN_IF_ERROR(object.status());
  if (arguments.json) {
    Print(object->json() + '\n');
  } else {
    Print(object->json() == "null" ? "done, and the object is gone\n" : for_people(*object));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Spawn(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::SpawnRequest request;
  request.set_prototype(arguments.prototype);
  *request.mutable_place() = ToProto(arguments.place);
  request.set_count(arguments.count);
  RK_ASSIGN_OR_RETURN(const api::SpawnReply reply, client.Spawn(request));
  for (const std::string& warning : reply.warnings()) Note("realmctl: warning: " + warning);
  const std::vector<Json> ids(reply.ids().begin(), reply.ids().end());
  std::string lines;
  for (const std::string& id : reply.ids()) lines += id + '\n';
  return Answer(arguments, Json::Object({{"ids", Json::Array(ids)}}), lines);
}

absl::Status Move(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = About<api::MoveRequest>(arguments);
  *request.mutable_place() = ToProto(arguments.place);
  const absl::StatusOr<api::ObjectReply> moved = client.Move(request);
  if (moved.ok() && moved->json() != "null" && !moved->has_cell() && request.place().has_cell())
    Note("realmctl: it will come back at " + PlaceOf(request.place().cell()));
  return AnswerWith(arguments, moved, Whereabouts);
}

absl::Status ListParcels(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::ParcelsReply list, client.Parcels());
  std::vector<Json> items;
  Table table("<<<<><");
  table.Add({"PARCEL", "PROTOTYPE", "FOR", "STATE", "WAITED", ""});
  for (const api::ParcelsReply::Parcel& parcel : list.parcels()) {
    items.push_back(
        Json::Object({{"id", parcel.id()},
                      {"prototype", parcel.prototype()},
                      {"addressee", parcel.addressee()},
                      {"sender", parcel.sender().empty() ? Json(nullptr) : parcel.sender()},
                      {"returning", parcel.returning()},
                      {"state", parcel.state()},
                      {"waited_ms", parcel.waited_ms()}}));
    table.Add({parcel.id(), parcel.prototype(),
               parcel.returning() ? parcel.sender() : parcel.addressee(), parcel.state(),
               fmt::format("{} s", parcel.waited_ms() / 1000),
               parcel.returning() ? "returning" : ""});
  }
  return Answer(arguments, Json::Array(items), table.ToString());
}

absl::Status Release(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = About<api::MoveRequest>(arguments);
  const PlaceName& place = arguments.place;
  if (!place.dungeon.empty() || !place.inside.empty()) *request.mutable_place() = ToProto(place);
  RK_RETURN_IF_ERROR(client.Release(request));
  return Answer(arguments, Json::Object({{"released", arguments.id}}),
                fmt::format("released {}\n", arguments.id));
}

absl::Status Remove(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const auto reply, client.Remove(About<api::ObjectRequest>(arguments)));
  return Answer(arguments, Json::Object({{"removed", reply.objects()}}),
                fmt::format("removed {}\n", Counted(reply.objects(), "object")));
}

absl::Status Set(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = About<api::SetRequest>(arguments);
  for (const std::string& assignment : arguments.assignments) request.add_assignments(assignment);
  return AnswerWith(arguments, client.Set(request), Details);
}

absl::Status Inspect(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  return AnswerWith(arguments, client.Inspect(About<api::ObjectRequest>(arguments)), Details);
}

absl::Status Locate(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  return AnswerWith(arguments, client.Inspect(About<api::ObjectRequest>(arguments)), Whereabouts);
}

absl::Status Interact(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = About<api::InteractRequest>(arguments);
  request.set_interaction(arguments.interaction);
  request.set_target(arguments.target);
  request.set_hold_ms(arguments.hold_ms);
  RK_ASSIGN_OR_RETURN(const api::InteractReply reply, client.Interact(request));
  return Answer(arguments,
                Json::Object({{"chain", reply.chain()},
                              {"interaction", reply.interaction()},
                              {"running", reply.running()}}),
                fmt::format("{} {}, as chain {}\n", Printable(reply.interaction()),
                            reply.running() ? "is running" : "has run", reply.chain()));
}

}  // namespace realmkeep::ctl
