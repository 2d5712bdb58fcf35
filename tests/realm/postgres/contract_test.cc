// What realm/cluster/database.h promises, held against both databases.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "proto/commit.pb.h"
#include "realm/cluster/memory_database.h"
#include "realm/cluster/postgres/postgres_database.h"
#include "task/post/directory.h"
#include "tests/realm/postgres/test_server.h"

namespace realmkeep::cluster {
namespace {

using Identity = Database::Identity;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr DungeonId kCave{1}, kHall{2};
const RecordKey kAnn{proto::Record::ACCOUNT, "ann"}, kHorse{proto::Record::PARKED, "horse"};
// So small that most blobs go in pieces, and most batches are staged.
constexpr size_t kTinyPieceBytes = 5;

class Contract : public testing::TestWithParam<std::string> {
 protected:
  Contract() {
    if (GetParam() == "Memory") {
      database_ = memory_ = std::make_shared<MemoryDatabase>(clock_);
      return;
    }
    TestServer::Get().Clear();
    database_ =
        Must(OpenPostgres(TestServer::Get().Address(),
                          GetParam() == "Pieces" ? kTinyPieceBytes : limits::kMaxPieceBytes));
  }

  void LapseLeases() {
    if (memory_ != nullptr) return clock_->AdvanceTo(clock_->Now() + std::chrono::hours(1));
    TestServer::Get().Sql("UPDATE leases SET expires = expires - 3600e6");
  }

  // However slow the machine is.
  void HoldLeases() {
    if (memory_ == nullptr) TestServer::Get().Sql("UPDATE leases SET expires = micros() + 600e6");
  }

  void Promote() {
    if (memory_ != nullptr) return memory_->Promote(memory_->Replicate());
    TestServer::Get().BecomeStandby();
    TestServer::Get().Promote();
  }

  absl::StatusOr<uint64_t> Save(Identity node, const Store::Batch& batch) {
    absl::StatusOr<uint64_t> version = database_->Append(node, batches_[node.boot] + 1, batch);
    if (version.ok()) ++batches_[node.boot];
    return version;
  }

  std::string Text(DungeonId stream) { return TextOf(Must(Must(db().OpenCut({}))->Read(stream))); }
  Database& db() { return *database_; }

