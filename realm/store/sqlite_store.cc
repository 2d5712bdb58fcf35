#include "realm/store/sqlite_store.h"

#include <map>
#include <mutex>
#include <span>

#include "base/check.h"
#include "base/log.h"
#include "base/status.h"
#include "realm/store/disk.h"
#include "realm/store/high_water.h"
#include "realm/store/sqlite.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using sqlite::Connection;
using sqlite::Row;

constexpr uint64_t kApplicationId = 0x524C4D4B;  // "RLMK"

// What a journal row costs beside its commits, so that a run of tiny ones is compacted too.
constexpr uint64_t kRowBytes = 32;

constexpr const char* kTablesOfVersion1 = R"(
  CREATE TABLE snapshots(stream INTEGER PRIMARY KEY, size INTEGER, checksum INTEGER, data BLOB);
  CREATE TABLE journal(position INTEGER PRIMARY KEY, stream INTEGER, size INTEGER,
                       checksum INTEGER, data BLOB);
  CREATE TABLE extent(trimmed INTEGER, last INTEGER);
  INSERT INTO extent VALUES(0, 0);
)";

constexpr const char* kTablesOfVersion2 = R"(
  CREATE TABLE records(kind INTEGER, name BLOB, size INTEGER, checksum INTEGER, data BLOB,
                       PRIMARY KEY(kind, name));
  CREATE TABLE record_sums(kind INTEGER PRIMARY KEY, sum INTEGER);
  CREATE TABLE pieces(position INTEGER, stream INTEGER, number INTEGER, data BLOB,
                      PRIMARY KEY(position, stream, number));
  PRAGMA user_version = 2;
)";

// What a snapshot's pieces have for a position. The journal's begin at 1.
constexpr uint64_t kSnapshotPosition = 0;

// A small log keeps the file's size close to that of its contents.
constexpr const char* kWriterSettings = R"(
  PRAGMA synchronous = FULL;
  PRAGMA wal_autocheckpoint = 256;
  PRAGMA journal_size_limit = 1048576;
  PRAGMA temp_store = MEMORY;
)";

uint64_t Number(DungeonId stream) { return static_cast<uint32_t>(stream); }

// From a row that begins with its size, checksum and data.
Blob BlobIn(const Row& row, DungeonId stream) {
  return {stream, row.Integer(0), row.Integer(1), std::string(row.Bytes(2))};
}

// Of the checksums of all records of a kind, modulo 2^64. It shows when one is missing.
absl::StatusOr<uint64_t> SumOfRecords(Connection& connection, uint32_t kind) {
  uint64_t sum = 0;
  RK_RETURN_IF_ERROR(connection.Query("SELECT sum FROM record_sums WHERE kind = ?", {kind},
                                      [&](const Row& row) { sum = row.Integer(0); }));
  return sum;
}

absl::StatusOr<uint64_t> VersionOf(Connection& connection) {
  return connection.Scalar("PRAGMA user_version");
}

