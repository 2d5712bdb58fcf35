#include "realm/cluster/postgres/cut.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/status.h"
#include "proto/commit.pb.h"
#include "proto/serialized.h"
#include "realm/cluster/postgres/tables.h"

namespace realmkeep::postgres {
namespace {

using cluster::Database;

// A read that has to wait for the disk is slow to begin, and a cut cannot be taken up again.
constexpr Duration kPatienceOfReads = 5 * kPatience;

class PostgresCut final : public WholeCut {
 public:
  // Of an empty database.
  PostgresCut() = default;

  absl::Status Begin(Pool::Loan connection, std::optional<Database::Identity> self) {
    connection_ = std::move(connection);
    const std::string check =
        self ? fmt::format("SELECT realmkeep.check_node({}, {});", self->boot, self->era) : "";
    RK_ASSIGN_OR_RETURN(const Rows realm, connection_->Execute(fmt::format(R"(
      BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {}
      SET LOCAL enable_seqscan = off;
      SET LOCAL enable_bitmapscan = off;
      SELECT version, last_boot, greatest(clock, (SELECT max(clock) FROM nodes)),
             (SELECT version FROM blobs WHERE stream = 0 ORDER BY number DESC LIMIT 1),
             (SELECT owner FROM streams WHERE stream = 0)
        FROM realm)",
                                                                           check)));
    if (realm.size() != 1) return Damaged("the table `realm` does not have one row");
    version_ = realm[0].Integer(0);
    latest_.set_boot(static_cast<uint32_t>(realm[0].Integer(1)));
    latest_.set_clock_us(static_cast<int64_t>(realm[0].Integer(2)));
    realm_position_ = realm[0].Integer(3);
    const uint64_t registrars_node = realm[0].Integer(4);

    RK_ASSIGN_OR_RETURN(
        const Rows streams,
        connection_->Query(
            "SELECT stream, first, last, owner FROM streams WHERE last > 0 ORDER BY stream"));
    streams_.reserve(streams.size());
    for (const Row& row : streams) {
      const Stream& stream =
          streams_.emplace_back(Stream{DungeonId(row.Integer(0)), row.Integer(1), row.Integer(2)});
      position_ += stream.last;
      const uint64_t in_charge = row.Integer(3) != 0 ? row.Integer(3) : registrars_node;
      if (stream.last > stream.first && (!self || in_charge == self->boot))
        changed_.push_back(stream.id);
    }
    return absl::OkStatus();
  }

  uint64_t version() const override { return version_; }
  uint64_t position() const override { return position_; }

  uint64_t PositionOf(DungeonId id) const override {
    const Stream* const stream = Find(id);
    RK_CHECK(stream != nullptr);
    return id == kRealmStream ? realm_position_ : stream->last;
  }

  std::vector<DungeonId> Streams() const override {
    std::vector<DungeonId> ids;
    ids.reserve(streams_.size());
    for (const Stream& stream : streams_) ids.push_back(stream.id);
    return ids;
  }

  std::vector<DungeonId> ChangedStreams() const override { return changed_; }

  absl::StatusOr<std::vector<Blob>> Read(DungeonId id) const override {
    const Stream* const stream = Find(id);
    if (stream == nullptr) return Damaged("its snapshot is missing");
    constexpr const char* kBlobs = R"(
      SELECT piece, size, checksum, data FROM blobs WHERE stream = $1 AND number BETWEEN $2 AND $3
        ORDER BY number, piece)";
    RK_ASSIGN_OR_RETURN(const Rows rows,
                        Query(kBlobs, {static_cast<uint32_t>(id), stream->first, stream->last}));
    std::vector<Blob> blobs;
    for (const Row& row : rows) {
      // The checksum is of the whole, so it tells if a piece is missing.
      if (row.Integer(0) == 0) {
        blobs.push_back(BlobIn(row, id, 1, 3));
      } else if (!blobs.empty()) {
        blobs.back().data += row.Bytes(3);
      }
    }
    if (blobs.size() != stream->last - stream->first + 1) return Damaged("its journal has gaps");
    if (id == kRealmStream) blobs.push_back(Blob::Pack(kRealmStream, Serialized(latest_)));
    return blobs;
  }

  // A page at a time, since all parked objects together may be more than memory holds.
  absl::Status VisitRecords(uint32_t kind, RecordVisitor visit) const override {
    if (connection_ == nullptr) return absl::OkStatus();
    constexpr size_t kPage = 256;
    constexpr const char* kRecords = R"(
      SELECT name, size, checksum, data FROM records
        WHERE kind = $1 AND name >= $2 AND data IS NOT NULL ORDER BY name LIMIT $3)";
    for (RecordKey key{.kind = kind};; key.name += '\0') {
      RK_ASSIGN_OR_RETURN(const Rows rows,
                          Query(kRecords, {kind, Parameter::Bytes(key.name), kPage}));
      for (const Row& row : rows) {
        key.name = row.Bytes(0);
        RK_RETURN_IF_ERROR(visit(key, BlobIn(row, kRealmStream, 1, 3)));
      }
      if (rows.size() < kPage) return absl::OkStatus();
    }
  }

  absl::StatusOr<std::vector<DirectoryRow>> RowsBornIn(
      std::span<const DungeonId> birthplaces) const override {
    Parameter list = Parameter::Integers();
    for (const DungeonId birthplace : birthplaces) list.Add(static_cast<uint32_t>(birthplace));
    return ReadRows("SELECT high, low, dungeon FROM directory WHERE birthplace = ANY($1)", {list});
  }

  absl::StatusOr<std::vector<DirectoryRow>> AllRows() const override {
    return ReadRows("SELECT high, low, dungeon FROM directory", {});
  }

 private:
  struct Stream {
    DungeonId id;
    // The numbers of its snapshot and of its latest blob.
    uint64_t first = 0;
    uint64_t last = 0;
  };

  const Stream* Find(DungeonId id) const {
    const auto found = std::ranges::lower_bound(streams_, id, {}, &Stream::id);
    return found != streams_.end() && found->id == id ? &*found : nullptr;
  }

  absl::StatusOr<std::vector<DirectoryRow>> ReadRows(const char* sql, Arguments arguments) const {
    std::vector<DirectoryRow> found;
    if (connection_ == nullptr) return found;
    RK_ASSIGN_OR_RETURN(const Rows rows, Query(sql, arguments));
    found.reserve(rows.size());
    for (const Row& row : rows)
      found.push_back({{row.Integer(0), row.Integer(1)}, DungeonId(row.Integer(2))});
    std::ranges::sort(found, {}, &DirectoryRow::object);
    return found;
  }

  absl::StatusOr<Rows> Query(const char* sql, Arguments arguments) const {
    const std::lock_guard lock(mutex_);
    return connection_->Query(sql, arguments, kPatienceOfReads);
  }

  mutable std::mutex mutex_;
  Pool::Loan connection_;
  uint64_t version_ = 0;
  uint64_t position_ = 0;
  uint64_t realm_position_ = 0;
  proto::RealmCommit latest_;
  std::vector<Stream> streams_;
  std::vector<DungeonId> changed_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WholeCut>> OpenCut(Pool::Loan connection,
                                                  std::optional<Database::Identity> self) {
  auto cut = std::make_unique<PostgresCut>();
  if (!self) {
    RK_ASSIGN_OR_RETURN(const bool is_installed, RealmTables().IsInstalled(*connection));
    if (!is_installed) return cut;
  }
  RK_RETURN_IF_ERROR(cut->Begin(std::move(connection), self));
  return cut;
}

}  // namespace realmkeep::postgres
