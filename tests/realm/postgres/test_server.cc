#include "tests/realm/postgres/test_server.h"

#include <fmt/core.h>

#include <chrono>

namespace realmkeep::cluster {
namespace {

std::string CommandFor(std::string_view commands, std::string_view folder) {
  return fmt::format(R"(exec bash -c 'source "$0" && {}' '{}/tools/cluster/postgres.sh' '{}')",
                     commands, REALMKEEP_SOURCE_DIR, folder);
}

}  // namespace

TestServer& TestServer::Get() {
  static TestServer server;
  return server;
}

TestServer::TestServer() {
  folder_ = Shell("postgres_folder");
  janitor_ = popen(
      CommandFor(R"(trap "" INT TERM; read -r; postgres_remove "$1")", folder_).c_str(), "we");
  RK_CHECK(janitor_ != nullptr);
  password_ = Shell(R"(postgres_start "$1" "fsync = off" && cat "$1/password")");
  port_ = Shell(R"(cat "$1/port")");
}

TestServer::~TestServer() { pclose(janitor_); }

std::string TestServer::Shell(std::string_view commands) const {
  std::FILE* const pipe = popen(CommandFor(commands, folder_).c_str(), "re");
  RK_CHECK(pipe != nullptr);
  std::string output;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe))
    output += static_cast<char>(byte);
  const int result = pclose(pipe);
  RK_CHECK(result == 0);
  return output.substr(0, output.find('\n'));
}

std::string TestServer::Address(std::string_view database, std::string_view role) const {
  return fmt::format("postgresql://{}:{}@127.0.0.1:{}/{}", role, password_, port_, database);
}

uint64_t TestServer::Sql(const std::string& script) const {
  constexpr Duration kLong = std::chrono::seconds(60);
  const auto connection = Must(postgres::Connection::Open(
      Must(postgres::ServersOf(Address("realm", "postgres"))).front(), "test", kLong));
  const postgres::Rows rows = Must(connection->Execute(script, kLong));
  return rows.empty() ? 0 : rows[0].Integer(0);
}

void TestServer::Await(const std::string& script) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (Sql(script) == 0) RK_CHECK(std::chrono::steady_clock::now() < deadline);
}

void TestServer::Restart(std::string_view mode) const {
  Shell(fmt::format(R"(postgres_restart "$1" {})", mode));
}

void TestServer::BecomeStandby() const {
  Shell(R"(postgres_stop "$1" && touch "$1/data/standby.signal" && postgres_start "$1")");
}

void TestServer::Promote() const { Shell(R"(postgres_run "$1" pg_ctl promote --pgdata data -s)"); }

Database::Identity Enter(Database& database, const std::string& name) {
  const Database::Identity self = Must(database.Join(NodeNamed(name), {})).identity;
  const absl::Status status = database.Advance(self, self.boot, proto::NodeRecord::UP);
  RK_CHECK(status.ok());
  return self;
}

std::string TextOf(const std::vector<Blob>& blobs) {
  std::string text;
  for (const Blob& blob : blobs) text += blob.Unpack(text).ok() ? " " : "(damaged) ";
  return text;
}

}  // namespace realmkeep::cluster
