#include "realm/host/committer.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <utility>

#include "dungeon/save/commit.h"
#include "proto/serialized.h"
#include "realm/store/commit_bytes.h"

namespace realmkeep {

namespace {

// In a cluster the registrar may move or die before it has answered, and then its successor is
// asked. A broadcast is not repeated, as some may have heard it.
void PostToRegistrar(const RealmState& realm, const SharedInput& input) {
  Reply reply;
  if (realm.cluster != nullptr && input->has_private_dungeon_request())
    reply.on_lost = [&realm, input](const absl::Status& /*why*/) { PostToRegistrar(realm, input); };
  realm.registrar->PostReserved(MakeTask(input, std::move(reply)));
}

}  // namespace

void Committer::Remember(const proto::Build& build) { build_ = Serialized(build); }

bool Committer::IsErasing(ObjectId id) const {
  return std::ranges::find(to_erase_, id) != to_erase_.end();
}

Time Committer::NextDue() {
  if (post_.needs_commit() || !on_durable_.empty() || !for_registrar_.empty())
    return dungeon_.now();
  const DungeonCore& core = dungeon_.core;
  if (!core.funnel.dirty() && !core.overruns.dirty() && !letters_.dirty() && !directory_.has_rows())
    return kNever;
  if (!dungeon_.in_play()) return dungeon_.now();
  if (due_ == kNever) due_ = dungeon_.now() + node_.save_interval;
  return due_;
}

void Committer::CommitFirst(const proto::RealmCommit& creation) {
  RK_CHECK(build_.has_value());
  Append({.realm_commit = Serialized(creation), .first = true});
}

void Committer::CommitLast(uint32_t next_node) {
  // Somebody waits for it, so it must not linger.
  WhenDurable([] {});
  Append({.owners = {{dungeon_.id(), {next_node, dungeon_.epoch + 1}}}});
}

void Committer::Append(Journal::Entry entry) {
  google::protobuf::Arena arena;
  auto& commit = *google::protobuf::Arena::CreateMessage<proto::Commit>(&arena);
  CutCommit(dungeon_.core, dungeon_.time, /*with_bounds=*/build_.has_value(), commit);
  if (post_.needs_commit()) post_.Cut(*commit.mutable_post());
  if (letters_.dirty()) letters_.Cut(*commit.mutable_post());
  if (auto build = std::exchange(build_, std::nullopt)) commit.add_builds(*std::move(build));
  entry.dungeon = dungeon_.id();
  entry.commit = SerializeCommit(commit);
  if (!entry.first) dungeon_.memory.OnCommit(entry.commit.size());
  entry.on_durable = std::exchange(on_durable_, {});
  entry.rows = directory_.TakeRows();
  node_.journal.Append(std::move(entry));
  due_ = kNever;

  // The commit has its place. Entries are erased before any envelope is posted, or an object that
  // came home and left again could be on its way back by then.
  for (const ObjectId id : std::exchange(to_erase_, {}))
    realm_.directory->Forget(id, dungeon_.id());
  post_.OnPlaced();
  for (const SharedInput& input : std::exchange(for_registrar_, {})) PostToRegistrar(realm_, input);
}

}  // namespace realmkeep
