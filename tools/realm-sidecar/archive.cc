#include "tools/realm-sidecar/archive.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"

namespace realmkeep::sidecar {
namespace {

using sqlite::Connection;

constexpr uint64_t kApplication = 0x524B5343;  // "RKSC"
constexpr uint64_t kFormat = 1;
constexpr uint64_t kMostLoads = 3600;

// With AUTOINCREMENT no number is used twice, so a reader's place stays good.
constexpr const char* kSchema = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_size_limit = 4194304;
  BEGIN;
  PRAGMA application_id = 0x524B5343;
  PRAGMA user_version = 1;
  CREATE TABLE IF NOT EXISTS events (
    id INTEGER PRIMARY KEY AUTOINCREMENT, received_ms INTEGER, kind, json);
  CREATE INDEX IF NOT EXISTS by_kind ON events (kind);
  CREATE TABLE IF NOT EXISTS snapshots (board PRIMARY KEY, json);
  CREATE TABLE IF NOT EXISTS loads (id INTEGER PRIMARY KEY AUTOINCREMENT, json);
  CREATE TABLE IF NOT EXISTS mark (id INTEGER PRIMARY KEY, started_ms INTEGER, number INTEGER);
  COMMIT;
)sql";

absl::Status CheckIsOurs(Connection& file) {
  RK_ASSIGN_OR_RETURN(const uint64_t tables, file.Scalar("SELECT count(*) FROM sqlite_master"));
  RK_ASSIGN_OR_RETURN(const uint64_t application, file.Scalar("PRAGMA application_id"));
  RK_ASSIGN_OR_RETURN(const uint64_t format, file.Scalar("PRAGMA user_version"));
  if (tables > 0 && application != kApplication) return Refused("it is no sidecar's database");
  return format <= kFormat ? absl::OkStatus() : Refused("it is from a later release");
}

// An earlier release stored each kind as it was written.
absl::Status FoldKinds(Connection& file) {
  std::vector<std::string> kinds;
  RK_RETURN_IF_ERROR(file.Query("SELECT DISTINCT kind FROM events", {},
                                [&](const sqlite::Row& row) { kinds.emplace_back(row.Bytes(0)); }));
  return file.Transact([&] {
    for (const std::string& kind : kinds) {
      const std::string folded = FoldCase(kind);
      if (folded == kind) continue;
      RK_RETURN_IF_ERROR(file.Run("UPDATE events SET kind = ? WHERE kind = ?", {folded, kind}));
    }
    return absl::OkStatus();
  });
}

}  // namespace

uint64_t UnixMs() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::floor<Milliseconds>(now).count();
}

absl::StatusOr<std::unique_ptr<Archive>> Archive::Open(const std::filesystem::path& path,
                                                       Retention retention) {
  RK_ASSIGN_OR_RETURN(auto file, Connection::Open(path, Connection::Mode::kCreate));
  RK_RETURN_IF_ERROR(CheckIsOurs(*file));
  RK_RETURN_IF_ERROR(file->Execute(kSchema));
  RK_RETURN_IF_ERROR(FoldKinds(*file));
  file->CheckpointOnClose();
  std::unique_ptr<Archive> archive(new Archive(std::move(file), retention));
  RK_RETURN_IF_ERROR(archive->ReadMark());
  RK_RETURN_IF_ERROR(archive->Commit());
  return archive;
}

absl::Status Archive::ReadMark() {
  mark = {};
  return file_->Query("SELECT started_ms, number FROM mark", {},
                      [this](const sqlite::Row& row) { mark = {row.Integer(0), row.Integer(1)}; });
}

absl::Status Archive::AddEvent(std::string_view kind, std::string_view json) {
  return Write("INSERT INTO events (received_ms, kind, json) VALUES (?, ?, ?)",
               {UnixMs(), FoldCase(kind), json});
}

void Archive::PutSnapshot(const std::string& board, std::string_view json) {
  unsaved_snapshots_[board] = json;
}

absl::Status Archive::KeepOnlyBoards(const std::vector<std::string>& boards) {
  RK_ASSIGN_OR_RETURN(const std::vector<std::string> known, Boards());
  for (const std::string& board : known) {
    if (std::ranges::count(boards, board) > 0) continue;
    unsaved_snapshots_.erase(board);
    RK_RETURN_IF_ERROR(Write("DELETE FROM snapshots WHERE board = ?", {board}));
  }
  return absl::OkStatus();
}

absl::Status Archive::AddLoad(std::string_view json) {
  return Write("INSERT INTO loads (json) VALUES (?)", {json});
}

