#include "realm/trace/trace_file.h"

#include "base/status.h"
#include "proto/id_bytes.h"
#include "realm/store/sqlite.h"

namespace realmkeep::trace {
namespace {

using sqlite::Connection;

constexpr uint64_t kFormat = 1;

// Losing the latest entries to a power cut costs less than a sync that competes with the journal's.
constexpr const char* kSchema = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_size_limit = 4194304;
  CREATE TABLE IF NOT EXISTS entries (
    number INTEGER PRIMARY KEY, object BLOB, time_ms INTEGER, kind, dungeon, json);
  CREATE INDEX IF NOT EXISTS by_object ON entries (object);
  PRAGMA user_version = 1;
)sql";

absl::StatusOr<uint64_t> FormatOf(Connection& file) {
  RK_ASSIGN_OR_RETURN(const uint64_t format, file.Scalar("PRAGMA user_version"));
  if (format > kFormat) return Refused("it is from a later release");
  return format;
}

class FileArchive final : public Archive {
 public:
  explicit FileArchive(std::filesystem::path path) : path_(std::move(path)) {}

  absl::Status Add(const std::vector<Feed::Item>& records, uint64_t dropped) override {
    return Write([&] {
      absl::Status status;
      ForEachEntry(records, dropped, [&](ObjectId id, const Entry& entry) {
        if (status.ok()) status = Insert(id, entry);
      });
      return status;
    });
  }

  // Times rise with numbers, so this reads no further than the first entry that is kept.
  absl::Status Prune(const Retention& retention, int64_t unix_ms) override {
    if (!Exists()) return absl::OkStatus();
    const int64_t oldest = unix_ms - Milliseconds(std::chrono::days(retention.days)).count();
    return Write([&] {
      return file_->Run(
          "DELETE FROM entries WHERE number < (SELECT max(max(number) + 1 - ?1, coalesce("
          "(SELECT number FROM entries WHERE time_ms >= ?2 ORDER BY number LIMIT 1), "
          "max(number) + 1)) FROM (SELECT max(number) AS number FROM entries))",
          {static_cast<uint64_t>(retention.entries), static_cast<uint64_t>(oldest)});
    });
  }

  absl::StatusOr<std::vector<Entry>> Read(ObjectId id) override {
    std::vector<Entry> entries;
    if (Exists()) RK_RETURN_IF_ERROR(Explain(Select(id, entries)));
    return entries;
  }

 private:
  bool Exists() const {
    std::error_code ignored;
    return exists(path_, ignored);
  }

  absl::Status Explain(const absl::Status& status) const {
    if (!absl::IsDataLoss(status)) return Within(path_.string(), status);
    return Damaged("{}: {}; delete it while no daemon runs, and only past traces are lost",
                   path_.string(), MessageOf(status));
  }

  absl::Status Open() {
    RK_ASSIGN_OR_RETURN(file_, Connection::Open(path_, Connection::Mode::kCreate));
    RK_RETURN_IF_ERROR(FormatOf(*file_).status());
    RK_RETURN_IF_ERROR(file_->Execute(kSchema));
    file_->CheckpointOnClose();
    return absl::OkStatus();
  }

  absl::Status Write(absl::FunctionRef<absl::Status()> transaction) {
    absl::Status status = file_ != nullptr ? absl::OkStatus() : Open();
    if (status.ok()) status = file_->Transact(transaction);
    if (!status.ok()) file_.reset();
    return Explain(status);
  }

  absl::Status Insert(ObjectId id, const Entry& entry) {
    return file_->Run(
        "INSERT INTO entries (object, time_ms, kind, dungeon, json) VALUES (?, ?, ?, ?, ?)",
        {IdToBytes(id), static_cast<uint64_t>(entry.unix_ms), entry.kind, entry.dungeon,
         entry.json});
  }

  absl::Status Select(ObjectId id, std::vector<Entry>& entries) const {
    RK_ASSIGN_OR_RETURN(const auto file, Connection::Open(path_, Connection::Mode::kRead));
    RK_ASSIGN_OR_RETURN(const uint64_t format, FormatOf(*file));
    if (format == 0) return absl::OkStatus();
    return file->Query(
        "SELECT time_ms, kind, dungeon, json FROM entries WHERE object IN (?1, ?2) AND number >= "
        "(SELECT min(number) FROM entries WHERE object = ?1) ORDER BY number",
        {IdToBytes(id), IdToBytes({})}, [&](const sqlite::Row& row) {
          if (row.Bytes(1) == "gap" && !entries.empty() && entries.back().kind == "gap") return;
          entries.push_back({static_cast<int64_t>(row.Integer(0)), std::string(row.Bytes(1)),
                             std::string(row.Bytes(2)), std::string(row.Bytes(3))});
        });
  }

  const std::filesystem::path path_;
  // Opened when there is first something to write or to prune.
  std::unique_ptr<Connection> file_;
};

}  // namespace

std::filesystem::path FileOf(const std::filesystem::path& world) {
  return world / "state" / "trace.db";
}

std::unique_ptr<Archive> FileArchiveOf(const std::filesystem::path& world) {
  return std::make_unique<FileArchive>(FileOf(world));
}

}  // namespace realmkeep::trace
