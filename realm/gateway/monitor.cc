#include "realm/gateway/monitor.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>

#include "base/text.h"
#include "base/version.h"
#include "proto/commit.pb.h"
#include "realm/control/cluster.h"
#include "realm/core.h"

namespace realmkeep::gateway {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

class Metrics {
 public:
  // Begins a family. One whose name ends in _total is a counter, and any other a gauge.
  Metrics& Family(std::string_view name, std::string help) {
    const bool counts = name.ends_with("_total");
    families_.push_back({fmt::format("realmkeep_{}", name), std::move(help),
                         counts ? MetricType::Counter : MetricType::Gauge});
    return *this;
  }

  Metrics& Add(const auto& value, std::vector<ClientMetric::Label> labels = {}) {
    ClientMetric& metric = families_.back().metric.emplace_back();
    metric.label = std::move(labels);
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
    return *this;
  }

  void AddHistogram(const Histogram& histogram) {
    families_.back().type = MetricType::Histogram;
    ClientMetric::Histogram& out = families_.back().metric.emplace_back().histogram;
    for (const int us : {100, 250, 1000, 2500, 10'000, 25'000, 100'000, 250'000, 1'000'000}) {
      out.bucket.push_back({histogram.CountUpTo(Duration(us)), Seconds(Duration(us))});
    }
    out.sample_count = histogram.count();
    out.sample_sum = Seconds(histogram.sum());
  }

  std::string ToText() && {
    std::erase_if(families_, [](const auto& family) { return family.metric.empty(); });
    const prometheus::Serializer& serializer = prometheus::TextSerializer();
    return serializer.Serialize(families_);
  }

