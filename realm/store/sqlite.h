#pragma once

// As much of SQLite's C interface as the store needs, with ownership and Status.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace realmkeep::sqlite {

// One result row, valid during the call that it is passed to.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

  uint64_t Integer(int column) const;
  std::string_view Bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

// For one thread at a time.
class Connection {
 public:
  enum class Mode { kRead, kWrite, kCreate };
  using Value = std::variant<uint64_t, std::string_view>;

  static absl::StatusOr<std::unique_ptr<Connection>> Open(const std::filesystem::path& file,
                                                          Mode mode);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Any number of statements, with no parameters.
  absl::Status Execute(const char* sql);

  // One statement. It is prepared once, so `sql` must be a literal.
  absl::Status Run(const char* sql, std::initializer_list<Value> parameters);
  absl::Status Query(const char* sql, std::initializer_list<Value> parameters,
                     absl::FunctionRef<void(const Row&)> on_row);

  // The first column of the last row, or 0.
  absl::StatusOr<uint64_t> Scalar(const char* sql);

  // Commits if `body` succeeds, and else rolls back.
  absl::Status Transact(absl::FunctionRef<absl::Status()> body);

  // Off at first, so that looking at a file changes nothing in it.
  void CheckpointOnClose();

 private:
  explicit Connection(sqlite3* database) : database_(database) {}

  absl::Status Check(int code) const;

  sqlite3* const database_;
  std::map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace realmkeep::sqlite
