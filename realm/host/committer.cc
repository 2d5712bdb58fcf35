#include "realm/host/committer.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <utility>

#include "dungeon/save/commit.h"
#include "proto/serialized.h"
#include "realm/store/commit_bytes.h"

namespace realmkeep {

void Committer::Remember(const proto::Build& build) { build_ = Serialized(build); }

bool Committer::IsErasing(ObjectId id) const {
  return std::ranges::find(to_erase_, id) != to_erase_.end();
}

Time Committer::NextDue() {
  if (post_.needs_commit() || !on_durable_.empty() || !for_registrar_.empty())
    return dungeon_.now();
  if (!dungeon_.core.funnel.dirty() && !letters_.dirty()) return kNever;
  if (!dungeon_.in_play()) return dungeon_.now();
  if (due_ == kNever) due_ = dungeon_.now() + node_.save_interval;
  return due_;
}

void Committer::CommitFirst(const proto::RealmCommit& creation) {
  RK_CHECK(build_.has_value());
  Append({.realm_commit = Serialized(creation), .first = true});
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
  entry.on_durable = std::exchange(on_durable_, {});
  node_.journal.Append(std::move(entry));
  due_ = kNever;

  // The commit has its place. Entries are erased before any envelope is posted, or an object that
  // came home and left again could be on its way back by then.
  for (const ObjectId id : std::exchange(to_erase_, {}))
    realm_.directory->Forget(id, dungeon_.id());
  post_.OnPlaced();
  for (SharedInput& input : std::exchange(for_registrar_, {})) {
    realm_.registrar->PostReserved(MakeTask(std::move(input)));
  }
}

}  // namespace realmkeep
