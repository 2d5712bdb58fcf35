#include "realm/cluster/memory_database.h"

#include <algorithm>

#include "base/limits.h"
#include "base/status.h"
#include "proto/commit.pb.h"
#include "proto/serialized.h"
#include "realm/store/records.h"
#include "task/post/directory.h"

namespace realmkeep::cluster {

struct MemoryDatabase::Contents {
  struct Node {
    bool is_live() const { return record.state() != proto::NodeRecord::FENCED; }

    proto::NodeRecord record;
    uint32_t era = 0;
    uint64_t batch = 0;
    Duration expires{};
    std::vector<uint32_t> unreachable;
  };

  // By position, which for the realm's stream is the version. The first is the snapshot.
  using Stream = std::map<uint64_t, std::shared_ptr<const Blob>>;

  template <class Value>
  struct Versioned {
    Value value;
    uint64_t version = 0;
  };

  Owner OwnerOf(DungeonId stream) const {
    const auto found = owners.find(stream == kRealmStream ? kRegistrar : stream);
    return found != owners.end() ? found->second.value : Owner();
  }

  bool IsInCharge(uint32_t node, DungeonId stream) const {
    const uint32_t owner = OwnerOf(stream).node;
    return (owner != 0 ? owner : OwnerOf(kRegistrar).node) == node;
  }

  void Fence(Node& node) {
    if (node.is_live()) ++version;
    node.record.set_state(proto::NodeRecord::FENCED);
  }

  void GiveRegistrarTo(uint32_t node) {
    owners[kRegistrar] = {{node, OwnerOf(kRegistrar).epoch + 1}, ++version};
  }

  uint64_t version = 0;
  uint64_t position = 0;
  // On the database's clock, when the realm's read zero; and the latest that a batch has saved.
  Duration clock_zero{};
  Duration clock{};
  std::map<uint32_t, Node> nodes;
  std::map<DungeonId, Versioned<Owner>> owners;
  std::map<DungeonId, Stream> streams;
  // An erased one stays, without its blob, unless it was a parked object.
  std::map<RecordKey, Versioned<std::shared_ptr<const Blob>>> records;
  std::map<ObjectId, DungeonId> rows;
};

class MemoryDatabase::Reader final : public Cut {
 public:
  Reader(Replica contents, uint32_t node) : contents_(std::move(contents)), node_(node) {}

  uint64_t version() const override { return contents_->version; }
  uint64_t position() const override { return contents_->position; }
  uint64_t PositionOf(DungeonId stream) const override {
    return contents_->streams.at(stream).rbegin()->first;
  }

  std::vector<DungeonId> Streams() const override {
    std::vector<DungeonId> ids;
    for (const auto& [id, stream] : contents_->streams) ids.push_back(id);
    return ids;
  }

  std::vector<DungeonId> ChangedStreams() const override {
    std::vector<DungeonId> ids;
    for (const auto& [id, stream] : contents_->streams) {
      if (stream.size() > 1 && (node_ == 0 || contents_->IsInCharge(node_, id))) ids.push_back(id);
    }
    return ids;
  }

  absl::StatusOr<std::vector<Blob>> Read(DungeonId id) const override {
    const auto stream = contents_->streams.find(id);
    if (stream == contents_->streams.end()) return Damaged("its snapshot is missing");
    std::vector<Blob> blobs;
    for (const auto& [position, blob] : stream->second) blobs.push_back(*blob);
    if (id != kRealmStream) return blobs;
    proto::RealmCommit latest;
    latest.set_boot(contents_->nodes.rbegin()->first);
    latest.set_clock_us(contents_->clock.count());
    blobs.push_back(Blob::Pack(kRealmStream, Serialized(latest)));
    return blobs;
  }

