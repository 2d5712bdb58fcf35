#include "realm/cluster/postgres/writes.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "base/status.h"
#include "proto/commit.pb.h"
#include "realm/store/records.h"
#include "task/post/directory.h"

namespace realmkeep::postgres {
namespace {

uint64_t NumberOf(DungeonId stream) { return static_cast<uint32_t>(stream); }

template <class Streams>
Parameter ArrayOf(const Streams& streams) {
  Parameter array = Parameter::Integers();
  for (const DungeonId stream : streams) array.Add(NumberOf(stream));
  return array;
}

// The bulk of one write. A statement takes no more than 1 GiB, so what is past a piece's worth
// goes ahead of it, to the table `staged`.
class Cargo {
 public:
  explicit Cargo(const Writer& writer) : writer_(writer) {}

  size_t piece_bytes() const { return writer_.piece_bytes; }
  void Count(size_t rows) { rows_ += rows; }

  // `place` is where the statement looks for the data, if it finds a null in the array.
  void Add(std::string_view data, int64_t place, Parameter& array) {
    bytes_ += data.size();
    ++rows_;
    if (bytes_ <= piece_bytes()) return array.Add(data);
    array.AddNull();
    staged_.emplace_back(place, data);
  }

  absl::StatusOr<Rows> Send(const char* sql, Arguments arguments) const {
    Connection& connection = writer_.connection;
    if (staged_.empty()) return connection.Query(sql, arguments, Patience());
    if (!writer_.is_in_transaction) RK_RETURN_IF_ERROR(connection.Execute("BEGIN").status());
    for (size_t next = 0; next < staged_.size();) {
      Parameter places = Parameter::Integers(), data = Parameter::ByteStrings();
      do {
        places.Add(static_cast<uint64_t>(staged_[next].first));
        data.Add(staged_[next].second);
      } while (++next < staged_.size() && data.size() < piece_bytes());
      RK_RETURN_IF_ERROR(
          connection
              .Query("INSERT INTO realmkeep.staged SELECT pg_backend_pid(), unnest($1), unnest($2)",
                     {places, data}, Patience())
              .status());
    }
    RK_ASSIGN_OR_RETURN(Rows rows, connection.Query(sql, arguments, Patience()));
    const std::string end = writer_.is_in_transaction ? "" : "COMMIT";
    RK_RETURN_IF_ERROR(
        connection.Execute("DELETE FROM staged WHERE session = pg_backend_pid();" + end, Patience())
            .status());
    return rows;
  }

 private:
  // About a tenth of the speed that one core and a slow disk have.
  Duration Patience() const {
    constexpr size_t kBytesPerMicrosecond = 4, kMicrosecondsPerRow = 200;
    const size_t work = bytes_ / kBytesPerMicrosecond + rows_ * kMicrosecondsPerRow;
    return writer_.slack * (kPatience + Duration(static_cast<int64_t>(work)));
  }

  const Writer& writer_;
  size_t bytes_ = 0;
  size_t rows_ = 0;
  std::vector<std::pair<int64_t, std::string_view>> staged_;
};

struct BlobColumns {
  void Add(const Blob& blob, uint64_t its_place, Cargo& cargo) {
    std::string_view rest = blob.data;
    for (uint64_t number = 0; number == 0 || !rest.empty(); ++number) {
      const std::string_view head = rest.substr(0, cargo.piece_bytes());
      rest.remove_prefix(head.size());
      stream.Add(NumberOf(blob.stream));
      place.Add(its_place);
      piece.Add(number);
      size.Add(blob.size);
      checksum.Add(blob.checksum);
      cargo.Add(head, ++count, data);
    }
  }

  Parameter stream = Parameter::Integers(), place = stream, piece = stream, size = stream,
            checksum = stream;
  Parameter data = Parameter::ByteStrings();
  int64_t count = 0;
};

struct OwnerColumns {
  explicit OwnerColumns(const std::map<DungeonId, Owner>& owners) {
    for (const auto& [id, owner] : owners) {
      if (id != kRealmStream) Add(id, owner);
      if (id == kRegistrar) Add(kRealmStream, owner);
    }
  }

  void Add(DungeonId id, Owner owner) {
    stream.Add(NumberOf(id));
    node.Add(owner.node);
    epoch.Add(owner.epoch);
  }