absl::Status Archive::Commit() {
  for (const auto& [board, json] : unsaved_snapshots_) {
    RK_RETURN_IF_ERROR(Write("REPLACE INTO snapshots VALUES (?, ?)", {board, json}));
  }
  RK_RETURN_IF_ERROR(Write("REPLACE INTO mark VALUES (1, ?, ?)", {mark.started_ms, mark.number}));
  RK_RETURN_IF_ERROR(Prune());
  RK_RETURN_IF_ERROR(Write("COMMIT", {}));
  is_writing_ = false;
  unsaved_snapshots_.clear();
  return absl::OkStatus();
}

// The mark goes back too, so that the next event shows the loss as a gap.
void Archive::Undo() {
  file_->Run("ROLLBACK", {}).IgnoreError();
  is_writing_ = false;
  ReadMark().IgnoreError();
}

absl::Status Archive::Prune() {
  const uint64_t age = Milliseconds(std::chrono::days(retention_.days)).count();
  RK_RETURN_IF_ERROR(Write("DELETE FROM events WHERE id <= (SELECT max(id) FROM events) - ?",
                           {retention_.events}));
  RK_RETURN_IF_ERROR(
      Write("DELETE FROM events WHERE id < coalesce((SELECT id FROM events WHERE received_ms >= ? "
            "ORDER BY id LIMIT 1), 1 << 62)",
            {UnixMs() - std::min(age, UnixMs())}));
  return Write("DELETE FROM loads WHERE id <= (SELECT max(id) FROM loads) - ?", {kMostLoads});
}

absl::Status Archive::Write(const char* sql, std::initializer_list<Connection::Value> values) {
  absl::Status status;
  if (!std::exchange(is_writing_, true)) status = file_->Run("BEGIN IMMEDIATE", {});
  if (status.ok()) status = file_->Run(sql, values);
  if (!status.ok()) Undo();
  if (absl::IsDataLoss(status)) on_damage(status);
  return status;
}

absl::StatusOr<std::vector<Archive::Row>> Archive::Read(
    const char* sql, std::initializer_list<Connection::Value> values) {
  std::vector<Row> rows;
  const absl::Status status = file_->Query(sql, values, [&](const sqlite::Row& row) {
    rows.push_back({row.Integer(0), std::string(row.Bytes(1))});
  });
  if (absl::IsDataLoss(status)) on_damage(status);
  RK_RETURN_IF_ERROR(status);
  return rows;
}

absl::StatusOr<std::vector<Archive::Row>> Archive::Events(const EventQuery& query) {
  const uint64_t after = query.after.value_or(0), before = query.before.value_or(INT64_MAX);
  if (query.kind.empty()) {
    return Read(
        query.after
            ? "SELECT id, json FROM events WHERE id > ? AND id < ? ORDER BY id LIMIT ?"
            : "SELECT id, json FROM events WHERE id > ? AND id < ? ORDER BY id DESC LIMIT ?",
        {after, before, query.limit});
  }
  return Read(query.after ? "SELECT id, json FROM events WHERE kind = ? AND id > ? AND id < ? "
                            "ORDER BY id LIMIT ?"
                          : "SELECT id, json FROM events WHERE kind = ? AND id > ? AND id < ? "
                            "ORDER BY id DESC LIMIT ?",
              {FoldCase(query.kind), after, before, query.limit});
}

absl::StatusOr<std::vector<Archive::Row>> Archive::Loads(uint64_t after, uint64_t limit) {
  return Read("SELECT id, json FROM loads WHERE id > ? ORDER BY id LIMIT ?", {after, limit});
}

absl::StatusOr<std::vector<std::string>> Archive::Boards() {
  RK_ASSIGN_OR_RETURN(auto rows, Read("SELECT 0, board FROM snapshots", {}));
  std::set<std::string> names;
  for (Row& row : rows) names.insert(std::move(row.json));
  for (const auto& [board, json] : unsaved_snapshots_) names.insert(board);
  return std::vector(names.begin(), names.end());
}

absl::StatusOr<std::string> Archive::Snapshot(const std::string& board) {
  if (unsaved_snapshots_.contains(board)) return unsaved_snapshots_.at(board);
  RK_ASSIGN_OR_RETURN(auto rows, Read("SELECT 0, json FROM snapshots WHERE board = ?", {board}));
  if (rows.empty()) return NotFound("there is no board \"{}\"", board);
  return std::move(rows.front().json);
}

}  // namespace realmkeep::sidecar