// Checked before SQLite sees the file, which would take a tiny one for a new database, and delete
// its log.
absl::Status CheckPresent(const fs::path& file) {
  constexpr uintmax_t kSmallestPageBytes = 512;
  std::error_code error;
  const uintmax_t size = fs::file_size(file, error);
  if (error == std::errc::no_such_file_or_directory) {
    // A reader leaves an empty log behind.
    if (fs::is_empty(WithSuffix(file, "-wal"), error) || error) {
      return NotFound("there is no such file");
    }
    return Damaged("the file is missing, but its -wal file is there");
  }
  if (error) return Unavailable("{}", error.message());
  if (size == 0) return Damaged("the file is empty");
  return size < kSmallestPageBytes ? Damaged("it is too short for a saved realm")
                                   : absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Connection>> Connect(const fs::path& file, Connection::Mode mode) {
  RK_RETURN_IF_ERROR(CheckPresent(file));
  // First, since a daemon may be raising it.
  const uint64_t mark = HighWaterMark::Read(file);
  RK_ASSIGN_OR_RETURN(auto connection, Connection::Open(file, mode));
  RK_ASSIGN_OR_RETURN(const uint64_t application, connection->Scalar("PRAGMA application_id"));
  RK_ASSIGN_OR_RETURN(const uint64_t version, VersionOf(*connection));
  if (application != kApplicationId || version == 0) return Damaged("it is not a saved realm");
  if (version > kFormatVersion) {
    return Refused("it has format version {}, and this Realmkeep reads up to {}: use a newer one",
                   version, kFormatVersion);
  }
  // No checksum covers the version, and a lower one would hide the records. It is asked again, in
  // one statement with the tables, since a daemon may be migrating the file.
  RK_ASSIGN_OR_RETURN(
      const uint64_t has_its_tables,
      connection->Scalar("SELECT (user_version >= 2) = EXISTS(SELECT * FROM sqlite_schema WHERE "
                         "name = 'records') FROM pragma_user_version"));
  if (has_its_tables == 0) return Damaged("its tables are not those of version {}", version);
  RK_ASSIGN_OR_RETURN(
      const uint64_t height,
      connection->Scalar("SELECT last + EXISTS(SELECT * FROM snapshots) FROM extent"));
  if (height < mark) {
    return Damaged(
        "it lacks changes that were saved, so its -wal file is damaged or missing; to go on "
        "without them, delete {}{}",
        file.filename().string(), HighWaterMark::kSuffix);
  }
  return connection;
}

// Under another name until it is whole, so that a file with the real name is never half made.
absl::Status Create(const fs::path& file) {
  const fs::path draft = WithSuffix(file, ".new");
  std::error_code error;
  for (const char* suffix : {"", "-journal", "-wal", "-shm"}) {
    fs::remove(WithSuffix(draft, suffix), error);
  }
  {
    RK_ASSIGN_OR_RETURN(auto connection, Connection::Open(draft, Connection::Mode::kCreate));
    connection->CheckpointOnClose();
    const std::string sql = fmt::format(
        "BEGIN; PRAGMA application_id = {}; {} {} COMMIT;"
        "PRAGMA journal_mode = WAL;",
        kApplicationId, kTablesOfVersion1, kTablesOfVersion2);
    RK_RETURN_IF_ERROR(connection->Execute(sql.c_str()));
  }
  HighWaterMark::Remove(file);
  fs::rename(draft, file, error);
  if (error) return Unavailable("{}", error.message());
  // The folder may be as new as the file.
  const fs::path folder = fs::absolute(file).parent_path();
  RK_RETURN_IF_ERROR(Sync(folder));
  return Sync(folder / "..");
}

class SqliteReader final : public StoreReader {
 public:
  explicit SqliteReader(std::unique_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  // Begins the one read transaction, and indexes the journal, which has no index on disk so that
  // appending to it stays cheap.
  absl::Status Begin() {
    RK_RETURN_IF_ERROR(connection_->Execute("BEGIN"));
    RK_ASSIGN_OR_RETURN(uint64_t expected, connection_->Scalar("SELECT trimmed FROM extent"));
    RK_ASSIGN_OR_RETURN(position_, connection_->Scalar("SELECT last FROM extent"));
    RK_ASSIGN_OR_RETURN(version_, VersionOf(*connection_));
    if (version_ >= 2) {
      RK_ASSIGN_OR_RETURN(has_pieces_, connection_->Scalar("SELECT EXISTS(SELECT * FROM pieces)"));
    }
    bool gapless = true;
    RK_RETURN_IF_ERROR(connection_->Query(
        "SELECT position, stream FROM journal ORDER BY position", {}, [&](const Row& row) {
          gapless &= row.Integer(0) == ++expected;
          positions_[DungeonId(row.Integer(1))].push_back(row.Integer(0));
        }));
    if (!gapless || expected != position_) return Damaged("its journal has gaps");
    return connection_->Query(
        "SELECT stream FROM snapshots ORDER BY stream", {},
        [&](const Row& row) { streams_.push_back(DungeonId(row.Integer(0))); });
  }

  uint64_t position() const override { return position_; }
  std::vector<DungeonId> Streams() const override { return streams_; }

  std::vector<DungeonId> ChangedStreams() const override {
    std::vector<DungeonId> streams;
    for (const auto& [stream, positions] : positions_) streams.push_back(stream);
    return streams;
  }

  absl::StatusOr<std::vector<Blob>> Read(DungeonId stream) const override {
    std::vector<Blob> blobs;
    const auto add = [&](const Row& row) { blobs.push_back(BlobIn(row, stream)); };
    const std::lock_guard lock(mutex_);
    RK_RETURN_IF_ERROR(connection_->Query(
        "SELECT size, checksum, data FROM snapshots WHERE stream = ?", {Number(stream)}, add));
    if (blobs.empty()) return Damaged("its snapshot is missing");
    RK_RETURN_IF_ERROR(AddPieces(kSnapshotPosition, blobs.back()));
    const auto positions = positions_.find(stream);
    if (positions == positions_.end()) return blobs;
    for (const uint64_t position : positions->second) {
      RK_RETURN_IF_ERROR(connection_->Query(
          "SELECT size, checksum, data FROM journal WHERE position = ?", {position}, add));
      RK_RETURN_IF_ERROR(AddPieces(position, blobs.back()));
    }
    if (blobs.size() != positions->second.size() + 1) return Damaged("its journal has gaps");
    return blobs;
  }

  absl::Status VisitRecords(uint32_t kind, RecordVisitor visit) const override {
    if (version_ < 2) return absl::OkStatus();
    absl::Status status;
    const std::lock_guard lock(mutex_);
    RK_ASSIGN_OR_RETURN(uint64_t unseen, SumOfRecords(*connection_, kind));
    RK_RETURN_IF_ERROR(connection_->Query(
        "SELECT size, checksum, data, name FROM records WHERE kind = ? ORDER BY name", {kind},
        [&](const Row& row) {
          unseen -= row.Integer(1);
          if (status.ok())
            status = visit({kind, std::string(row.Bytes(3))}, BlobIn(row, kRealmStream));
        }));
    if (status.ok() && unseen != 0) return Damaged("an account or a parked object is missing");
    return status;
  }

 private:
  // The checksum is of the whole, so it tells if one is missing.
  absl::Status AddPieces(uint64_t position, Blob& blob) const {
    if (!has_pieces_) return absl::OkStatus();
    return connection_->Query(
        "SELECT data FROM pieces WHERE position = ? AND stream = ? ORDER BY number",
        {position, Number(blob.stream)}, [&](const Row& row) { blob.data += row.Bytes(0); });
  }

  mutable std::mutex mutex_;
  const std::unique_ptr<Connection> connection_;
  uint64_t version_ = 0;
  bool has_pieces_ = false;
  uint64_t position_ = 0;
  std::vector<DungeonId> streams_;
  std::map<DungeonId, std::vector<uint64_t>> positions_;
};

class SqliteStore final : public Store {
 public:
  SqliteStore(fs::path file, std::unique_ptr<Connection> connection, size_t piece_bytes)
      : file_(std::move(file)), piece_bytes_(piece_bytes), connection_(std::move(connection)) {}

  // With no log left, the file stands alone, and may be copied or replaced by hand.
  ~SqliteStore() override {
    record_reader_.reset();
    connection_.reset();
    std::error_code error;
    if (!fs::exists(WithSuffix(file_, "-wal"), error)) HighWaterMark::Remove(file_);
  }

  absl::Status Begin() {
    RK_RETURN_IF_ERROR(connection_->Execute(kWriterSettings));
    RK_ASSIGN_OR_RETURN(position_, connection_->Scalar("SELECT last FROM extent"));
    RK_ASSIGN_OR_RETURN(sizes_, Measure());
    return absl::OkStatus();
  }

  // Rows are replaced, so a batch may be repeated even if its failed COMMIT did reach the disk.
  absl::Status Append(const Batch& batch) override {
    uint64_t position = position_, dropped_bytes = 0;
    RK_RETURN_IF_ERROR(Transact([&]() -> absl::Status {
      RK_RETURN_IF_ERROR(PutSnapshots(batch.snapshots));
      for (const Blob& blob : batch.journal) {
        RK_ASSIGN_OR_RETURN(const std::string_view head, PutPieces(++position, blob));
        RK_RETURN_IF_ERROR(
            connection_->Run("INSERT OR REPLACE INTO journal VALUES(?, ?, ?, ?, ?)",
                             {position, Number(blob.stream), blob.size, blob.checksum, head}));
      }
      for (const auto& [key, blob] : batch.records) RK_RETURN_IF_ERROR(PutRecord(key, blob));
      for (const DungeonId stream : batch.dropped) {
        RK_RETURN_IF_ERROR(DropSnapshot(stream, dropped_bytes));
      }
      return connection_->Run("UPDATE extent SET last = ?", {position});
    }));
    connection_->CheckpointOnClose();
    position_ = position;
    // The first batch may have only snapshots, and counts too.
    mark_.Raise(position + 1);
    for (const Blob& blob : batch.snapshots) sizes_.snapshot_bytes += blob.size;
    RK_CHECK(dropped_bytes <= sizes_.snapshot_bytes);
    sizes_.snapshot_bytes -= dropped_bytes;
    for (const Blob& blob : batch.journal) sizes_.journal_bytes += blob.size + kRowBytes;
    return absl::OkStatus();
  }

  absl::Status Compact(const Compaction& compaction) override {
    RK_CHECK(compaction.position <= position_);
    Sizes sizes;
    RK_RETURN_IF_ERROR(Transact([&]() -> absl::Status {
      RK_RETURN_IF_ERROR(
          connection_->Run("DELETE FROM journal WHERE position <= ?", {compaction.position}));
      RK_RETURN_IF_ERROR(connection_->Run("UPDATE extent SET trimmed = ?", {compaction.position}));
      RK_RETURN_IF_ERROR(connection_->Run("DELETE FROM pieces WHERE position BETWEEN 1 AND ?",
                                          {compaction.position}));
      uint64_t dropped_bytes = 0;
      for (const DungeonId stream : compaction.dropped) {
        RK_RETURN_IF_ERROR(DropSnapshot(stream, dropped_bytes));
      }
      RK_RETURN_IF_ERROR(PutSnapshots(compaction.snapshots));
      RK_ASSIGN_OR_RETURN(sizes, Measure());
      return absl::OkStatus();
    }));
    sizes_ = sizes;
    return absl::OkStatus();
  }

  Sizes sizes() const override { return sizes_; }

  absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() override {
    return OpenSqliteReader(file_);
  }

  absl::StatusOr<std::optional<Blob>> ReadRecord(const RecordKey& key) override {
    const std::lock_guard lock(record_reader_mutex_);
    if (record_reader_ == nullptr) {
      RK_ASSIGN_OR_RETURN(record_reader_, Connection::Open(file_, Connection::Mode::kRead));
    }
    std::optional<Blob> blob;
    RK_RETURN_IF_ERROR(record_reader_->Query(
        "SELECT size, checksum, data FROM records WHERE kind = ? AND name = ?",
        {key.kind, key.name}, [&](const Row& row) { blob = BlobIn(row, kRealmStream); }));
    return blob;
  }

 private:
  absl::Status Transact(absl::FunctionRef<absl::Status()> body) {
    RK_RETURN_IF_ERROR(connection_->Transact([&]() -> absl::Status {
      if (!is_up_to_date_) {
        RK_ASSIGN_OR_RETURN(const uint64_t version, VersionOf(*connection_));
        if (version < 2) {
          Log(Severity::kInfo,
              "bringing the saved state to format version 2, which earlier releases refuse");
          RK_RETURN_IF_ERROR(connection_->Execute(kTablesOfVersion2));
        }
      }
      return body();
    }));
    is_up_to_date_ = true;
    return absl::OkStatus();
  }

  // SQLite takes no value past 1 GB. This writes all pieces but the first, which it returns for the
  // blob's own row.
  absl::StatusOr<std::string_view> PutPieces(uint64_t position, const Blob& blob) {
    const std::string_view data = blob.data;
    for (uint64_t number = 1; number * piece_bytes_ < data.size(); ++number) {
      RK_RETURN_IF_ERROR(connection_->Run("INSERT OR REPLACE INTO pieces VALUES(?, ?, ?, ?)",
                                          {position, Number(blob.stream), number,
                                           data.substr(number * piece_bytes_, piece_bytes_)}));
    }
    return data.substr(0, piece_bytes_);
  }

  absl::Status DropPiecesOfSnapshot(DungeonId stream) {
    return connection_->Run("DELETE FROM pieces WHERE position = ? AND stream = ?",
                            {kSnapshotPosition, Number(stream)});
  }

  absl::Status PutSnapshots(std::span<const Blob> snapshots) {
    for (const Blob& blob : snapshots) {
      RK_RETURN_IF_ERROR(DropPiecesOfSnapshot(blob.stream));
      RK_ASSIGN_OR_RETURN(const std::string_view head, PutPieces(kSnapshotPosition, blob));
      RK_RETURN_IF_ERROR(connection_->Run("INSERT OR REPLACE INTO snapshots VALUES(?, ?, ?, ?)",
                                          {Number(blob.stream), blob.size, blob.checksum, head}));
    }
    return absl::OkStatus();
  }

  // Adds its size to `freed`.
  absl::Status DropSnapshot(DungeonId stream, uint64_t& freed) {
    RK_CHECK(stream != kRealmStream);
    RK_RETURN_IF_ERROR(DropPiecesOfSnapshot(stream));
    return connection_->Query("DELETE FROM snapshots WHERE stream = ? RETURNING size",
                              {Number(stream)}, [&](const Row& row) { freed += row.Integer(0); });
  }

  absl::Status PutRecord(const RecordKey& key, const std::optional<Blob>& blob) {
    RK_ASSIGN_OR_RETURN(uint64_t sum, SumOfRecords(*connection_, key.kind));
    RK_RETURN_IF_ERROR(
        connection_->Query("DELETE FROM records WHERE kind = ? AND name = ? RETURNING checksum",
                           {key.kind, key.name}, [&](const Row& row) { sum -= row.Integer(0); }));
    if (blob) {
      sum += blob->checksum;
      RK_RETURN_IF_ERROR(
          connection_->Run("INSERT INTO records VALUES(?, ?, ?, ?, ?)",
                           {key.kind, key.name, blob->size, blob->checksum, blob->data}));
    }
    return connection_->Run("INSERT OR REPLACE INTO record_sums VALUES(?, ?)", {key.kind, sum});
  }

  absl::StatusOr<Sizes> Measure() {
    Sizes sizes;
    RK_ASSIGN_OR_RETURN(sizes.snapshot_bytes,
                        connection_->Scalar("SELECT sum(size) FROM snapshots"));
    RK_RETURN_IF_ERROR(
        connection_->Query("SELECT sum(size + ?) FROM journal", {kRowBytes},
                           [&](const Row& row) { sizes.journal_bytes = row.Integer(0); }));
    return sizes;
  }

  const fs::path file_;
  const size_t piece_bytes_;
  std::unique_ptr<Connection> connection_;
  HighWaterMark mark_{file_};
  uint64_t position_ = 0;
  Sizes sizes_;
  bool is_up_to_date_ = false;

  std::mutex record_reader_mutex_;
  std::unique_ptr<Connection> record_reader_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<Store>> OpenSqliteStore(const fs::path& file, size_t piece_bytes) {
  if (absl::IsNotFound(CheckPresent(file))) RK_RETURN_IF_ERROR(Create(file));
  RK_ASSIGN_OR_RETURN(auto connection, Connect(file, Connection::Mode::kWrite));
  auto store =
      std::make_shared<SqliteStore>(fs::absolute(file), std::move(connection), piece_bytes);
  RK_RETURN_IF_ERROR(store->Begin());
  return store;
}

absl::StatusOr<std::unique_ptr<StoreReader>> OpenSqliteReader(const fs::path& file) {
  RK_ASSIGN_OR_RETURN(auto connection, Connect(file, Connection::Mode::kRead));
  auto reader = std::make_unique<SqliteReader>(std::move(connection));
  RK_RETURN_IF_ERROR(reader->Begin());
  return reader;
}

absl::Status CheckSqliteFile(const fs::path& file) {
  RK_ASSIGN_OR_RETURN(const auto connection, Connect(file, Connection::Mode::kRead));
  std::string verdict;
  // Unlike quick_check, it also holds each index against its table.
  RK_RETURN_IF_ERROR(connection->Query("PRAGMA integrity_check(1)", {},
                                       [&](const Row& row) { verdict = row.Bytes(0); }));
  if (verdict == "ok") return absl::OkStatus();
  // The lines before the last only name the database.
  return Damaged("{}", verdict.substr(verdict.rfind('\n') + 1));
}

absl::Status AboutStateFile(const fs::path& file, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return Within(file.string(), status);
  return Damaged(
      "{} is damaged, and was left as it is: {}; `realmctl restore FILE` puts a backup in its "
      "place",
      file.string(), MessageOf(status));
}

}  // namespace realmkeep
