#include "realm/players/moderation/logbook_file.h"

#include <algorithm>
#include <string>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/command/words.h"
#include "proto/serialized.h"

namespace realmkeep::players {
namespace {

constexpr uint64_t kLogbookFormat = 1;

// As with traces, a sync for each write would compete with the journal's.
constexpr const char* kLogbookSchema = R"sql(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  PRAGMA journal_size_limit = 4194304;
  PRAGMA secure_delete = ON;
  BEGIN;
  CREATE TABLE IF NOT EXISTS chat (number INTEGER PRIMARY KEY, time_ms INTEGER, name BLOB, entry BLOB);
  CREATE INDEX IF NOT EXISTS chat_by_name ON chat (name);
  CREATE INDEX IF NOT EXISTS chat_by_time ON chat (time_ms);
  CREATE TABLE IF NOT EXISTS deeds (number INTEGER PRIMARY KEY, name BLOB, entry BLOB);
  CREATE TABLE IF NOT EXISTS reports (
    number INTEGER PRIMARY KEY AUTOINCREMENT, time_ms INTEGER, is_closed INTEGER, entry BLOB);
  PRAGMA user_version = 1;
  COMMIT;
)sql";

absl::Status AboutLogbook(const std::filesystem::path& file, const absl::Status& status) {
  if (!absl::IsDataLoss(status)) return Within(file.string(), status);
  return Damaged(
      "{}: {}; move it away while no daemon runs, and only the chat log, the reports and the "
      "record of what admins did begin anew",
      file.string(), MessageOf(status));
}

}  // namespace

std::filesystem::path LogbookFileOf(const std::filesystem::path& world) {
  return world / "state" / "moderation.db";
}

absl::StatusOr<LogbookFile> LogbookFile::Connect(const std::filesystem::path& file,
                                                 sqlite::Connection::Mode mode) {
  auto connection = sqlite::Connection::Open(file, mode);
  RK_RETURN_IF_ERROR(AboutLogbook(file, connection.status()));
  const absl::StatusOr<uint64_t> format = (*connection)->Scalar("PRAGMA user_version");
  RK_RETURN_IF_ERROR(AboutLogbook(file, format.status()));
  if (*format > kLogbookFormat) return Refused("{} is from a later release", file.string());
  return LogbookFile(file, *std::move(connection));
}

absl::StatusOr<LogbookFile> LogbookFile::Open(const std::filesystem::path& file) {
  RK_ASSIGN_OR_RETURN(LogbookFile book, Connect(file, sqlite::Connection::Mode::kCreate));
  RK_RETURN_IF_ERROR(AboutLogbook(file, book.file_->Execute(kLogbookSchema)));
  book.file_->CheckpointOnClose();
  return book;
}

absl::StatusOr<LogbookFile> LogbookFile::OpenToRead(const std::filesystem::path& file) {
  return Connect(file, sqlite::Connection::Mode::kRead);
}

absl::Status LogbookFile::Add(const Entries& entries) {
  const auto insert = [&] {
    for (const ChatLine& line : entries.chat) {
      RK_RETURN_IF_ERROR(file_->Run("INSERT INTO chat (time_ms, name, entry) VALUES (?, ?, ?)",
                                    {static_cast<uint64_t>(line.time_ms()),
                                     command::Lower(line.speaker()), Serialized(line)}));
    }
    for (const Report& report : entries.reports) {
      RK_RETURN_IF_ERROR(file_->Run("REPLACE INTO reports VALUES (?, ?, ?, ?)",
                                    {report.number(), static_cast<uint64_t>(report.time_ms()),
                                     uint64_t{!report.closed_by().empty()}, Serialized(report)}));
    }
    for (const Deed& deed : entries.deeds) {
      RK_RETURN_IF_ERROR(file_->Run("REPLACE INTO deeds VALUES (?, ?, ?)",
                                    {deed.number(), command::Lower(deed.who()), Serialized(deed)}));
    }
    return absl::OkStatus();
  };
  return AboutLogbook(path_, file_->Transact(insert));
}

absl::Status LogbookFile::Prune(int64_t oldest_ms) {
  const auto oldest = static_cast<uint64_t>(oldest_ms);
  const auto erase = [&] {
    RK_RETURN_IF_ERROR(file_->Run("DELETE FROM chat WHERE time_ms < ?", {oldest}));
    RK_RETURN_IF_ERROR(
        file_->Run("DELETE FROM chat WHERE number <= (SELECT max(number) FROM chat) - ?",
                   {limits::kMaxChatLogLines}));
    return file_->Run("DELETE FROM reports WHERE is_closed AND time_ms < ?", {oldest});
  };
  return AboutLogbook(path_, file_->Transact(erase));
}

template <class Entry>
absl::StatusOr<std::vector<Entry>> LogbookFile::Select(
    const char* sql, std::initializer_list<sqlite::Connection::Value> parameters) {
  std::vector<Entry> entries;
  bool is_sound = true;
  absl::Status status = file_->Query(sql, parameters, [&](const sqlite::Row& row) {
    is_sound &= entries.emplace_back().ParseFromString(std::string(row.Bytes(0)));
  });
  if (!is_sound) status = Damaged("an entry is unreadable");
  RK_RETURN_IF_ERROR(AboutLogbook(path_, status));
  std::ranges::reverse(entries);
  return entries;
}

absl::StatusOr<std::vector<ChatLine>> LogbookFile::Chat(std::string_view speaker, uint64_t most) {
  if (speaker.empty())
    return Select<ChatLine>("SELECT entry FROM chat ORDER BY number DESC LIMIT ?", {most});
  return Select<ChatLine>("SELECT entry FROM chat WHERE name = ? ORDER BY number DESC LIMIT ?",
                          {command::Lower(speaker), most});
}

absl::StatusOr<std::vector<Deed>> LogbookFile::Deeds(std::string_view who, uint64_t most) {
  return Select<Deed>(
      "SELECT entry FROM deeds WHERE length(?1) = 0 OR name = ?1 ORDER BY number DESC LIMIT ?2",
      {command::Lower(who), most});
}

absl::StatusOr<std::vector<Report>> LogbookFile::Reports(bool closed_too) {
  return Select<Report>("SELECT entry FROM reports WHERE is_closed <= ? ORDER BY number DESC",
                        {uint64_t{closed_too}});
}

absl::StatusOr<uint64_t> LogbookFile::LastReport() {
  return file_->Scalar("SELECT seq FROM sqlite_sequence WHERE name = 'reports'");
}

absl::StatusOr<uint64_t> LogbookFile::LastDeed() {
  return file_->Scalar("SELECT max(number) FROM deeds");
}

}  // namespace realmkeep::players
