#include "realm/cluster/view.h"

#include <algorithm>
#include <utility>

#include "task/post/directory.h"

namespace realmkeep::cluster {

void View::Count(DungeonId dungeon, const Owner& owner, int change) {
  const auto member = members_.find(owner.node);
  if (dungeon != kRegistrar && member != members_.end()) member->second.dungeons += change;
}

void View::Apply(const Database::Changes& changes, const std::vector<DungeonId>& deleted) {
  const std::lock_guard lock(mutex_);
  version_ = changes.version;
  std::map<uint32_t, Cluster::Member> before = std::exchange(members_, {});
  for (const proto::NodeRecord& record : changes.nodes) {
    Cluster::Member& member = members_[record.boot()] = std::move(before[record.boot()]);
    member.record = record;
    if (record.state() == proto::NodeRecord::FENCED) member.report.Clear();
  }
  for (const auto& [dungeon, owner] : changes.owners) {
    Count(dungeon, std::exchange(owners_[dungeon], owner), -1);
    Count(dungeon, owner, 1);
  }
  for (const DungeonId dungeon : deleted) {
    if (const auto owner = owners_.extract(dungeon)) Count(dungeon, owner.mapped(), -1);
  }
}

void View::SetReport(uint32_t node, proto::NodeReport report) {
  const std::lock_guard lock(mutex_);
  if (const auto member = members_.find(node); member != members_.end())
    member->second.report = std::move(report);
}

void View::SetSummary(std::map<uint32_t, double> loads, std::vector<std::string> problems) {
  const std::lock_guard lock(mutex_);
  for (auto& [node, member] : members_)
    member.load = member.record.state() == proto::NodeRecord::FENCED ? 0 : loads[node];
  problems_ = std::move(problems);
}

uint64_t View::version() const {
  const std::lock_guard lock(mutex_);
  return version_;
}

Owner View::OwnerOf(DungeonId dungeon) const {
  const std::lock_guard lock(mutex_);
  const auto found = owners_.find(dungeon);
  return found != owners_.end() ? found->second : Owner();
}

proto::NodeRecord::State View::StateOf(uint32_t node) const {
  const std::lock_guard lock(mutex_);
  const auto found = members_.find(node);
  return found != members_.end() ? found->second.record.state() : proto::NodeRecord::FENCED;
}

std::string View::NameOf(uint32_t node) const {
  const std::lock_guard lock(mutex_);
  const auto found = members_.find(node);
  const bool is_live =
      found != members_.end() && found->second.record.state() != proto::NodeRecord::FENCED;
  return is_live ? found->second.record.name() : "";
}

std::vector<Cluster::Member> View::Members() const {
  std::vector<Cluster::Member> members;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [node, member] : members_) members.push_back(member);
  }
  std::ranges::sort(members, {}, [](const Cluster::Member& member) -> const std::string& {
    return member.record.name();
  });
  return members;
}

std::vector<std::string> View::problems() const {
  const std::lock_guard lock(mutex_);
  return problems_;
}

}  // namespace realmkeep::cluster
