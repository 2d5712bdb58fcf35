#include <algorithm>

#include "dungeon/schema/services.h"
#include "proto/commit.pb.h"
#include "realm/admin/calls.h"
#include "realm/admin/verbs.h"
#include "realm/control/cluster.h"

namespace realmkeep::verbs {
namespace {

void Describe(const RealmCore& realm, const Roster::Entry& dungeon, api::DungeonReply& reply) {
  if (realm.cluster != nullptr && dungeon.port != nullptr)
    reply.set_node(realm.cluster->NodeOf(dungeon.id));
  const Gauges& gauges = *dungeon.gauges;
  reply.set_name(dungeon.name);
  reply.set_running(dungeon.port != nullptr);
  reply.set_is_private(dungeon.record->is_private());
  if (dungeon.record->has_service())
    reply.set_service(ServiceId(dungeon.record->service()).ToString());
  reply.set_objects(gauges.objects);
  reply.set_mailbox_tasks(dungeon.port != nullptr ? dungeon.port->mailbox_size() : 0);
  reply.set_outbox_envelopes(gauges.outbox_envelopes);
  reply.set_busy_us(gauges.busy_us);
  reply.set_tasks(gauges.tasks);
  reply.set_timers(gauges.timers);
  reply.set_timer_lateness_us(gauges.timer_lateness_us);
  reply.set_moves(gauges.moves);
  reply.set_arrivals(gauges.arrivals);
  reply.set_departures(gauges.departures);
}

absl::Status Describe(RealmCore& realm, const std::string& name, api::DungeonReply& reply) {
  Canvass(realm);
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, realm.state.roster.Find(name));
  Describe(realm, dungeon, reply);
  return absl::OkStatus();
}

absl::Status CheckIsCluster(const RealmCore& realm) {
  if (realm.cluster != nullptr) return absl::OkStatus();
  return Refused("this realm runs on one machine, as realm.toml has no [cluster]");
}

}  // namespace

absl::Status Status(RealmCore& realm, const api::Nothing& /*request*/, api::StatusReply& reply) {
  Canvass(realm);
  for (std::string& problem : realm.Problems()) reply.add_problems(std::move(problem));
  if (realm.cluster != nullptr) {
    reply.set_node(realm.cluster->self().name());
    reply.set_is_draining(realm.cluster->IsDraining());
    for (std::string& problem : realm.cluster->Problems()) reply.add_problems(std::move(problem));
  }
  std::vector<Roster::Entry> dungeons = realm.state.roster.All();
  std::erase_if(dungeons,
                [](const Roster::Entry& dungeon) { return dungeon.record->has_service(); });
  reply.set_stopped(std::ranges::count(dungeons, nullptr, &Roster::Entry::port));
  reply.set_running(dungeons.size() - reply.stopped());
  reply.set_objects(realm.CountObjects());
  reply.set_in_transit(realm.CountInTransit());
  reply.set_transfers(realm.CountTransfers());
  reply.set_journal_queue_bytes(realm.node.journal.queued_bytes());
  reply.set_compactions(realm.node.journal.compactions());
  const BridgeCounts counts = realm.node.telemetry.CountBridge();
  api::StatusReply::Bridge& bridge = *reply.mutable_bridge();
  bridge.set_connected(counts.connected);
  bridge.set_emitted(counts.emitted);
  bridge.set_sent(counts.sent);
  bridge.set_dropped(counts.dropped);
  bridge.set_depth(counts.depth);
  bridge.set_received(counts.received);
  bridge.set_connects(counts.connects);
  bridge.set_write_errors(counts.write_errors);
  return absl::OkStatus();
}

absl::Status List(RealmCore& realm, const api::Nothing& /*request*/, api::ListReply& reply) {
  Canvass(realm);
  for (const Roster::Entry& dungeon : realm.state.roster.All())
    Describe(realm, dungeon, *reply.add_dungeons());
  return absl::OkStatus();
}

absl::Status Create(RealmCore& realm, const api::CreateRequest& request, api::DungeonReply& reply) {
  RK_RETURN_IF_ERROR(AwaitChange(realm, [&](Realm::Done done) {
    realm.Create(request.name(), request.from(), std::move(done));
  }));
  return Describe(realm, request.name(), reply);
}