 private:
  const std::shared_ptr<VirtualClock> clock_ = std::make_shared<VirtualClock>();
  std::shared_ptr<MemoryDatabase> memory_;
  std::shared_ptr<Database> database_;
  std::map<uint32_t, uint64_t> batches_;
};

INSTANTIATE_TEST_SUITE_P(On, Contract, testing::Values("Memory", "Postgres", "Pieces"),
                         [](const auto& test) { return test.param; });

TEST_P(Contract, AnEmptyDatabaseHasNoLeasesOrStreams) {
  EXPECT_THAT(Must(db().ReadLeases()).all, IsEmpty());
  const auto cut = Must(db().OpenCut({}));
  EXPECT_THAT(cut->Streams(), IsEmpty());
  EXPECT_EQ(cut->position(), 0U);
  EXPECT_TRUE(EndsLife(db().Survey({1, 1}, 0).status()));
}

TEST_P(Contract, TheFirstNodeFoundsTheRealmAndOthersWaitUntilItIsUp) {
  const Database::Joined a = Must(db().Join(NodeNamed("a"), {}));
  EXPECT_TRUE(a.is_founder);
  EXPECT_TRUE(absl::IsUnavailable(db().Join(NodeNamed("b"), {}).status()));
  ASSERT_TRUE(db().Advance(a.identity, 1, proto::NodeRecord::DRAINING).ok());
  ASSERT_TRUE(db().Advance(a.identity, 1, proto::NodeRecord::UP).ok());
  EXPECT_TRUE(absl::IsUnavailable(db().Join(NodeNamed("a"), {}).status()));
  const Database::Joined b = Must(db().Join(NodeNamed("it's b"), {}));
  EXPECT_FALSE(b.is_founder);
  EXPECT_EQ(b.identity.boot, 2U);

  const Database::Changes changes = Must(db().Survey(b.identity, 0));
  ASSERT_EQ(changes.nodes.size(), 2U);
  EXPECT_EQ(changes.nodes[0].state(), proto::NodeRecord::DRAINING);
  EXPECT_EQ(changes.nodes[1].address(), "it's b:1");
  EXPECT_THAT(changes.owners, ElementsAre(testing::Pair(kRegistrar, Owner{1, 1})));
}

TEST_P(Contract, ANodeIsFencedForItsLeaseOnlyOnceThatHasRunOut) {
  const Identity a = Enter(db(), "a"), b = Enter(db(), "b");
  const std::vector<uint32_t> only_a = {a.boot};
  LapseLeases();
  const Database::Leases leases = Must(db().Renew(b, only_a));
  ASSERT_EQ(leases.all.size(), 2U);
  EXPECT_LT(leases.all[0].expires, leases.now);
  EXPECT_GT(leases.all[1].expires, leases.now);
  EXPECT_EQ(leases.all[1].unreachable, only_a);

  ASSERT_TRUE(db().Renew(a, {}).ok());
  HoldLeases();
  ASSERT_TRUE(db().Fence(b, a.boot, true).ok());
  EXPECT_TRUE(absl::IsUnavailable(db().Join(NodeNamed("a"), only_a).status()));
  ASSERT_TRUE(db().TakeRegistrar(b).ok());
  EXPECT_EQ(Must(db().Survey(a, 0)).owners.at(kRegistrar), (Owner{a.boot, 1}));

  LapseLeases();
  ASSERT_TRUE(db().Fence(b, a.boot, true).ok());
  ASSERT_TRUE(db().TakeRegistrar(b).ok());
  EXPECT_EQ(Must(db().Survey(b, 0)).owners.at(kRegistrar), (Owner{b.boot, 2}));
}

TEST_P(Contract, AFencedNodeCanDoNothing) {
  const Identity a = Enter(db(), "a"), b = Enter(db(), "b");
  ASSERT_TRUE(db().Fence(a, a.boot, false).ok());
  for (const absl::Status& status :
       {db().Renew(a, {}).status(), db().Fence(a, b.boot, false), db().TakeRegistrar(a),
        db().Advance(a, b.boot, proto::NodeRecord::DRAINING), db().Append(a, 1, {}).status(),
        db().Compact(a, {}), db().Measure(a).status(), db().Survey(a, 0).status(),
        db().ReadRows(a, {}).status(), db().ReadRecord(a, kAnn).status(),
        db().OpenCut(a).status()}) {
    EXPECT_EQ(status, Fenced());
  }
  EXPECT_EQ(Must(db().Renew(b, {})).all.size(), 1U);
}

TEST_P(Contract, APromotionOutdatesAllNodesAndTheClockGoesOnFromTheLastBatch) {
  const Identity a = Enter(db(), "a");
  constexpr Duration kSaved = std::chrono::hours(100);
  ASSERT_TRUE(Save(a, {.snapshots = {Blob::Pack(kRealmStream, "")}, .clock = kSaved}).ok());
  Promote();
  EXPECT_EQ(Save(a, {}).status(), Outdated());
  EXPECT_EQ(db().Renew(a, {}).status(), Outdated());
  EXPECT_THAT(Must(db().ReadLeases()).all, IsEmpty());

  const Database::Joined again = Must(db().Join(NodeNamed("a"), {}));
  EXPECT_TRUE(again.is_founder);
  EXPECT_NE(again.identity.era, a.era);
  EXPECT_GE(again.clock, kSaved);
  EXPECT_LT(again.clock, kSaved + std::chrono::minutes(1));
  std::string last;
  proto::RealmCommit latest;
  ASSERT_TRUE(Must(Must(db().OpenCut({}))->Read(kRealmStream)).back().Unpack(last).ok());
  ASSERT_TRUE(latest.ParseFromString(last));
  EXPECT_EQ(latest.boot(), 2U);
  EXPECT_EQ(latest.clock_us(), kSaved.count());
}

TEST_P(Contract, ABatchIsSavedOnceAndWholeOrNotAtAll) {
  const Identity a = Enter(db(), "a"), b = Enter(db(), "b");
  ASSERT_TRUE(Save(a, {.snapshots = {Blob::Pack(kCave, "the first")}}).ok());
  const Store::Batch batch{.journal = {Blob::Pack(kCave, "2"), Blob::Pack(kCave, "the third")},
                           .records = {{kAnn, Blob::Pack(kRealmStream, "an account")}}};
  EXPECT_TRUE(absl::IsFailedPrecondition(Save(b, batch).status()));
  EXPECT_FALSE(Must(db().ReadRecord(b, kAnn)));
  EXPECT_EQ(db().Append(a, 3, batch).status(), Fenced());
  const uint64_t version = Must(db().Append(a, 2, batch));
  EXPECT_EQ(Must(db().Append(a, 2, batch)), version);
  EXPECT_EQ(Text(kCave), "the first 2 the third ");
  EXPECT_EQ(TextOf({Must(db().ReadRecord(b, kAnn)).value()}), "an account ");
}

TEST_P(Contract, ACutIsUnmovedByLaterWritesAndACompactionKeepsThem) {
  const Identity a = Enter(db(), "a"), b = Enter(db(), "b");
  ASSERT_TRUE(Save(a, {.snapshots = {Blob::Pack(kCave, "1"), Blob::Pack(kHall, "1")}}).ok());
  ASSERT_TRUE(Save(a, {.journal = {Blob::Pack(kCave, "2"), Blob::Pack(kHall, "2")},
                       .owners = {{kHall, {b.boot, 2}}}})
                  .ok());
  const auto cut = Must(db().OpenCut(a));
  ASSERT_TRUE(Save(a, {.journal = {Blob::Pack(kCave, "3")}}).ok());
  EXPECT_THAT(cut->ChangedStreams(), ElementsAre(kCave));

  const Store::Compaction compaction{
      .snapshots = {Blob::Pack(kCave, "one and two"), Blob::Pack(kHall, "not its own")},
      .positions = {{kCave, cut->PositionOf(kCave)}, {kHall, cut->PositionOf(kHall)}}};
  ASSERT_TRUE(db().Compact(a, compaction).ok());
  ASSERT_TRUE(db().Compact(a, compaction).ok());
  EXPECT_EQ(TextOf(Must(cut->Read(kCave))), "1 2 ");
  EXPECT_EQ(Text(kCave) + Text(kHall), "one and two 3 1 2 ");
  const Store::Sizes sizes = Must(db().Measure(a));
  EXPECT_EQ(sizes.snapshot_bytes, 11U);
  EXPECT_EQ(sizes.journal_bytes, 1U);
}

TEST_P(Contract, ASurveyHasWhatIsNewButNoParkedObject) {
  const Identity a = Enter(db(), "a");
  const uint64_t first = Must(Save(a, {.snapshots = {Blob::Pack(kRealmStream, "the first")}}));
  EXPECT_EQ(Must(Save(a, {.records = {{kHorse, Blob::Pack(kRealmStream, "neigh")}}})), first);
  EXPECT_THAT(Must(db().Survey(a, first)).nodes, IsEmpty());
  ASSERT_TRUE(
      Save(a, {.journal = {Blob::Pack(kRealmStream, "the second")}, .records = {{kAnn, {}}}}).ok());

  const Database::Changes changes = Must(db().Survey(a, first));
  EXPECT_FALSE(changes.is_whole);
  EXPECT_EQ(TextOf(changes.realm), "the second ");
  ASSERT_EQ(changes.records.size(), 1U);
  EXPECT_FALSE(changes.records.at(kAnn));
  EXPECT_TRUE(Must(db().Survey(a, 0)).is_whole);
}

TEST_P(Contract, TheLastRowOfAnObjectCounts) {
  const Identity a = Enter(db(), "a");
  const ObjectId minted = ObjectId::Mint(kCave, 1, 1), gone = ObjectId::Mint(kCave, 1, 2);
  const ObjectId authored{UINT64_MAX, 7};
  ASSERT_TRUE(Save(a, {.rows = {{gone, kHall}}}).ok());
  ASSERT_TRUE(
      Save(a, {.rows = {{minted, {}}, {authored, kParked}, {gone, kCave}, {minted, kHall}, {gone}}})
          .ok());
  EXPECT_THAT(Must(db().ReadRows(a, std::vector{gone, authored, minted})),
              ElementsAre(DirectoryRow{gone}, DirectoryRow{authored, kParked},
                          DirectoryRow{minted, kHall}));
  const auto cut = Must(db().OpenCut(a));
  EXPECT_THAT(Must(cut->RowsBornIn(std::vector{kCave})), ElementsAre(DirectoryRow{minted, kHall}));
  EXPECT_THAT(Must(cut->RowsBornIn(std::vector{kHall, DungeonId::kNone})),
              ElementsAre(DirectoryRow{authored, kParked}));
}

// Makes calls by chance, and notes all that comes of them.
class Monkey {
 public:
  Monkey(Database& database, uint64_t seed) : db_(database), random_(seed) {
    nodes_ = {Enter(db_, "0"), Enter(db_, "1")};
    Must(db_.Append(nodes_[0], ++batches_[1], {.snapshots = {Blob::Pack(kRealmStream, "")}}));
  }

