// What only a real server can do to a cluster's database.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>

#include "proto/commit.pb.h"
#include "realm/cluster/postgres/postgres_database.h"
#include "tests/realm/postgres/test_server.h"

namespace realmkeep::cluster {
namespace {

using testing::HasSubstr;

constexpr DungeonId kCellar{1};

class RealServer : public testing::Test {
 protected:
  RealServer() { server.Clear(); }

  static Store::Batch Entry(std::string_view text) {
    return {.journal = {Blob::Pack(kCellar, text)}};
  }

  // Its first batch has made the cellar.
  Database::Identity Found() {
    const Database::Identity self = Enter(*database, "a");
    Must(database->Append(self, 1, {.snapshots = {Blob::Pack(kCellar, "1")}}));
    return self;
  }

  std::string Cellar() const { return TextOf(Must(Must(database->OpenCut({}))->Read(kCellar))); }

  // A session that has run `sql`, and does not go on.
  std::unique_ptr<postgres::Connection> Freeze(const std::string& name, const std::string& sql) {
    auto frozen =
        Must(postgres::Connection::Open(Must(postgres::ServersOf(server.Address())).front(), name));
    Must(frozen->Execute("BEGIN; " + sql));
    return frozen;
  }

  static absl::Status JoinAt(const std::string& address) {
    return Must(OpenPostgres(address))->Join(NodeNamed("z"), {}).status();
  }