 private:
  std::vector<prometheus::MetricFamily> families_;
};

void AddDungeons(const RealmCore& realm, Metrics& out) {
  struct Running {
    Roster::Entry entry;
    Duration busy;
    size_t mailbox;
  };
  std::vector<Running> running;
  const Cluster* const cluster = realm.state.cluster;
  size_t all = 0, stopped = 0, adrift = 0, tasks = 0, fullest = 0, envelopes = 0;
  for (Roster::Entry& entry : realm.state.roster.All()) {
    ++all;
    stopped += entry.port == nullptr ? 1 : 0;
    if (entry.port == nullptr) continue;
    if (!entry.port->is_here()) {
      adrift += cluster->NodeOf(entry.id).empty() ? 1 : 0;
      continue;
    }
    const size_t mailbox = entry.port->mailbox_size();
    tasks += mailbox;
    fullest = std::max(fullest, mailbox);
    envelopes += entry.gauges->outbox_envelopes;
    const Duration busy(entry.gauges->busy_us.load());
    running.push_back({std::move(entry), busy, mailbox});
  }
  out.Family("dungeons", "Dungeons by state.")
      .Add(all - stopped, {{"state", "running"}})
      .Add(stopped, {{"state", "stopped"}});
  if (cluster != nullptr) {
    out.Family("cluster_dungeons_here", "Dungeons that run on this node.").Add(running.size());
    out.Family("cluster_dungeons_without_node", "Dungeons that should run, and have no live node.")
        .Add(adrift);
  }
  out.Family("mailbox_tasks", "Tasks that wait, in all mailboxes.").Add(tasks);
  out.Family("fullest_mailbox_tasks", "Tasks that wait in the fullest mailbox.").Add(fullest);
  out.Family("outbox_envelopes", "Envelopes not yet acknowledged.").Add(envelopes);

  // Private dungeons come and go, and each name would be a series for good.
  std::erase_if(running, [](const Running& each) { return each.entry.record->is_private(); });
  std::ranges::sort(running, {},
                    [](const Running& each) { return std::pair(-each.busy, each.entry.id); });
  running.resize(std::min(running.size(), limits::kMaxLabelledDungeons));
  const auto add = [&](std::string_view name, std::string help, auto read) {
    out.Family(name, std::move(help));
    for (const Running& each : running) out.Add(read(each), {{"dungeon", each.entry.name}});
  };
  add("dungeon_busy_seconds_total", "Time in turns, for the busiest dungeons.",
      [](const Running& each) { return Seconds(each.busy); });
  add("dungeon_mailbox_tasks", "Tasks that wait, for the busiest dungeons.",
      [](const Running& each) { return each.mailbox; });
  add("dungeon_objects", "Objects, for the busiest dungeons.",
      [](const Running& each) { return each.entry.gauges->objects.load(); });
}

void AddCluster(const RealmCore& realm, const Cluster& cluster, Metrics& out) {
  using Record = proto::NodeRecord;
  const std::vector<Cluster::Member> members = cluster.Members();
  out.Family("cluster_node_info", "This node's name.").Add(1, {{"node", cluster.self().name()}});
  out.Family("cluster_nodes", "Nodes by state.");
  for (const auto state : {Record::JOINING, Record::UP, Record::DRAINING, Record::FENCED}) {
    const auto has_it = [&](const Cluster::Member& each) { return each.record.state() == state; };
    out.Add(std::ranges::count_if(members, has_it),
            {{"state", absl::AsciiStrToLower(Record::State_Name(state))}});
  }
  out.Family("cluster_paused", "Whether this node has paused play, as it cannot renew its lease.")
      .Add(realm.node.is_paused());
  out.Family("cluster_has_registrar", "Whether the registrar runs on this node.")
      .Add(realm.state.registrar->is_here());
}

void AddScripts(const RealmCore& realm, Metrics& out) {
  const Telemetry& telemetry = realm.node.telemetry;
  out.Family("script_calls_total", "Calls of script handlers.").Add(telemetry.script_calls);
  out.Family("script_steps_total", "What those calls cost, in steps.").Add(telemetry.script_steps);
  out.Family("script_failures_total", "Calls that failed, and were undone.")
      .Add(telemetry.script_failures);
  out.Family("service_busy_seconds_total", "Time in each board, sweep and bridge command.");
  const std::shared_ptr<const Catalog> catalog = realm.state.catalog();
  for (const BridgeFunction& function : catalog->logic().bridge_functions) {
    constexpr const char* kKinds[] = {"board", "sweep", "command"};
    out.Add(Seconds(Duration(function.cost->busy_us.load())),
            {{"kind", kKinds[function.kind]}, {"name", function.name}});
  }
}

void AddBridge(const BridgeCounts& bridge, Metrics& out) {
  out.Family("bridge_connected", "Whether the bridge has a connection.").Add(bridge.connected);
  out.Family("bridge_emitted_total", "Events given to the bridge.").Add(bridge.emitted);
  out.Family("bridge_sent_total", "Events written to its socket.").Add(bridge.sent);
  out.Family("bridge_dropped_total", "Events dropped from its full queue.").Add(bridge.dropped);
  out.Family("bridge_depth", "Events that wait.").Add(bridge.depth);
  out.Family("bridge_received_total", "Lines that came in.").Add(bridge.received);
  out.Family("bridge_connects_total", "Connections made.").Add(bridge.connects);
  out.Family("bridge_write_errors_total", "Writes that failed or stalled.")
      .Add(bridge.write_errors);
}

std::string Describe(const RealmCore& realm) {
  const Telemetry& telemetry = realm.node.telemetry;
  Metrics out;
  out.Family("build_info", "The release.").Add(1, {{"version", std::string(Version())}});
  out.Family("healthy", "Whether /healthz names no problem.").Add(realm.Problems().empty());
  out.Family("objects", "Objects in the realm.").Add(realm.CountObjects());
  out.Family("object_memory_bytes", "About what the objects of this node take.")
      .Add(realm.node.memory.held_bytes());
  out.Family("memory_budget_bytes", "What they may take.").Add(realm.node.memory.most_bytes());
  out.Family("turn_seconds", "How long dungeons' turns take.").AddHistogram(telemetry.turn_time);
  out.Family("timer_lateness_seconds", "How late timers fire.")
      .AddHistogram(realm.node.telemetry.timer_lateness);
  out.Family("transfers_total", "Travellers that have arrived.")
      .Add(realm.node.telemetry.transfers);
  out.Family("in_transit", "Travellers on their way.").Add(realm.CountInTransit());
  out.Family("journal_lag_seconds", "How long the oldest commit that is not durable has waited.")
      .Add(Seconds(realm.node.journal.lag()));
  out.Family("journal_queue_bytes", "Commits that are not durable.")
      .Add(realm.node.journal.queued_bytes());
  out.Family("compactions_total", "Compactions of the journal.")
      .Add(realm.node.journal.compactions());
  out.Family("connections", "Open connections to the game's ports.").Add(telemetry.connections);
  out.Family("players", "Players who are logged in.").Add(telemetry.players);
  out.Family("trace_dropped_total", "Records of traces lost to a full queue or a failed write.")
      .Add(telemetry.traces.dropped() + telemetry.traces_unwritten);
  AddDungeons(realm, out);
  if (realm.state.cluster != nullptr) AddCluster(realm, *realm.state.cluster, out);
  AddScripts(realm, out);
  AddBridge(telemetry.CountBridge(), out);
  return std::move(out).ToText();
}

}  // namespace

std::optional<net::WebReply> AnswerMonitor(const RealmCore& realm, const net::WebRequest& request) {
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (!request.only_reads) return std::nullopt;
  if (path == "/metrics") {
    return net::WebReply{200, "text/plain; version=0.0.4; charset=utf-8",
                         std::make_shared<std::string>(Describe(realm))};
  }
  if (path != "/healthz") return std::nullopt;
  const std::vector<std::string> problems = realm.Problems();
  if (!problems.empty()) return net::WebReply::Text(503, fmt::to_string(fmt::join(problems, "\n")));
  // That is no trouble, but a load balancer should send no more players.
  if (realm.state.cluster != nullptr && realm.state.cluster->IsDraining())
    return net::WebReply::Text(503, "this node is draining");
  return net::WebReply::Text(200, "ok");
}

bool IsLocal(const net::WebRequest& request) {
  if (request.is_forwarded) return false;
  if (request.host.empty() || request.host.starts_with("[::1]")) return true;
  const std::string_view host = request.host.substr(0, request.host.find(':'));
  return host == "localhost" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos);
}

}  // namespace realmkeep::gateway