  std::string Step() {
    notes_.clear();
    const size_t index = Below(nodes_.size());
    const Identity self = nodes_[index];
    const size_t choice = Below(20);
    if (choice == 0) {
      const Identity other = nodes_[1 - index];
      Note(db_.Fence(other, self.boot, false));
      nodes_[index] = Enter(db_, std::to_string(index + 2 * Below(2)));
      Note(db_.TakeRegistrar(nodes_[Below(2)]));
    } else if (choice < 3) {
      Compact(self);
    } else if (choice < 7) {
      Look(self);
    } else {
      Append(self);
    }
    return notes_;
  }

 private:
  size_t Below(size_t bound) { return random_.Next() % bound; }
  Blob AnyBlob(DungeonId stream) { return Blob::Pack(stream, std::to_string(Below(1 << 24))); }
  ObjectId AnyObject() { return ObjectId::Mint(DungeonId(Below(3)), 1, Below(4)); }
  void Note(const absl::Status& status) { notes_ += fmt::format("[{}]", status.raw_code()); }
  template <class... Values>
  void NoteAll(const Values&... values) {
    ((notes_ += fmt::format("{},", values)), ...);
  }

  void Append(Identity self) {
    Store::Batch batch{.clock = Duration(Below(1000))};
    if (Below(4) == 0) batch.snapshots.push_back(AnyBlob(DungeonId{++last_dungeon_}));
    if (Below(5) == 0) batch.journal.push_back(AnyBlob(kRealmStream));
    for (const auto& [stream, owner] : Must(db_.Survey(self, 0)).owners) {
      const bool is_its_own = owner.node == self.boot;
      for (size_t i = is_its_own ? Below(3) : Below(100) / 99; i > 0; --i)
        batch.journal.push_back(AnyBlob(stream));
      if (Below(8) == 0) {
        const bool is_stopped = stream != kRegistrar && Below(3) == 0;
        batch.owners[stream] = {is_stopped ? 0 : nodes_[Below(2)].boot, owner.epoch + 1};
      }
      if (stream != kRegistrar && Below(25) == 0) batch.dropped.push_back(stream);
    }
    for (size_t i = Below(3); i > 0; --i) {
      batch.records[{static_cast<uint32_t>(1 + Below(3)), std::string(1 + Below(3), '\0')}] =
          Below(3) > 0 ? std::optional(AnyBlob(kRealmStream)) : std::nullopt;
    }
    for (size_t i = Below(6); i > 0; --i) batch.rows.push_back({AnyObject(), DungeonId(Below(3))});
    const bool is_repeat = Below(10) == 0;
    const auto version = db_.Append(self, batches_[self.boot] + (is_repeat ? 0 : 1), batch);
    if (version.ok() && !is_repeat) ++batches_[self.boot];
    Note(version.status());
    NoteAll(version.value_or(0));
  }

