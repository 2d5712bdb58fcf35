#include "realm/cluster/reporter.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "proto/serialized.h"
#include "realm/cluster/berth.h"

namespace realmkeep::cluster {
namespace {

// In the order of NodeReport.Dungeon.gauges, which may only grow.
constexpr std::atomic<uint64_t> Gauges::* kReported[] = {
    &Gauges::objects,       &Gauges::outbox_envelopes,  &Gauges::busy_us,    &Gauges::tasks,
    &Gauges::timers,        &Gauges::timer_lateness_us, &Gauges::moves,      &Gauges::arrivals,
    &Gauges::departures,    &Gauges::stalled_timers,    &Gauges::usual_exit, &Gauges::busy_rate,
    &Gauges::departure_rate};

proto::NodeReport::Dungeon DescribeDungeon(const Port& port) {
  Gauges& gauges = *Berth::Of(port).gauges();
  proto::NodeReport::Dungeon dungeon;
  dungeon.set_id(static_cast<uint32_t>(port.id()));
  for (const auto gauge : kReported) dungeon.add_gauges(gauges.*gauge);
  if (gauges.stalled_timers > 0) dungeon.set_stalled(gauges.stalled.Read());
  if (port.full()) dungeon.set_is_full(true);
  return dungeon;
}

// Each second counts for a quarter.
void Smooth(std::atomic<uint64_t>& rate, uint64_t amount, Duration elapsed) {
  const double latest =
      static_cast<double>(amount) / std::chrono::duration<double>(elapsed).count();
  rate = static_cast<uint64_t>(0.75 * static_cast<double>(rate) + 0.25 * latest);
}

}  // namespace

void Reporter::Tick(Time now) {
  const Duration elapsed = now - std::exchange(sampled_at_, now);
  const std::map<DungeonId, Sample> before = std::exchange(samples_, {});
  proto::NodeMessage message;
  proto::NodeReport& report = *message.mutable_report() = DescribeNode();
  for (const std::shared_ptr<Port>& port : residents_.Dungeons()) {
    Gauges& gauges = *Berth::Of(*port).gauges();
    Sample& sample = samples_[port->id()] = {gauges.busy_us, gauges.departures};
    const auto last = before.find(port->id());
    if (last != before.end() && sample.busy_us >= last->second.busy_us &&
        sample.departures >= last->second.departures) {
      Smooth(gauges.busy_rate, sample.busy_us - last->second.busy_us, elapsed);
      Smooth(gauges.departure_rate, 1000 * (sample.departures - last->second.departures), elapsed);
    }
    proto::NodeReport::Dungeon dungeon = DescribeDungeon(*port);
    sample.report = Serialized(dungeon);
    if (is_repeating_ || last == before.end() || last->second.report != sample.report)
      *report.add_dungeons() = std::move(dungeon);
  }
  is_repeating_ = false;
  for (const uint32_t node : mesh_.Peers()) mesh_.Send(node, message);
  Summarize();
}

proto::NodeReport Reporter::DescribeNode() const {
  proto::NodeReport report;
  report.set_players(std::max<int64_t>(realm_.node.telemetry.players, 0));
  report.set_transfers(realm_.node.telemetry.transfers);
  for (std::string& problem : realm_.Problems()) report.add_problems(std::move(problem));
  if (realm_.state.registrar->is_here()) {
    report.set_parked_objects(realm_.state.parked_objects);
    report.set_is_depot_full(realm_.state.is_depot_full);
  }
  return report;
}

proto::NodeReport Reporter::Describe() {
  proto::NodeReport report = DescribeNode();
  for (const std::shared_ptr<Port>& port : residents_.Dungeons())
    *report.add_dungeons() = DescribeDungeon(*port);
  proto::admin::ErrorsReply errors = realm_.node.failures.Own(view_.NameOf(self_));
  if (!errors.lines().empty()) *report.mutable_errors() = std::move(errors);
  return report;
}

void Reporter::Take(uint32_t node, proto::NodeReport report) {
  for (const proto::NodeReport::Dungeon& dungeon : report.dungeons()) {
    const std::shared_ptr<Port> port = realm_.state.directory->PortOf(DungeonId{dungeon.id()});
    if (port == nullptr || view_.OwnerOf(port->id()).node != node) continue;
    Gauges& gauges = *Berth::Of(*port).gauges();
    for (int i = 0; i < std::min<int>(dungeon.gauges_size(), std::size(kReported)); ++i)
      gauges.*kReported[i] = dungeon.gauges(i);
    if (dungeon.has_stalled()) gauges.stalled.Write(dungeon.stalled());
    port->set_full(dungeon.is_full());
  }
  if (report.has_parked_objects() && view_.OwnerOf(kRegistrar).node == node) {
    realm_.state.parked_objects = report.parked_objects();
    realm_.state.is_depot_full = report.is_depot_full();
  }
  if (report.has_errors() && node != self_) realm_.node.failures.SetForeign(node, report.errors());
  report.clear_errors();
  report.clear_dungeons();
  view_.SetReport(node, std::move(report));
}

void Reporter::Summarize() {
  view_.SetReport(self_, DescribeNode());
  std::map<uint32_t, double> loads;
  size_t orphans = 0;
  for (const Roster::Entry& dungeon : realm_.state.roster.All()) {
    const uint32_t node = view_.OwnerOf(dungeon.id).node;
    if (dungeon.port == nullptr || node == 0) continue;
    loads[node] += static_cast<double>(dungeon.gauges->busy_rate) / 1e6;
    orphans += view_.IsLive(node) ? 0 : 1;
  }

  std::vector<std::string> problems;
  if (orphans > 0)
    problems.push_back(fmt::format("{} dungeons wait for a node, as theirs is fenced", orphans));
  for (const uint32_t node : mesh_.SilentFor(Milliseconds(limits::kLeaseMs) / 2))
    problems.push_back(fmt::format("the node {} does not answer", view_.NameOf(node)));
  for (const Cluster::Member& member : view_.Members()) {
    if (member.record.boot() == self_) continue;
    for (const std::string& problem : member.report.problems())
      problems.push_back(fmt::format("on the node {}, {}", member.record.name(), problem));
  }
  view_.SetSummary(std::move(loads), std::move(problems));
}

}  // namespace realmkeep::cluster
