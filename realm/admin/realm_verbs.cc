#include <algorithm>

#include "dungeon/schema/services.h"
#include "proto/commit.pb.h"
#include "realm/admin/calls.h"
#include "realm/admin/verbs.h"

namespace realmkeep::verbs {
namespace {

void Describe(const Roster::Entry& dungeon, api::DungeonReply& reply) {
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

absl::Status Describe(const RealmCore& realm, const std::string& name, api::DungeonReply& reply) {
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, realm.state.roster.Find(name));
  Describe(dungeon, reply);
  return absl::OkStatus();
}

}  // namespace

absl::Status Status(RealmCore& realm, const api::Nothing& /*request*/, api::StatusReply& reply) {
  for (std::string& problem : realm.Problems()) reply.add_problems(std::move(problem));
  std::vector<Roster::Entry> dungeons = realm.state.roster.All();
  std::erase_if(dungeons,
                [](const Roster::Entry& dungeon) { return dungeon.record->has_service(); });
  reply.set_stopped(std::ranges::count(dungeons, nullptr, &Roster::Entry::port));
  reply.set_running(dungeons.size() - reply.stopped());
  reply.set_objects(std::max<int64_t>(realm.node.telemetry.objects, 0));
  reply.set_in_transit(realm.node.telemetry.in_transit);
  reply.set_transfers(realm.node.telemetry.transfers);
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
  for (const Roster::Entry& dungeon : realm.state.roster.All())
    Describe(dungeon, *reply.add_dungeons());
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

}  // namespace realmkeep::verbs
