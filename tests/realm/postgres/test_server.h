#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/check.h"
#include "realm/cluster/database.h"
#include "realm/cluster/postgres/connection.h"

namespace realmkeep::cluster {

// The test program's own PostgreSQL, which starts when it is first used. It ends with the program,
// however that ends.
class TestServer {
 public:
  static TestServer& Get();

  TestServer(const TestServer&) = delete;
  TestServer& operator=(const TestServer&) = delete;
  ~TestServer();

  std::string Address(std::string_view database = "realm", std::string_view role = "realm") const;
  const std::string& password() const { return password_; }
  const std::string& port() const { return port_; }

  // As the superuser. Gives the first value of the last statement, if there is one.
  uint64_t Sql(const std::string& script) const;
  // Until that is not 0.
  void Await(const std::string& script) const;

  // Leaves the database empty.
  void Clear() const { Sql("DROP SCHEMA IF EXISTS realmkeep CASCADE"); }
  void Restart(std::string_view mode = "fast") const;
  void BecomeStandby() const;
  void Promote() const;

 private:
  TestServer();

  // With the functions of tools/cluster/postgres.sh, and the folder as $1. Gives its first line.
  std::string Shell(std::string_view commands) const;

  std::string folder_;
  std::string password_;
  std::string port_;
  std::FILE* janitor_ = nullptr;
};

template <class Value>
Value Must(absl::StatusOr<Value> result) {
  if (!result.ok()) std::fprintf(stderr, "%s\n", result.status().ToString().c_str());
  RK_CHECK(result.ok());
  return *std::move(result);
}

inline proto::NodeRecord NodeNamed(const std::string& name) {
  proto::NodeRecord node;
  node.set_name(name);
  node.set_address(name + ":1");
  return node;
}

// Joins, and is up.
Database::Identity Enter(Database& database, const std::string& name);

// The commits of a stream's blobs, with a space after each.
std::string TextOf(const std::vector<Blob>& blobs);

}  // namespace realmkeep::cluster
