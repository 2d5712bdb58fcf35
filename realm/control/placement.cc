#include "realm/control/placement.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/limits.h"
#include "base/log.h"

namespace realmkeep {
namespace {

// A node adopts a few dungeons at a time, and each is paused until its turn.
constexpr size_t kMostMovesAtOnce = 32;
// So that neither a burst of work nor the last move's effect is taken for the state of things.
constexpr int kTicksBeforeRebalancing = 10;

}  // namespace

Placement::Placement(const RegistrarParts& parts, Agenda& agenda, LifeCycle& life_cycle)
    : parts_(parts), agenda_(agenda), life_cycle_(life_cycle), cluster_(*parts.realm.cluster) {
  for (const Cluster::Member& member : cluster_.Members()) {
    if (member.record.state() == proto::NodeRecord::UP) filled_.insert(member.record.boot());
  }
  for (const auto& [name, member] : life_cycle_.members())
    last_seen_ = std::max(last_seen_, IdOf(member.record));
  agenda_.After({}, [this] { Tick(); });
}

void Placement::Review() {
  if (std::exchange(is_review_due_, true)) return;
  agenda_.After({}, [this] {
    is_review_due_ = false;
    Act(/*may_rebalance=*/false);
  });
}

void Placement::Tick() {
  agenda_.After(std::chrono::seconds(1), [this] { Tick(); });
  Act(/*may_rebalance=*/true);
}

Owner Placement::OwnerOf(DungeonId id) const {
  Owner owner = cluster_.OwnerOf(id);
  const auto handed = handed_out_.find(id);
  if (handed != handed_out_.end() && handed->second.epoch > owner.epoch) return handed->second;
  return owner.epoch == 0 ? Owner{cluster_.self().boot(), 1} : owner;
}

Placement::Survey Placement::Look() {
  Survey survey;
  for (const Cluster::Member& member : cluster_.Members()) {
    if (member.record.state() == proto::NodeRecord::UP)
      survey.cores[member.record.boot()] =
          std::max<int>(static_cast<int>(member.record.cores()), 1);
  }
  const Directory& directory = *parts_.realm.directory;
  for (const Roster::Entry& dungeon : parts_.realm.roster.All()) {
    if (directory.PortOf(dungeon.id) != nullptr) Sight(dungeon.id, *dungeon.gauges, survey);
  }
  if (!survey.dungeons.empty()) last_seen_ = std::max(last_seen_, survey.dungeons.rbegin()->first);

  const auto is_gone = [&](const auto& entry) { return !survey.dungeons.contains(entry.first); };
  std::erase_if(stays_, is_gone);
  std::erase_if(moving_, is_gone);
  std::erase_if(handed_out_, [&](const auto& entry) {
    return cluster_.OwnerOf(entry.first).epoch >= entry.second.epoch;
  });
  return survey;
}

void Placement::Sight(DungeonId id, const Gauges& gauges, Survey& survey) {
  const Owner owner = OwnerOf(id);
  if (owner.node == 0 && life_cycle_.closer().Conclude(id, owner)) return;

  const Time now = parts_.clock.Now();
  const auto [stay, is_unknown] = stays_.try_emplace(id, Stay{owner.epoch, now});
  auto moving = moving_.find(id);
  if (stay->second.epoch != owner.epoch) {
    stay->second = {.epoch = owner.epoch,
                    .settled_at = now + Milliseconds(limits::kMinStayMs),
                    .is_planned = moving != moving_.end() && moving->second.node == owner.node};
  }
  const bool is_settled = now >= stay->second.settled_at;

  const bool is_owned = cluster_.IsLive(owner.node);
  if (moving != moving_.end() && (moving->second.epoch != owner.epoch || !is_owned)) {
    moving_.erase(moving);
    moving = moving_.end();
  }
  const uint32_t node = moving != moving_.end() ? moving->second.node : owner.node;
  survey.dungeons[id] = {.node = is_owned && survey.cores.contains(node) ? node : 0,
                         .busy_cores = static_cast<double>(gauges.busy_rate) / 1e6,
                         .objects = gauges.objects,
                         .usual_exit = static_cast<DungeonId>(gauges.usual_exit.load()),
                         .departures_per_second = static_cast<double>(gauges.departure_rate) / 1e3,
                         .is_settled = is_settled,
                         .is_pinned = !is_settled && !stay->second.is_planned};

  // The owner is asked for again, as a node may have handed the dungeon on just before its end.
  if (!is_owned) {
    if (OwnerOf(id) == owner) survey.orphans.push_back(id);
  } else if (moving == moving_.end() && !survey.cores.contains(owner.node)) {
    survey.draining.push_back(id);
  } else if (id > last_seen_) {
    survey.newcomers.push_back(id);
  }
}

size_t Placement::room() const {
  return kMostMovesAtOnce - std::min(moving_.size(), kMostMovesAtOnce);
}

void Placement::Act(bool may_rebalance) {
  Survey survey = Look();
  if (survey.cores.empty()) return Shelter(survey.orphans);
  Planner planner(survey.cores, survey.dungeons);
  HandOut(planner.Place(survey.orphans));

  const bool is_calm = survey.orphans.empty() && survey.draining.empty() && moving_.empty();
  survey.draining.resize(std::min(survey.draining.size(), room()));
  AskToMove(planner.Place(survey.draining), "from a node that drains");

  // The registrar is the last to leave a node that drains.
  if (is_calm && !survey.cores.contains(cluster_.self().boot())) {
    proto::Input input;
    input.mutable_hand_over()->set_node(survey.cores.rbegin()->first);
    input.mutable_hand_over()->set_epoch(parts_.epoch);
    return parts_.realm.registrar->PostReserved(MakeTask(Share(std::move(input))));
  }

  if (!cluster_.rebalances()) return;
  AskToMove(planner.Place(survey.newcomers), "which has most room for what is new");
  Fill(planner, survey);
  if (may_rebalance && is_calm && moving_.empty()) Rebalance(planner);
}

// With no node up, one that drains is better than none.
void Placement::Shelter(const std::vector<DungeonId>& orphans) {
  if (!cluster_.IsDraining()) return;
  std::vector<Planner::Move> moves;
  moves.reserve(orphans.size());
  for (const DungeonId id : orphans) moves.push_back({id, cluster_.self().boot()});
  HandOut(moves);
}

bool Placement::IsFailover(const Owner& last) const {
  const bool is_from_before = cluster_.is_founder() && last.node < cluster_.self().boot();
  return last.node != 0 && !is_from_before;
}

void Placement::HandOut(const std::vector<Planner::Move>& moves) {
  if (moves.empty()) return;
  Journal::Entry entry{.on_durable = {[] {}}};
  std::vector<Planner::Move> failovers, starts;
  for (const Planner::Move& move : moves) {
    const Owner last = OwnerOf(move.dungeon), next{move.to, last.epoch + 1};
    entry.owners.emplace_back(move.dungeon, handed_out_[move.dungeon] = next);
    if (IsFailover(last)) {
      failovers.push_back(move);
    } else {
      starts.push_back(move);
      stays_[move.dungeon] = {.epoch = next.epoch, .settled_at = parts_.clock.Now()};
    }
  }
  parts_.journal.Append(std::move(entry));
  LogMoves(failovers, "from a node that has gone");
  LogMoves(starts, "to start there");
}

void Placement::LogMoves(const std::vector<Planner::Move>& moves, const char* why) const {
  constexpr size_t kMostNamed = 8;
  if (moves.empty()) return;
  for (const Cluster::Member& member : cluster_.Members()) {
    std::vector<std::string> names;
    size_t count = 0;
    for (const auto& [id, to] : moves) {
      if (to != member.record.boot() || ++count > kMostNamed) continue;
      if (const auto dungeon = parts_.realm.roster.Find(id)) names.push_back(dungeon->name);
    }
    if (count == 0) continue;
    if (count > kMostNamed) names.push_back(fmt::format("and {} more", count - kMostNamed));
    Log(Severity::kInfo, "moving {} to the node {}, {}", fmt::join(names, ", "),
        member.record.name(), why);
  }
}

void Placement::AskToMove(const std::vector<Planner::Move>& moves, const char* why) {
  LogMoves(moves, why);
  for (const Planner::Move& move : moves) {
    const Owner request{move.to, OwnerOf(move.dungeon).epoch};
    moving_[move.dungeon] = request;
    proto::Input input;
    input.mutable_hand_over()->set_node(request.node);
    input.mutable_hand_over()->set_epoch(request.epoch);
    const auto on_answer = [this, id = move.dungeon](const Reply::Result& result) {
      if (!result.ok()) moving_.erase(id);
    };
    parts_.realm.directory->PortOf(move.dungeon)
        ->PostReserved(MakeTask(Share(std::move(input)), {.on_applied = agenda_.Here(on_answer)}));
  }
}

void Placement::Fill(Planner& planner, const Survey& survey) {
  for (const auto& [node, cores] : survey.cores) {
    if (filled_.contains(node) || !survey.orphans.empty()) continue;
    const size_t most = room();
    std::vector<Planner::Move> moves = planner.Fill(node, most);
    const size_t wanted = moves.size();
    std::erase_if(moves, [&](const Planner::Move& move) { return moving_.contains(move.dungeon); });
    if (wanted < most && moves.size() == wanted) filled_.insert(node);
    AskToMove(moves, "which has joined");
  }
}

void Placement::Rebalance(Planner& planner) {
  const std::optional<Planner::Move> move = planner.Rebalance();
  ticks_of_imbalance_ = move ? ticks_of_imbalance_ + 1 : 0;
  if (!move || ticks_of_imbalance_ < kTicksBeforeRebalancing) return;
  ticks_of_imbalance_ = 0;
  AskToMove({*move}, "for load");
}

}  // namespace realmkeep
