#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tools/realm-load/child.h"
#include "tools/realm-load/cluster/loopback.h"

namespace realmkeep::load {

// Where the servers of one database listen on loopback, and how its owner logs in.
struct DatabaseAddress {
  // For libpq, which then finds the one that takes writes.
  std::string ToString() const;

  std::vector<int> ports;
  std::string password;
  std::string name;
};

// What it takes to run PostgreSQL's programs in a scratch folder. They refuse to run as root, who
// therefore runs them as `postgres`, or else as `nobody`.
class PostgresHome {
 public:
  static absl::StatusOr<std::unique_ptr<PostgresHome>> Make();
  ~PostgresHome();

  const std::filesystem::path& programs() const { return programs_; }
  const std::filesystem::path& folder() const { return folder_; }
  // Of every role. It is made up anew each time.
  const std::string& password() const { return password_; }

  absl::StatusOr<std::unique_ptr<Child>> StartServer(std::vector<std::string> command,
                                                     const std::filesystem::path& log,
                                                     int last_signal) const;
  absl::StatusOr<std::string> Run(std::vector<std::string> command) const;

  // As the superuser. Returns the rows, with spaces between the columns.
  absl::StatusOr<std::string> Ask(int port, const std::string& sql,
                                  const std::string& database = "postgres") const;

  // Its owner is no superuser.
  absl::Status CreateDatabase(int port, const std::string& name) const;

 private:
  PostgresHome() = default;

  std::filesystem::path folder_;
  std::filesystem::path programs_;
  std::string password_;
  Child::Options options_{.is_bare = true};
};

// A private server with PostgreSQL's default settings, which ends with the object.
class PrivatePostgres {
 public:
  // So far, in all.
  struct Work {
    double batches = 0;
    double transactions = 0;
    // Inserted, updated or deleted.
    double rows = 0;
    double wal_bytes = 0;
  };

  static absl::StatusOr<std::unique_ptr<PrivatePostgres>> Start();

  absl::StatusOr<DatabaseAddress> NewDatabase();

  // The write-ahead log and the processor time are those of the whole server.
  absl::StatusOr<Work> WorkOn(const DatabaseAddress& database) const;
  double CpuSeconds() const;

 private:
  PrivatePostgres() = default;

  std::unique_ptr<PostgresHome> home_;
  const ReservedPort port_;
  std::unique_ptr<Child> server_;
  int databases_ = 0;
};

// Those that a process has started, and that it has not yet waited for.
std::vector<pid_t> ChildrenOf(pid_t parent);

}  // namespace realmkeep::load