  // It saves what was folded the last time, which may since have gone stale.
  void Compact(Identity self) {
    Note(db_.Compact(self, std::exchange(compaction_, {})));
    const auto cut = Must(db_.OpenCut({}));
    for (const DungeonId stream : cut->Streams()) {
      compaction_.snapshots.push_back(AnyBlob(stream));
      compaction_.positions[stream] = cut->PositionOf(stream);
    }
  }

  void Look(Identity self) {
    const Database::Changes changes = Must(db_.Survey(self, seen_[self.boot]));
    seen_[self.boot] = changes.version;
    NoteAll(changes.version, changes.is_whole, TextOf(changes.realm));
    for (const auto& node : changes.nodes) NoteAll(node.ShortDebugString());
    for (const auto& [stream, owner] : changes.owners)
      NoteAll(static_cast<uint32_t>(stream), owner.node, owner.epoch);
    for (const auto& [key, blob] : changes.records)
      NoteAll(key.kind, key.name.size(), blob ? blob->data : "none");
    const Store::Sizes sizes = Must(db_.Measure(self));
    NoteAll(sizes.snapshot_bytes, sizes.journal_bytes);

    const auto cut = Must(db_.OpenCut(self));
    NoteAll(cut->version(), cut->PositionOf(kRealmStream));
    for (const DungeonId stream : cut->Streams()) NoteAll(TextOf(Must(cut->Read(stream))));
    for (const DungeonId stream : cut->ChangedStreams()) NoteAll(static_cast<uint32_t>(stream));
    Note(cut->VisitRecords(proto::Record::PARKED, [&](const RecordKey& key, const Blob& blob) {
      NoteAll(key.name.size(), blob.data);
      return absl::OkStatus();
    }));
    for (const DirectoryRow& row : Must(cut->RowsBornIn(std::vector{kHall, DungeonId::kNone})))
      NoteAll(row.object.ToString(), static_cast<uint32_t>(row.dungeon));
  }

  Database& db_;
  Random random_;
  std::vector<Identity> nodes_;
  std::map<uint32_t, uint64_t> batches_, seen_;
  uint32_t last_dungeon_ = 0;
  Store::Compaction compaction_;
  std::string notes_;
};

TEST_P(Contract, RandomCallsGetTheAnswersOfTheMemoryDatabase) {
  MemoryDatabase reference(std::make_shared<VirtualClock>());
  const uint64_t seed = GetParam().size();
  Monkey expected(reference, seed), actual(db(), seed);
  for (int step = 0; step < 300; ++step) ASSERT_EQ(actual.Step(), expected.Step()) << step;
}

}  // namespace
}  // namespace realmkeep::cluster