  Parameter stream = Parameter::Integers(), node = stream, epoch = stream;
};

struct RecordColumns {
  RecordColumns(const std::map<RecordKey, std::optional<Blob>>& records, Cargo& cargo) {
    int64_t place = 0;
    for (const auto& [key, blob] : records) {
      --place;
      kind.Add(key.kind);
      name.Add(key.name);
      size.Add(blob ? blob->size : UINT64_MAX);
      checksum.Add(blob ? blob->checksum : 0);
      if (blob) {
        cargo.Add(blob->data, place, data);
      } else {
        data.AddNull();
      }
    }
  }

  Parameter kind = Parameter::Integers(), size = kind, checksum = kind;
  Parameter name = Parameter::ByteStrings(), data = name;
};

// The last row of each object, in the order of the index.
struct DirectoryColumns {
  explicit DirectoryColumns(std::span<const DirectoryRow> rows) {
    std::vector<std::pair<ObjectId, size_t>> order;
    order.reserve(rows.size());
    for (const DirectoryRow& row : rows) order.emplace_back(row.object, order.size());
    std::ranges::sort(order);
    for (size_t i = 0; i < order.size(); ++i) {
      const auto& [object, index] = order[i];
      if (i + 1 < order.size() && order[i + 1].first == object) continue;
      birthplace.Add(NumberOf(object.birthplace()));
      high.Add(object.high);
      low.Add(object.low);
      dungeon.Add(NumberOf(rows[index].dungeon));
    }
  }

  Parameter birthplace = Parameter::Integers(), high = birthplace, low = birthplace,
            dungeon = birthplace;
};

// Whether a survey would report any of it.
bool IsNews(const Store::Batch& batch) {
  const auto is_followed = [](const auto& record) { return IsFollowed(record.first); };
  return !batch.snapshots.empty() || !batch.dropped.empty() || !batch.owners.empty() ||
         std::ranges::count(batch.journal, kRealmStream, &Blob::stream) > 0 ||
         std::ranges::any_of(batch.records, is_followed);
}

}  // namespace

absl::StatusOr<uint64_t> Writer::Append(uint64_t number, const Store::Batch& batch) const {
  Cargo cargo(*this);
  BlobColumns blobs;
  std::map<DungeonId, uint64_t> places;
  std::set<DungeonId> born, journalled;
  for (const Blob& blob : batch.snapshots) {
    born.insert(blob.stream);
    blobs.Add(blob, ++places[blob.stream], cargo);
  }
  for (const Blob& blob : batch.journal) {
    journalled.insert(blob.stream);
    blobs.Add(blob, ++places[blob.stream], cargo);
  }
  const OwnerColumns owners(batch.owners);
  const RecordColumns records(batch.records, cargo);
  const DirectoryColumns rows(batch.rows);
  cargo.Count(batch.rows.size() + batch.owners.size() + batch.dropped.size());
  constexpr const char* kAppend = R"(
    SELECT realmkeep.append($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16,
                            $17, $18, $19, $20, $21, $22, $23, $24, $25, $26))";
  // clang-format off
  RK_ASSIGN_OR_RETURN(const Rows version, cargo.Send(kAppend, {
      self.boot, self.era, number, batch.clock.count(), IsNews(batch),
      ArrayOf(born), ArrayOf(journalled), ArrayOf(batch.dropped),
      blobs.stream, blobs.place, blobs.piece, blobs.size, blobs.checksum, blobs.data,
      owners.stream, owners.node, owners.epoch,
      records.kind, records.name, records.size, records.checksum, records.data,
      rows.birthplace, rows.high, rows.low, rows.dungeon}));
  // clang-format on
  return version[0].Integer(0);
}

absl::Status Writer::Compact(const Store::Compaction& compaction) const {
  // Each snapshot takes the place of many rows.
  constexpr size_t kRowsPerSnapshot = 10;
  Cargo cargo(*this);
  BlobColumns blobs;
  for (const Blob& blob : compaction.snapshots)
    blobs.Add(blob, compaction.positions.at(blob.stream), cargo);
  cargo.Count(kRowsPerSnapshot * compaction.snapshots.size());
  return cargo
      .Send("SELECT realmkeep.compact($1, $2, $3, $4, $5, $6, $7, $8)",
            {self.boot, self.era, blobs.stream, blobs.place, blobs.piece, blobs.size,
             blobs.checksum, blobs.data})
      .status();
}

}  // namespace realmkeep::postgres