absl::Status Start(RealmCore& realm, const api::DungeonRequest& request, api::DungeonReply& reply) {
  RK_RETURN_IF_ERROR(
      AwaitChange(realm, [&](Realm::Done done) { realm.Start(request.name(), std::move(done)); }));
  if (realm.cluster != nullptr) {
    // Any answer shows that a node has taken it up.
    proto::AdminVerb verb;
    verb.mutable_find_target()->mutable_cell();
    AskDungeon(realm, request.name(), Access::kLook, std::move(verb)).IgnoreError();
  }
  return Describe(realm, request.name(), reply);
}

absl::Status Stop(RealmCore& realm, const api::DungeonRequest& request, api::DungeonReply& reply) {
  RK_RETURN_IF_ERROR(
      AwaitChange(realm, [&](Realm::Done done) { realm.Stop(request.name(), std::move(done)); }));
  return Describe(realm, request.name(), reply);
}

absl::Status Delete(RealmCore& realm, const api::DeleteRequest& request, api::Nothing& /*reply*/) {
  return AwaitChange(realm, [&](Realm::Done done) {
    realm.Delete(request.name(), request.force(), std::move(done));
  });
}

absl::Status Map(RealmCore& realm, const api::MapRequest& request, api::MapReply& reply) {
  proto::AdminVerb verb;
  *verb.mutable_map() = request;
  RK_ASSIGN_OR_RETURN(proto::InputResult outcome,
                      AskDungeon(realm, request.dungeon(), Access::kLook, std::move(verb)));
  reply.Swap(outcome.mutable_map());
  return absl::OkStatus();
}

absl::Status Save(RealmCore& realm, const api::Nothing& /*request*/, api::Nothing& /*reply*/) {
  RK_RETURN_IF_ERROR(realm.node.journal.Health());
  return AwaitChange(realm, [&](Realm::Done done) { realm.Save(std::move(done)); });
}

absl::Status Nodes(RealmCore& realm, const api::Nothing& /*request*/, api::NodesReply& reply) {
  RK_RETURN_IF_ERROR(CheckIsCluster(realm));
  Canvass(realm);
  for (const Cluster::Member& member : realm.cluster->Members()) {
    const proto::NodeRecord& record = member.record;
    api::NodesReply::Node& node = *reply.add_nodes();
    node.set_name(record.name());
    node.set_state(NameOf(record.state()));
    node.set_dungeons(member.dungeons);
    node.set_players(member.report.players());
    node.set_has_registrar(realm.cluster->NodeOf(kRegistrar) == record.name());
    node.set_address(record.address());
    node.set_version(record.version());
    node.set_boot(record.boot());
    node.set_load(member.load);
    node.set_cores(record.cores());
  }
  return absl::OkStatus();
}

absl::Status Migrate(RealmCore& realm, const api::MigrateRequest& request,
                     api::DungeonReply& reply) {
  RK_RETURN_IF_ERROR(CheckIsCluster(realm));
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, realm.state.roster.Find(request.name()));
  if (dungeon.port == nullptr) return Refused("{} is stopped; start it first", dungeon.name);
  RK_RETURN_IF_ERROR(AwaitChange(realm, [&](Realm::Done done) {
    realm.cluster->Migrate(dungeon.id, request.node(), std::move(done));
  }));
  return Describe(realm, request.name(), reply);
}

// It is waited for as long as dungeons keep leaving.
absl::Status Drain(RealmCore& realm, const api::NodeRequest& request, api::Nothing& /*reply*/) {
  RK_RETURN_IF_ERROR(CheckIsCluster(realm));
  const auto count = [&] {
    size_t dungeons = 0;
    for (const Cluster::Member& member : realm.cluster->Members())
      dungeons += member.record.name() == request.node() ? member.dungeons : 0;
    return dungeons;
  };
  while (true) {
    const size_t before = count();
    absl::Status drained = AwaitChange(
        realm, [&](Realm::Done done) { realm.cluster->Drain(request.node(), std::move(done)); });
    if (!absl::IsUnavailable(drained) || count() >= before) return drained;
  }
}

}  // namespace realmkeep::verbs
