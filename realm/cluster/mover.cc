#include "realm/cluster/mover.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "task/post/search.h"

namespace realmkeep::cluster {
namespace {

constexpr Milliseconds kMoverPause{20};

}  // namespace

absl::StatusOr<Cluster::Member> Mover::Find(const std::string& name) const {
  const std::vector<Cluster::Member> members = view_.Members();
  std::vector<std::string_view> names;
  for (const Cluster::Member& member : members) {
    if (member.record.name() == name) return member;
    names.push_back(member.record.name());
  }
  return NotFound("there is no node \"{}\"{}", Printable(name), DidYouMean(name, names));
}

void Mover::Migrate(DungeonId dungeon, const std::string& node, const Done& done) {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(dungeon);
  if (port != nullptr && port->is_here() && node == life_.setup.self.name())
    return done(absl::OkStatus());
  HandOver(
      {dungeon, node, loop_.now() + std::chrono::seconds(limits::kAdminPatienceSeconds), done});
}

void Mover::HandOver(const Migration& migration) {
  const auto& [dungeon, node, deadline, done] = migration;
  const absl::StatusOr<Cluster::Member> target = Find(node);
  if (!target.ok()) return done(target.status());
  const proto::NodeRecord& record = target->record;
  if (record.state() != proto::NodeRecord::UP)
    return done(
        Refused("the node {} is {}, so it takes no more work", node, NameOf(record.state())));
  if (realm_.directory->PortOf(dungeon) == nullptr)
    return done(Refused("it is stopped; start it first"));
  if (loop_.now() > deadline)
    return done(Unavailable("it has not come to the node {}; try again", node));

  proto::Input::HandOver request;
  request.set_node(record.boot());
  Ask(dungeon, request, [this, migration, boot = record.boot()](const Reply::Result& result) {
    if (result.ok())
      return AwaitArrival(migration, boot, loop_.now() + Milliseconds(limits::kRenewalMs));
    loop_.After(kMoverPause, [this, migration] { HandOver(migration); });
  });
}

// It asks again only after a while, so that two who want it in different places each get their
// turn.
void Mover::AwaitArrival(const Migration& migration, uint32_t node, Time until) {
  if (view_.OwnerOf(migration.dungeon).node != node) {
    if (loop_.now() > until) return HandOver(migration);
    return loop_.After(Milliseconds(2), [=, this] { AwaitArrival(migration, node, until); });
  }
  // Whoever summons the registrar has a request for it, which should be its first.
  if (migration.dungeon == kRegistrar) return migration.done(absl::OkStatus());
  // No stay has this epoch, so it changes nothing. Its refusal shows that the dungeon runs.
  proto::Input::HandOver probe;
  probe.set_epoch(0);
  Ask(migration.dungeon, probe, [this, migration](const Reply::Result& result) {
    IsMiss(result.status()) ? migration.done(absl::OkStatus()) : HandOver(migration);
  });
}

void Mover::Ask(DungeonId dungeon, const proto::Input::HandOver& request,
                std::function<void(const Reply::Result&)> on_answer) {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(dungeon);
  if (port == nullptr) return on_answer(Refused("it is stopped"));
  proto::Input input;
  *input.mutable_hand_over() = request;
  port->PostReserved(
      MakeTask(Share(std::move(input)), {.on_applied = loop_.Here(std::move(on_answer))}));
}

absl::Status Mover::CheckHasOthers(const proto::NodeRecord& node) const {
  const auto is_other = [&](const Cluster::Member& member) {
    return member.record.boot() != node.boot() && member.record.state() == proto::NodeRecord::UP;
  };
  if (std::ranges::any_of(view_.Members(), is_other)) return absl::OkStatus();
  return Refused("no other node is up to take the dungeons of {}", node.name());
}

void Mover::Drain(const std::string& node, const Done& done) {
  const absl::StatusOr<Cluster::Member> target = Find(node);
  const absl::Status may = target.ok() ? CheckHasOthers(target->record) : target.status();
  if (!may.ok()) return done(may);
  if (target->record.state() == proto::NodeRecord::FENCED)
    return done(Refused("the node {} is fenced, so there is nothing to drain", node));
  surveyor_.Write([&life = life_, boot = target->record.boot()] {
    return life.database().Advance(life.identity, boot, proto::NodeRecord::DRAINING);
  });
  AwaitEmpty(target->record, done);
}

void Mover::AwaitEmpty(const proto::NodeRecord& node, const Done& done) {
  const absl::StatusOr<Cluster::Member> now = Find(node.name());
  if (!now.ok() || now->record.boot() != node.boot()) return done(absl::OkStatus());
  if (now->record.state() >= proto::NodeRecord::DRAINING && now->dungeons == 0 &&
      view_.OwnerOf(kRegistrar).node != node.boot())
    return done(absl::OkStatus());
  if (const absl::Status may = CheckHasOthers(node); !may.ok()) return done(may);
  loop_.After(kMoverPause, [=, this] { AwaitEmpty(node, done); });
}

}  // namespace realmkeep::cluster