  absl::Status VisitRecords(uint32_t kind, RecordVisitor visit) const override {
    for (const auto& [key, record] : contents_->records) {
      if (key.kind == kind && record.value != nullptr)
        RK_RETURN_IF_ERROR(visit(key, *record.value));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<DirectoryRow>> RowsBornIn(
      std::span<const DungeonId> birthplaces) const override {
    std::vector<DirectoryRow> rows;
    for (const auto& [object, dungeon] : contents_->rows) {
      if (std::ranges::count(birthplaces, object.birthplace()) > 0)
        rows.push_back({object, dungeon});
    }
    return rows;
  }

 private:
  const Replica contents_;
  const uint32_t node_;
};

MemoryDatabase::MemoryDatabase(std::shared_ptr<const Clock> clock)
    : clock_(std::move(clock)), contents_(std::make_shared<Contents>()) {}

MemoryDatabase::Replica MemoryDatabase::Replicate() const {
  const std::lock_guard lock(mutex_);
  return contents_;
}

void MemoryDatabase::Promote(const Replica& replica) {
  const std::lock_guard lock(mutex_);
  contents_ = std::make_shared<Contents>(*replica);
  ++era_;
}

std::map<ObjectId, DungeonId> MemoryDatabase::Rows() const { return Replicate()->rows; }

MemoryDatabase::Contents& MemoryDatabase::Edit() {
  if (contents_.use_count() > 1) contents_ = std::make_shared<Contents>(*contents_);
  return *contents_;
}

absl::Status MemoryDatabase::Check(Identity self) const {
  if (self.era != era_) return Outdated();
  const auto node = contents_->nodes.find(self.boot);
  return node != contents_->nodes.end() && node->second.is_live() ? absl::OkStatus() : Fenced();
}

Database::Leases MemoryDatabase::AllLeases() const {
  Leases leases{.version = contents_->version, .now = Now()};
  for (const auto& [boot, node] : contents_->nodes) {
    if (node.is_live() && node.era == era_)
      leases.all.push_back({boot, node.record.name(), node.expires, node.unreachable});
  }
  return leases;
}

absl::StatusOr<Database::Joined> MemoryDatabase::Join(const proto::NodeRecord& self,
                                                      std::span<const uint32_t> lapsed) {
  const std::lock_guard lock(mutex_);
  Contents& all = Edit();
  size_t live = 0, joining = 0, namesakes = 0;
  for (auto& [boot, node] : all.nodes) {
    if (node.era != era_ || (std::ranges::count(lapsed, boot) > 0 && node.expires < Now()))
      all.Fence(node);
    if (!node.is_live()) continue;
    ++live;
    joining += node.record.state() == proto::NodeRecord::JOINING ? 1 : 0;
    namesakes += node.record.name() == self.name() ? 1 : 0;
  }
  if (namesakes > 0) return Unavailable("there is a node {} already", self.name());
  if (live > 0 && joining == live) return Unavailable("another node is bringing the realm up");
  if (live >= limits::kMaxNodes)
    return Refused("the cluster is at its limit of {} nodes", limits::kMaxNodes);

  const uint32_t boot = all.nodes.empty() ? 1 : all.nodes.rbegin()->first + 1;
  Contents::Node& node = all.nodes[boot] = {
      .record = self, .era = era_, .expires = Now() + Milliseconds(limits::kLeaseMs)};
  node.record.set_boot(boot);
  node.record.set_state(proto::NodeRecord::JOINING);
  ++all.version;
  if (live == 0) {
    all.clock_zero = Now() - all.clock;
    all.GiveRegistrarTo(boot);
  }
  return Joined{{boot, era_}, live == 0, Now() - all.clock_zero};
}

absl::StatusOr<Database::Leases> MemoryDatabase::ReadLeases() {
  const std::lock_guard lock(mutex_);
  return AllLeases();
}

absl::StatusOr<Database::Leases> MemoryDatabase::Renew(Identity self,
                                                       std::span<const uint32_t> unreachable) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  Contents::Node& node = Edit().nodes.at(self.boot);
  node.expires = Now() + Milliseconds(limits::kLeaseMs);
  node.unreachable.assign(unreachable.begin(), unreachable.end());
  return AllLeases();
}

absl::Status MemoryDatabase::Fence(Identity self, uint32_t node, bool only_if_lapsed) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  Contents& all = Edit();
  const auto found = all.nodes.find(node);
  if (found != all.nodes.end() && (!only_if_lapsed || found->second.expires < Now()))
    all.Fence(found->second);
  return absl::OkStatus();
}

absl::Status MemoryDatabase::Advance(Identity self, uint32_t node, proto::NodeRecord::State state) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  Contents& all = Edit();
  const auto found = all.nodes.find(node);
  if (found == all.nodes.end() || found->second.record.state() >= state) return absl::OkStatus();
  found->second.record.set_state(state);
  ++all.version;
  return absl::OkStatus();
}

