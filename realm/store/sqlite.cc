#include "realm/store/sqlite.h"

#include <sqlite3.h>

#include <system_error>

#include "base/status.h"

namespace realmkeep::sqlite {

uint64_t Row::Integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Row::Bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
}

absl::StatusOr<std::unique_ptr<Connection>> Connection::Open(const std::filesystem::path& file,
                                                             Mode mode) {
  constexpr int kBusyTimeoutMs = 5000;
  const int flags = mode == Mode::kRead    ? SQLITE_OPEN_READONLY
                    : mode == Mode::kWrite ? SQLITE_OPEN_READWRITE
                                           : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* database = nullptr;
  // An absolute path cannot be mistaken for a URI.
  const int code = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &database,
                                   flags | SQLITE_OPEN_NOMUTEX, nullptr);
  std::unique_ptr<Connection> connection(new Connection(database));
  RK_RETURN_IF_ERROR(connection->Check(code));
  sqlite3_busy_timeout(database, kBusyTimeoutMs);
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  return connection;
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

void Connection::CheckpointOnClose() {
  sqlite3_db_config(database_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

absl::Status Connection::Execute(const char* sql) {
  return Check(sqlite3_exec(database_, sql, nullptr, nullptr, nullptr));
}

absl::Status Connection::Run(const char* sql, std::initializer_list<Value> parameters) {
  return Query(sql, parameters, [](const Row&) {});
}

absl::Status Connection::Query(const char* sql, std::initializer_list<Value> parameters,
                               absl::FunctionRef<void(const Row&)> on_row) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) {
    RK_RETURN_IF_ERROR(Check(sqlite3_prepare_v2(database_, sql, -1, &statement, nullptr)));
  }
  int index = 0;
  for (const Value& value : parameters) {
    const auto* bytes = std::get_if<std::string_view>(&value);
    RK_RETURN_IF_ERROR(Check(
        bytes != nullptr
            ? sqlite3_bind_blob64(statement, ++index, bytes->data(), bytes->size(), SQLITE_STATIC)
            : sqlite3_bind_int64(statement, ++index, static_cast<int64_t>(std::get<0>(value)))));
  }
  int code = 0;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) on_row(Row(statement));
  absl::Status status = Check(code);
  sqlite3_reset(statement);
  return status;
}

absl::StatusOr<uint64_t> Connection::Scalar(const char* sql) {
  uint64_t value = 0;
  RK_RETURN_IF_ERROR(Query(sql, {}, [&](const Row& row) { value = row.Integer(0); }));
  return value;
}

absl::Status Connection::Transact(absl::FunctionRef<absl::Status()> body) {
  absl::Status status = Run("BEGIN IMMEDIATE", {});
  if (status.ok()) status = body();
  if (status.ok()) status = Run("COMMIT", {});
  if (sqlite3_get_autocommit(database_) == 0) Run("ROLLBACK", {}).IgnoreError();
  return status;
}

// Only what may pass by itself, or once somebody has made room, is unavailable.
absl::Status Connection::Check(int code) const {
  if (code == SQLITE_OK || code == SQLITE_DONE) return absl::OkStatus();
  const char* message = sqlite3_errmsg(database_);
  switch (code & 0xFF) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case SQLITE_ERROR:
      return Damaged("{}", message);
    case SQLITE_TOOBIG:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
      return Refused("{}", message);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int cause = sqlite3_system_errno(database_); cause != 0) {
        return Unavailable("{} ({})", message, std::generic_category().message(cause));
      }
      [[fallthrough]];
    default:
      return Unavailable("{}", message);
  }
}

}  // namespace realmkeep::sqlite
