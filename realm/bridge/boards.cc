#include "realm/bridge/boards.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/json.h"
#include "base/version.h"
#include "proto/commit.pb.h"
#include "proto/value.pb.h"
#include "realm/control/cluster.h"
#include "realm/players/lobby.h"

namespace realmkeep::bridge {
namespace {

constexpr Milliseconds kPeriod{1000};
// So that thousands of dungeons cost no more each second than a few hundred.
constexpr Milliseconds kPeriodPerDungeon{2};

Result DescribePlayers(const RealmCore& realm, const players::Lobby& lobby) {
  std::vector<Json> rows;
  for (const std::string_view name : lobby.NamesOfPlayers()) {
    const ObjectId character = players::CharacterOf(*lobby.accounts().Find(name));
    const auto dungeon = realm.state.roster.Find(realm.state.directory->EntryOf(character));
    // For the next snapshot, as only its own dungeons keep a node's entries up to date.
    if (!dungeon || dungeon->port == nullptr || !dungeon->port->is_here())
      realm.state.directory->Refresh(character);
    rows.push_back(Json::Object({{"name", std::string(name)},
                                 {"character", character.ToString()},
                                 {"dungeon", dungeon ? Json(dungeon->name) : nullptr}}));
  }
  return Json::Array(rows).text();
}

// Without the detail, whose arguments and prints may be what players have said in private.
Result DescribeFailures(const proto::admin::ErrorsReply& errors) {
  Json rows = Json::Array();
  for (const proto::admin::ErrorsReply::Line& line : errors.lines()) {
    rows.Add(Json::Object({{"where", line.latest().where()},
                           {"count", line.count()},
                           {"last_ms", line.last_ms()},
                           {"dungeon", line.dungeon()},
                           {"message", line.latest().message()}}));
  }
  return std::move(rows).text();
}

Json DescribeNode(const Cluster::Member& member) {
  return Json::Object(
      {{"name", member.record.name()},
       {"state", absl::AsciiStrToLower(proto::NodeRecord::State_Name(member.record.state()))},
       {"dungeons", member.dungeons},
       {"players", member.report.players()},
       {"load", Json(member.load, 5)}});
}

}  // namespace

std::vector<std::string> Boards::Names() const {
  std::vector<std::string> names;
  for (const auto& [name, board] : boards_) names.push_back(name);
  return names;
}

void Boards::Refresh() {
  for (auto& [name, board] : boards_) board = {.is_asked = board.is_asked};
}

void Boards::Produce(Time now) {
  const std::shared_ptr<const Catalog> catalog = realm_.state.catalog();
  std::map<std::string, const BridgeFunction*> producers{
      {"dungeons", {}}, {"online", {}}, {"realm", {}}};
  if (!catalog->logic().links.empty()) producers["links"] = nullptr;
  if (!realm_.node.failures.empty()) producers["errors"] = nullptr;
  for (const BridgeFunction& function : catalog->logic().bridge_functions) {
    if (function.kind == BridgeFunction::kBoard) producers[function.name] = &function;
  }
  std::erase_if(boards_, [&](const auto& entry) { return !producers.contains(entry.first); });
  for (const auto& [name, function] : producers) Produce(name, function, now);
}

void Boards::Produce(const std::string& name, const BridgeFunction* function, Time now) {
  Board& board = boards_[name];
  if (board.is_asked || now < board.due) return;
  board.is_asked = true;
  board.due = now + (function != nullptr ? function->period : kPeriod);
  const auto post = [this, name](const Result& result) { Post(name, result); };
  if (function != nullptr) {
    inbox_.AskDungeon(*function, {}, post);
  } else if (name == "online") {
    inbox_.AskLobby([&realm = realm_](auto& lobby) { return DescribePlayers(realm, lobby); }, post);
  } else if (name == "links") {
    inbox_.AskForLinks(post);
  } else if (name == "errors") {
    post(DescribeFailures(realm_.ScriptFailures()));
  } else if (name == "realm") {
    post(DescribeRealm(now));
  } else {
    const auto describe = [this, post](const Result& /*canvassed*/) {
      post(DescribeDungeons(realm_.node.clock->Now()));
    };
    // A load is the difference of two readings, so both must be fresh.
    realm_.state.cluster != nullptr ? inbox_.Canvass(describe) : describe(std::string());
    board.due = std::max(board.due, now + kPeriodPerDungeon * std::ssize(samples_));
  }
}

void Boards::Post(const std::string& name, const Result& result) {
  const auto found = boards_.find(name);
  if (found == boards_.end()) return;
  Board& board = found->second;
  board.is_asked = false;
  // A load that stays level is news too.
  board.is_unsent |= board.latest != result || name == "dungeons";
  board.latest = result;
}

bool Boards::AreAllReady() const {
  return std::ranges::all_of(boards_, [](const auto& entry) { return entry.second.is_unsent; });
}

void Boards::StopWaiting() {
  for (auto& [name, board] : boards_) {
    if (board.is_unsent) continue;
    board.latest = Unavailable("its producer has not answered yet");
    board.is_unsent = true;
  }
}

std::vector<std::string> Boards::TakeLines() {
  std::vector<std::string> lines;
  for (auto& [name, board] : boards_) {
    if (!std::exchange(board.is_unsent, false)) continue;
    const Result& result = *board.latest;
    lines.push_back(
        Json::Object(
            {{"type", "snapshot"},
             {"board", name},
             {"time_ms", realm_.node.telemetry.UnixMs(realm_.node.clock->Now())},
             {"error", result.ok() ? nullptr : Json(std::string(MessageOf(result.status())))},
             {"data", result.ok() ? Json::Verbatim(*result) : nullptr}})
            .text());
  }
  return lines;
}

std::string Boards::DescribeRealm(Time now) const {
  const Telemetry& telemetry = realm_.node.telemetry;
  std::vector<std::string> texts = realm_.Problems();
  uint64_t players = telemetry.players;
  std::vector<Json> nodes;
  if (const Cluster* const cluster = realm_.state.cluster) {
    for (std::string& text : cluster->Problems()) {
      if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
    }
    for (Cluster::Member& member : cluster->Members()) {
      if (member.record.state() == proto::NodeRecord::FENCED) member.report.Clear();
      if (member.record.boot() == realm_.node.boot) {
        member.report.set_players(telemetry.players);
      } else {
        players += member.report.players();
      }
      nodes.push_back(DescribeNode(member));
    }
  }
  const std::vector<Json> problems(texts.begin(), texts.end());
  const std::vector<std::string> names = Names();
  const std::shared_ptr<const Catalog> catalog = realm_.state.catalog();
  std::vector<Json> sweeps;
  for (const BridgeFunction& function : catalog->logic().bridge_functions) {
    if (function.kind != BridgeFunction::kSweep) continue;
    const Relay::Batch::Sweep elsewhere = relay_.CostOf(function.name);
    sweeps.push_back(Json::Object({{"name", function.name},
                                   {"dungeon", function.dungeon},
                                   {"runs", function.cost->runs + elsewhere.runs()},
                                   {"busy_us", function.cost->busy_us + elsewhere.busy_us()},
                                   {"failures", function.cost->failures + elsewhere.failures()}}));
  }
  return Json::Object({{"name", realm_name_},
                       {"version", std::string(Version())},
                       {"healthy", problems.empty()},
                       {"problems", Json::Array(problems)},
                       {"uptime_ms", std::chrono::floor<Milliseconds>(now - started_).count()},
                       {"objects", realm_.CountObjects()},
                       {"in_transit", realm_.CountInTransit()},
                       {"transfers", realm_.CountTransfers()},
                       {"players", players},
                       {"nodes", Json::Array(nodes)},
                       {"boards", Json::Array(std::vector<Json>(names.begin(), names.end()))},
                       {"sweeps", Json::Array(sweeps)}})
      .text();
}

std::string Boards::DescribeDungeons(Time now) {
  const Cluster* const cluster = realm_.state.cluster;
  const auto before = std::exchange(samples_, {});
  std::vector<Json> rows;
  for (const Roster::Entry& dungeon : realm_.state.roster.All()) {
    const Sample sample = samples_[dungeon.id] = {dungeon.gauges->busy_us, now};
    const auto last = before.find(dungeon.id);
    double load = 0;
    if (last != before.end() && last->second.busy_us <= sample.busy_us && last->second.at < now) {
      load = static_cast<double>(sample.busy_us - last->second.busy_us) /
             static_cast<double>((now - last->second.at).count());
    }
    const std::string node = cluster != nullptr ? cluster->NodeOf(dungeon.id) : "";
    rows.push_back(Json::Object({{"name", dungeon.name},
                                 {"node", node.empty() ? Json(nullptr) : node},
                                 {"state", dungeon.port != nullptr ? "running" : "stopped"},
                                 {"private", dungeon.record->is_private()},
                                 {"objects", dungeon.gauges->objects.load()},
                                 {"load", Json(load, 5)}}));
  }
  return Json::Array(rows).text();
}

}  // namespace realmkeep::bridge