  const TestServer& server = TestServer::Get();
  const std::shared_ptr<Database> database = Must(OpenPostgres(server.Address()));
};

TEST_F(RealServer, TheFenceEndsAFrozenClientThatHoldsItsRow) {
  const Database::Identity a = Found(), b = Enter(*database, "b");
  const auto frozen = Freeze(fmt::format("realmkeep {}.{}", a.boot, a.era),
                             "UPDATE nodes SET batch = 2 WHERE boot = 1; SELECT raise_version(); "
                             "DELETE FROM blobs");
  // Neither waits for a batch.
  EXPECT_TRUE(database->Renew(a, {}).ok());
  EXPECT_TRUE(database->Survey(b, 0).ok());
  ASSERT_TRUE(database->Fence(b, a.boot, false).ok());
  EXPECT_FALSE(frozen->Execute("COMMIT").ok());
  EXPECT_EQ(Cellar(), "1 ");
}

TEST_F(RealServer, AWriteThatIsNotAnsweredIsEndedAndMayBeRepeated) {
  const Database::Identity a = Found();
  auto obstacle = Freeze("obstacle", "LOCK blobs");
  const absl::Status status = database->Append(a, 2, Entry("2")).status();
  EXPECT_TRUE(absl::IsUnavailable(status));
  EXPECT_THAT(status.ToString(), HasSubstr("did not answer"));
  // This needs the node's row, which the abandoned session held.
  EXPECT_TRUE(database->Advance(a, a.boot, proto::NodeRecord::DRAINING).ok());
  obstacle.reset();
  EXPECT_TRUE(database->Append(a, 2, Entry("2")).ok());
  EXPECT_EQ(Cellar(), "1 2 ");
}

TEST_F(RealServer, NeitherABatchNorItsRepeatSucceedsUntilTheStandbyHasIt) {
  const Database::Identity a = Found();
  server.Sql("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
  server.Restart();
  EXPECT_TRUE(database->Renew(a, {}).ok());
  for (int attempt = 0; attempt < 2; ++attempt) {
    auto saved = std::async(std::launch::async, [&] { return database->Append(a, 2, Entry("2")); });
    server.Await(
        "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
    EXPECT_THAT(saved.get().status().ToString(), HasSubstr("standby"));
    EXPECT_EQ(Cellar(), "1 2 ");
  }
  server.Sql("ALTER SYSTEM RESET synchronous_standby_names");
  server.Restart();
  EXPECT_TRUE(database->Append(a, 2, Entry("2")).ok());
  EXPECT_EQ(Cellar(), "1 2 ");
}

TEST_F(RealServer, ANodeOutlivesACrashOfTheServerButItsCutDoesNot) {
  const Database::Identity a = Found();
  const auto cut = Must(database->OpenCut(a));
  server.Restart("immediate");
  EXPECT_TRUE(absl::IsUnavailable(cut->Read(kCellar).status()));
  EXPECT_TRUE(database->Append(a, 2, Entry("2")).ok());
  EXPECT_EQ(Cellar(), "1 2 ");
}

TEST_F(RealServer, NodesThatStartAtOnceMakeTheTablesOnceAndOneIsTheFounder) {
  std::vector<std::future<absl::Status>> joins;
  for (const char* name : {"a", "b", "c", "d"}) {
    joins.push_back(std::async(std::launch::async, [this, name] {
      return Must(OpenPostgres(server.Address()))->Join(NodeNamed(name), {}).status();
    }));
  }
  int founders = 0;
  for (auto& join : joins) {
    const absl::Status status = join.get();
    founders += status.ok() ? 1 : 0;
    EXPECT_TRUE(status.ok() || status.message() == "another node is bringing the realm up")
        << status;
  }
  EXPECT_EQ(founders, 1);
}

TEST_F(RealServer, TablesOfANewerReleaseAreRefused) {
  Found();
  server.Sql("UPDATE versions SET version = 99");
  for (const absl::Status& status : {JoinAt(server.Address()), database->ReadLeases().status(),
                                     database->OpenCut({}).status()}) {
    EXPECT_TRUE(absl::IsFailedPrecondition(status));
    EXPECT_THAT(status.ToString(), HasSubstr("have version 99"));
  }
}

TEST_F(RealServer, WhatNoRetryWouldMendIsNamedAndEndsNoLife) {
  server.Sql("CREATE ROLE stranger LOGIN PASSWORD '" + server.password() + "'");
  const auto expect = [&](const absl::Status& status, const char* cause) {
    EXPECT_THAT(status.ToString(), HasSubstr(cause));
    EXPECT_THAT(status.ToString(), testing::Not(HasSubstr(server.password())));
    EXPECT_FALSE(absl::IsUnavailable(status) || EndsLife(status)) << status;
  };
  expect(JoinAt(server.Address() + "?password=x" + server.password()), "authentication failed");
  expect(JoinAt("passfile=/dev/null/none user=realm host=127.0.0.1 port=" + server.port()),
         "wants a password");
  expect(JoinAt(server.Address("absent")), "does not exist");
  expect(JoinAt(server.Address() + "?sslmode=often"), "invalid sslmode");
  expect(JoinAt(server.Address("realm", "stranger")), "permission denied");
  const Database::Identity a = Found();
  expect(JoinAt(server.Address("realm", "stranger")), "permission denied");
  expect(Must(OpenPostgres(server.Address("realm", "stranger")))->Renew(a, {}).status(),
         "permission denied");
  server.Sql("DROP ROLE stranger");
}

TEST_F(RealServer, OfSeveralServersTheOneThatTakesWritesIsUsed) {
  const std::string both = fmt::format(
      "host=/dev/null/none,127.0.0.1 port={} user=realm password={} "
      "target_session_attrs=read-write",
      server.port(), server.password());
  server.BecomeStandby();
  EXPECT_TRUE(absl::IsUnavailable(JoinAt(both)));
  EXPECT_TRUE(absl::IsUnavailable(JoinAt(server.Address())));
  server.Promote();
  EXPECT_TRUE(JoinAt(both).ok());
}

TEST_F(RealServer, ABlobThatLacksAPieceOrAJournalThatLacksABlobIsDamaged) {
  const auto tiny = Must(OpenPostgres(server.Address(), 2));
  const Database::Identity a = Found();
  Must(tiny->Append(a, 2, Entry("12345")));
  EXPECT_EQ(server.Sql("SELECT count(*) FROM blobs WHERE number = 2"), 3U);
  EXPECT_EQ(server.Sql("SELECT count(*) FROM staged"), 0U);
  server.Sql("DELETE FROM blobs WHERE piece = 1");
  EXPECT_EQ(Cellar(), "1 (damaged) ");
  server.Sql("DELETE FROM blobs WHERE number = 2");
  EXPECT_TRUE(absl::IsDataLoss(Must(database->OpenCut({}))->Read(kCellar).status()));
}

TEST_F(RealServer, ManyRecordsAreEachVisitedOnce) {
  const Database::Identity a = Found();
  Store::Batch batch;
  for (int i = 0; i < 600; ++i)
    batch.records[{proto::Record::PARKED, std::to_string(i)}] = Blob::Pack(kRealmStream, "");
  Must(database->Append(a, 2, batch));
  const auto cross_off = [&](const RecordKey& key, const Blob& /*blob*/) {
    return batch.records.erase(key) == 1 ? absl::OkStatus() : absl::InternalError(key.name);
  };
  EXPECT_TRUE(Must(database->OpenCut(a))->VisitRecords(proto::Record::PARKED, cross_off).ok());
  EXPECT_TRUE(batch.records.empty());
}

TEST_F(RealServer, OnlySoManyNodesJoinAndOnlySoManyFencedOnesAreRemembered) {
  std::vector<Database::Identity> nodes;
  while (nodes.size() < limits::kMaxNodes)
    nodes.push_back(Enter(*database, std::to_string(nodes.size())));
  EXPECT_TRUE(absl::IsFailedPrecondition(JoinAt(server.Address())));
  server.Sql("UPDATE nodes SET state = 3; DELETE FROM leases");
  for (const char* name : {"a", "b", "b", "c"}) {
    const Database::Identity node = Enter(*database, name);
    ASSERT_TRUE(database->Fence(node, node.boot, false).ok());
  }
  EXPECT_EQ(server.Sql("SELECT count(*) FROM nodes"), limits::kMaxNodes + 1);
  EXPECT_EQ(server.Sql("SELECT count(*) FROM nodes WHERE name = 'b'"), 1U);
}

}  // namespace
}  // namespace realmkeep::cluster