absl::Status MemoryDatabase::TakeRegistrar(Identity self) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  if (!Check({contents_->OwnerOf(kRegistrar).node, era_}).ok()) Edit().GiveRegistrarTo(self.boot);
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> MemoryDatabase::Append(Identity self, uint64_t number,
                                                const Store::Batch& batch) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  const uint64_t last = contents_->nodes.at(self.boot).batch;
  if (number > last + 1) return Fenced();
  if (number <= last) return contents_->version;
  for (const Blob& blob : batch.journal) {
    if (contents_->OwnerOf(blob.stream).node == self.boot) continue;
    return Refused("this node does not own stream {}", static_cast<uint32_t>(blob.stream));
  }

  Contents& all = Edit();
  all.nodes.at(self.boot).batch = number;
  all.clock = std::max(all.clock, batch.clock);
  const auto is_followed = [](const auto& record) { return IsFollowed(record.first); };
  if (!batch.snapshots.empty() || !batch.dropped.empty() || !batch.owners.empty() ||
      std::ranges::count(batch.journal, kRealmStream, &Blob::stream) > 0 ||
      std::ranges::any_of(batch.records, is_followed)) {
    ++all.version;
  }

  const auto add = [&](const Blob& blob) {
    ++all.position;
    all.streams[blob.stream][blob.stream == kRealmStream ? all.version : all.position] =
        std::make_shared<Blob>(blob);
  };
  for (const Blob& blob : batch.snapshots) {
    add(blob);
    if (blob.stream != kRealmStream && blob.stream != kRegistrar)
      all.owners[blob.stream] = {{self.boot, 1}, all.version};
  }
  std::ranges::for_each(batch.journal, add);
  for (const auto& [stream, owner] : batch.owners) all.owners[stream] = {owner, all.version};
  for (const DungeonId stream : batch.dropped) {
    all.streams.erase(stream);
    all.owners.erase(stream);
  }
  for (const auto& [key, blob] : batch.records) {
    all.records[key] = {blob ? std::make_shared<Blob>(*blob) : nullptr, all.version};
    if (!blob && !IsFollowed(key)) all.records.erase(key);
  }
  for (const auto& [object, dungeon] : batch.rows) {
    all.rows[object] = dungeon;
    if (dungeon == DungeonId::kNone) all.rows.erase(object);
  }
  return all.version;
}

absl::Status MemoryDatabase::Compact(Identity self, const Store::Compaction& compaction) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  Contents& all = Edit();
  for (const Blob& blob : compaction.snapshots) {
    const uint64_t position = compaction.positions.at(blob.stream);
    const auto found = all.streams.find(blob.stream);
    if (found == all.streams.end() || !all.IsInCharge(self.boot, blob.stream)) continue;
    Contents::Stream& stream = found->second;
    if (position <= stream.begin()->first) continue;
    stream.erase(stream.begin(), stream.upper_bound(position));
    stream[position] = std::make_shared<Blob>(blob);
  }
  return absl::OkStatus();
}

absl::StatusOr<Store::Sizes> MemoryDatabase::Measure(Identity self) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  Store::Sizes sizes;
  for (const auto& [id, stream] : contents_->streams) {
    if (!contents_->IsInCharge(self.boot, id)) continue;
    for (const auto& [position, blob] : stream)
      (position == stream.begin()->first ? sizes.snapshot_bytes : sizes.journal_bytes) +=
          blob->size;
  }
  return sizes;
}

absl::StatusOr<Database::Changes> MemoryDatabase::Survey(Identity self, uint64_t since) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  const Contents& all = *contents_;
  Changes changes{.version = all.version};
  if (all.version <= since) return changes;

  std::map<std::string, uint32_t> last_named;
  for (const auto& [boot, node] : all.nodes) last_named[node.record.name()] = boot;
  for (const auto& [boot, node] : all.nodes) {
    if (last_named[node.record.name()] == boot) changes.nodes.push_back(node.record);
  }
  for (const auto& [stream, owner] : all.owners) {
    if (owner.version > since) changes.owners[stream] = owner.value;
  }
  if (const auto realm = all.streams.find(kRealmStream); realm != all.streams.end()) {
    changes.is_whole = realm->second.begin()->first > since;
    for (const auto& [version, blob] : realm->second) {
      if (version > since) changes.realm.push_back(*blob);
    }
  }
  for (const auto& [key, record] : all.records) {
    if (record.version <= since || !IsFollowed(key)) continue;
    changes.records[key] = record.value != nullptr ? std::optional(*record.value) : std::nullopt;
  }
  return changes;
}

absl::StatusOr<std::vector<DirectoryRow>> MemoryDatabase::ReadRows(
    Identity self, std::span<const ObjectId> objects) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  std::vector<DirectoryRow> rows;
  for (const ObjectId object : objects) {
    const auto found = contents_->rows.find(object);
    rows.push_back({object, found != contents_->rows.end() ? found->second : DungeonId::kNone});
  }
  return rows;
}

absl::StatusOr<std::optional<Blob>> MemoryDatabase::ReadRecord(Identity self,
                                                               const RecordKey& key) {
  const std::lock_guard lock(mutex_);
  RK_RETURN_IF_ERROR(Check(self));
  const auto found = contents_->records.find(key);
  const bool is_there = found != contents_->records.end() && found->second.value != nullptr;
  return is_there ? std::optional(*found->second.value) : std::nullopt;
}

absl::StatusOr<std::unique_ptr<Database::Cut>> MemoryDatabase::OpenCut(
    std::optional<Identity> self) {
  const std::lock_guard lock(mutex_);
  if (self) RK_RETURN_IF_ERROR(Check(*self));
  return std::make_unique<Reader>(contents_, self ? self->boot : 0);
}

}  // namespace realmkeep::cluster
