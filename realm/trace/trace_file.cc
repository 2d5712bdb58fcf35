#include "realm/trace/trace_file.h"

#include "base/status.h"
#include "proto/id_bytes.h"
#include "realm/report/trace_event_json.h"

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

}  // namespace

std::filesystem::path FileOf(const std::filesystem::path& world) {
  return world / "state" / "trace.db";
}

absl::Status Explain(const std::filesystem::path& world, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return Within(FileOf(world).string(), status);
  return Damaged("{}: {}; delete it while no daemon runs, and only past traces are lost",
                 FileOf(world).string(), MessageOf(status));
}

absl::StatusOr<std::vector<Entry>> Read(const std::filesystem::path& world, ObjectId id) {
  std::vector<Entry> entries;
  if (std::error_code ignored; !exists(FileOf(world), ignored)) return entries;
  RK_ASSIGN_OR_RETURN(const auto file, Connection::Open(FileOf(world), Connection::Mode::kRead));
  RK_ASSIGN_OR_RETURN(const uint64_t format, FormatOf(*file));
  if (format == 0) return entries;
  RK_RETURN_IF_ERROR(file->Query(
      "SELECT time_ms, kind, dungeon, json FROM entries WHERE object IN (?1, ?2) AND number >= "
      "(SELECT min(number) FROM entries WHERE object = ?1) ORDER BY number",
      {IdToBytes(id), IdToBytes({})}, [&](const sqlite::Row& row) {
        if (row.Bytes(1) == "gap" && !entries.empty() && entries.back().kind == "gap") return;
        entries.push_back({static_cast<int64_t>(row.Integer(0)), std::string(row.Bytes(1)),
                           std::string(row.Bytes(2)), std::string(row.Bytes(3))});
      }));
  return entries;
}

absl::StatusOr<Writer> Writer::Open(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(auto file, Connection::Open(FileOf(world), Connection::Mode::kCreate));
  RK_RETURN_IF_ERROR(FormatOf(*file).status());
  RK_RETURN_IF_ERROR(file->Execute(kSchema));
  file->CheckpointOnClose();
  return Writer(std::move(file));
}

absl::Status Writer::Add(const std::vector<Feed::Item>& records, uint64_t dropped) {
  return file_->Transact([&] {
    if (dropped > 0) RK_RETURN_IF_ERROR(Insert({}, {records.front().unix_ms, "gap", "", "{}"}));
    for (const auto& record : records) {
      const auto& event = std::get<TraceEvent>(record.what);
      const Entry entry{record.unix_ms, std::string(NameOf(event.kind)), record.dungeon,
                        ToJson(event).text()};
      for (const ObjectId id : event.traced) RK_RETURN_IF_ERROR(Insert(id, entry));
    }
    return absl::OkStatus();
  });
}

absl::Status Writer::Insert(ObjectId id, const Entry& entry) {
  return file_->Run(
      "INSERT INTO entries (object, time_ms, kind, dungeon, json) VALUES (?, ?, ?, ?, ?)",
      {IdToBytes(id), static_cast<uint64_t>(entry.unix_ms), entry.kind, entry.dungeon, entry.json});
}

// Times rise with numbers, so this reads no further than the first entry that is kept.
absl::Status Writer::Prune(const Retention& retention, int64_t unix_ms) {
  const int64_t oldest = unix_ms - Milliseconds(std::chrono::days(retention.days)).count();
  return file_->Run(
      "DELETE FROM entries WHERE number < (SELECT max(max(number) + 1 - ?1, coalesce("
      "(SELECT number FROM entries WHERE time_ms >= ?2 ORDER BY number LIMIT 1), max(number) + 1)) "
      "FROM (SELECT max(number) AS number FROM entries))",
      {static_cast<uint64_t>(retention.entries), static_cast<uint64_t>(oldest)});
}

}  // namespace realmkeep::trace
