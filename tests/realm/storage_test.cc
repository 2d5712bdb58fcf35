#include <fstream>
#include <iterator>

#include "dungeon/properties/appearance.h"
#include "realm/store/records.h"
#include "realm/store/sqlite.h"
#include "realm/store/sqlite_store.h"
#include "realm/trial/couriers.h"
#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class TroubleTest : public SmallRealm {
 protected:
  // Spawns and saves until the journal has no room.
  void FillTheQueue() {
    while (realm_->node.journal.has_room()) {
      In("c", [](Dungeon& dungeon) {
        for (int i = 0; i < 500; ++i) EXPECT_THAT(dungeon.Spawn("coin", Position{}), IsOk());
      });
      RunFor(seconds(1));
    }
  }
};

TEST_F(TroubleTest, PlayGoesOnInBoundedMemoryWhileWritesFailAndAllIsSavedAfterwards) {
  const ObjectId hero = Spawn("a", "hero");
  ASSERT_THAT(realm_.Save(), IsOk());
  store_->failures_ahead = 1'000'000;
  With(hero, [](GameObject object) { object.Get("Ear").Every(seconds(1), "beat"); });
  FillTheQueue();
  const size_t queued = realm_->node.journal.queued_bytes();
  const ObjectId late = Spawn("a", "coin");
  heard_.clear();
  RunFor(seconds(30));
  EXPECT_EQ(heard_.size(), 30);
  EXPECT_EQ(realm_->node.journal.queued_bytes(), queued);
  EXPECT_THAT(realm_->Problems(), ElementsAre(HasSubstr("the simulated disk is full")));
  EXPECT_THAT(Create("d"), Says("storage is failing"));
  Send(hero, "b");
  EXPECT_THAT(heard_.back(), HasSubstr("storage is behind"));

  store_->failures_ahead = 0;
  RunFor(seconds(2));
  EXPECT_THAT(realm_->Problems(), IsEmpty());
  EXPECT_THAT(SavedIds(), Contains(late));
  EXPECT_EQ(SavedIds().size(), realm_->node.telemetry.objects);
}

TEST_F(TroubleTest, WriteThatCanNeverSucceedIsReportedAndNotRepeated) {
  ASSERT_THAT(realm_.Save(), IsOk());
  const std::vector<ObjectId> saved = SavedIds();
  store_->failure = Refused("that is too big");
  store_->failures_ahead = 1;
  Spawn("a", "coin");
  RunFor(seconds(30));
  EXPECT_THAT(realm_->Problems(), ElementsAre("storage has failed for good: that is too big"));
  EXPECT_TRUE(absl::IsFailedPrecondition(Create("d")));
  EXPECT_EQ(SavedIds(), saved);
}

TEST_F(TroubleTest, DeletedDungeonsLeaveNothingThatPutsCompactionOff) {
  ASSERT_THAT(realm_.Save(), IsOk());
  const uint64_t before = store_->sizes().snapshot_bytes;
  for (int i = 0; i < 5; ++i) {
    ASSERT_THAT(Create("d", "a"), IsOk());
    EXPECT_GT(store_->sizes().snapshot_bytes, before);
    ASSERT_THAT(Stop("d"), IsOk());
    ASSERT_THAT(Delete("d"), IsOk());
    EXPECT_EQ(store_->sizes().snapshot_bytes, before);
  }
}

// Most verbs read that stream.
TEST_F(TroubleTest, NothingThatIsParkedOrUnparkedPassesThroughTheRealmsStream) {
  const ObjectId hero = Spawn("a", "hero");
  const std::string mark = "unmistakable";
  With(hero, [&](GameObject object) {
    proto::Name name;
    name.set_text(mark);
    EXPECT_THAT(object.Add<Name>(name), IsOk());
    object.Park();
  });
  Settle();
  ASSERT_THAT(realm_.Await([&](auto done) { realm_->Unpark(hero, {"b"}, std::move(done)); }),
              IsOk());
  const auto bytes_of = [&](DungeonId stream) {
    const std::vector<Blob> blobs = store_->OpenReader().value()->Read(stream).value();
    std::string bytes;
    for (const Blob& blob : blobs) EXPECT_THAT(blob.Unpack(bytes), IsOk());
    return bytes;
  };
  EXPECT_THAT(bytes_of(kRegistrar), HasSubstr(mark));
  EXPECT_THAT(bytes_of(kRealmStream), Not(HasSubstr(mark)));
}

TEST_F(TroubleTest, ObjectThatIsParkedAndBackBeforeTheDiskHasItIsWhole) {
  const ObjectId hero = Spawn("a", "hero");
  stalls_.Stall("journal", realm_.clock().Now() + Milliseconds(1400));
  With(hero, [](GameObject object) { object.Park(); });
  RunFor(Milliseconds(1200));
  ASSERT_THAT(realm_.Await([&](auto done) { realm_->Unpark(hero, {"b"}, std::move(done)); }),
              IsOk());
  EXPECT_EQ(DungeonOf(hero), "b");
  EXPECT_EQ(SavedIds().size(), 6);
}

TEST_F(TroubleTest, TransfersDoNotWaitForTheDisk) {
  const ObjectId hero = Spawn("a", "hero");
  stalls_.Stall("journal", kNever);
  for (const char* dungeon : {"b", "c", "a", "b"}) {
    Send(hero, dungeon);
    RunFor({});
    EXPECT_EQ(DungeonOf(hero), dungeon);
  }
}

TEST_F(TroubleTest, SlowWritesAreUnhealthyUntilOneIsQuick) {
  ASSERT_THAT(realm_.Save(), IsOk());
  std::vector<std::string> during;
  store_->after_write = [&] {
    realm_.clock().AdvanceTo(realm_.clock().Now() + seconds(2));
    during = realm_->Problems();
  };
  ASSERT_THAT(realm_.Save(), IsOk());
  EXPECT_THAT(during, ElementsAre(HasSubstr("storage is stalled")));
  EXPECT_THAT(realm_->Problems(), ElementsAre(HasSubstr("storage is slow")));
  store_->after_write = [] {};
  RunFor(seconds(2));
  EXPECT_THAT(realm_->Problems(), IsEmpty());
}

TEST_F(TroubleTest, CommitsWaitWhileCompactionIsFarBehind) {
  stalls_.Stall("compactor", realm_.clock().Now() + std::chrono::hours(1));
  FillTheQueue();
  const uint64_t backlog = store_->sizes().journal_bytes;
  const ObjectId late = Spawn("a", "coin");
  RunFor(seconds(5));
  EXPECT_THAT(realm_->Problems(), ElementsAre(HasSubstr("compaction is behind")));
  EXPECT_EQ(store_->sizes().journal_bytes, backlog);
  RunFor(std::chrono::hours(1));
  EXPECT_THAT(realm_->Problems(), IsEmpty());
  EXPECT_THAT(SavedIds(), Contains(late));
}

TEST_F(TroubleTest, AuditNamesAnIdThatStandsTwice) {
  ASSERT_THAT(realm_.Save(), IsOk());
  const ObjectId id = SavedIds().front();
  proto::Commit commit;
  proto::Object& twin = *commit.add_objects();
  twin.set_id_high(id.high);
  twin.set_id_low(id.low);
  const Blob blob = Blob::Pack(realm_->state.directory->Find("b"), commit.SerializeAsString());
  ASSERT_THAT(store_->Append({.journal = {blob}}), IsOk());
  EXPECT_THAT(trial::SavedIds(SavedRealm::Open(*store_).value()).status(),
              Says(id.ToString() + " stands twice: in a and in b"));
}

TEST_F(TroubleTest, DungeonIdsStayUsedInWhateverOrderTheirBuildsWereJournalled) {
  ASSERT_THAT(realm_.Save(), IsOk());
  proto::RealmCommit slowest_build;
  slowest_build.set_last_dungeon_id(1);
  realm_->node.journal.Append({.realm_commit = slowest_build.SerializeAsString()});
  ASSERT_THAT(Stop("c"), IsOk());
  ASSERT_THAT(Delete("c"), IsOk());
  ASSERT_THAT(realm_.Await([&](auto done) { realm_->node.journal.Compact(std::move(done)); }),
              IsOk());
  SaveAndRestart();
  ASSERT_THAT(Create("d"), IsOk());
  EXPECT_EQ(realm_->state.directory->Find("d"), DungeonId{4});
}

// A realm of wanderers on a real file.
class StateFileTest : public testing::Test {
 protected:
  void Play(Duration duration, size_t piece_bytes = limits::kMaxPieceBytes) {
    trial::SimulatedRealm realm({.author =
                                     [](trial::Content& content) {
                                       content.Define("rat", {{content.types.Find("Wander")}});
                                       for (int i = 0; i < 200; ++i)
                                         content.Place("a", {"rat"}, {});
                                     }},
                                {.store = OpenSqliteStore(file_, piece_bytes).value(),
                                 .journal_room = {.min_compaction_bytes = 0}});
    ASSERT_THAT(realm.Boot(), IsOk());
    realm.executor().RunFor(duration);
    ASSERT_THAT(realm.Save(), IsOk());
  }

  void Execute(const char* sql) {
    const auto database = sqlite::Connection::Open(file_, sqlite::Connection::Mode::kWrite).value();
    database->CheckpointOnClose();
    ASSERT_THAT(database->Execute(sql), IsOk());
  }

  uint64_t Number(const char* sql) const {
    return sqlite::Connection::Open(file_, sqlite::Connection::Mode::kRead)
        .value()
        ->Scalar(sql)
        .value();
  }

  std::string Bytes() const {
    std::ifstream file(file_, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  // Reads all of the file, which must leave it as it was.
  absl::Status Read() const {
    const std::string before = Bytes();
    const absl::Status status = [&]() -> absl::Status {
      RK_ASSIGN_OR_RETURN(const auto store, OpenSqliteStore(file_));
      RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*store));
      return trial::SavedIds(saved).status();
    }();
    EXPECT_EQ(Bytes(), before);
    return status;
  }

  const trial::ScratchFolder folder_;
  const fs::path file_ = folder_.path() / "realm.db";
};

TEST_F(StateFileTest, FileDoesNotGrowWithUptime) {
  Play(seconds(10));
  const uintmax_t early = fs::file_size(file_);
  Play(seconds(100));
  EXPECT_LE(fs::file_size(file_), early * 3 / 2);
  EXPECT_THAT(Read(), IsOk());
}

TEST_F(StateFileTest, LargeBlobsAreWrittenInPiecesThatGoWithThem) {
  constexpr size_t kPieceBytes = 100;
  Play(seconds(10), kPieceBytes);
  EXPECT_THAT(Read(), IsOk());
  EXPECT_EQ(Number("SELECT max(length(data)) FROM (SELECT data FROM snapshots UNION ALL "
                   "SELECT data FROM journal UNION ALL SELECT data FROM pieces)"),
            kPieceBytes);
  Play(seconds(30));
  EXPECT_THAT(Read(), IsOk());
  EXPECT_EQ(Number("SELECT count(*) FROM pieces"), 0);
}

TEST_F(StateFileTest, MissingPieceIsNoticed) {
  Play(seconds(1), 100);
  Execute("DELETE FROM pieces WHERE position = 0 AND stream = 1 AND number = 2");
  EXPECT_THAT(Read(), Says("checksum"));
}

class RecordsFileTest : public StateFileTest {
 protected:
  void SetUp() override {
    Play({});
    const std::shared_ptr<Store> store = OpenSqliteStore(file_).value();
    for (const char* name : {"ann", "bob", "ann", "cat"}) {
      proto::Record record;
      record.set_kind(proto::Record::ACCOUNT);
      record.set_key(name);
      record.set_value(name);
      ASSERT_THAT(store->Append({.records = {{KeyOf(record), PackRecord(record)}}}), IsOk());
    }
    ASSERT_THAT(store->Append({.records = {{{proto::Record::ACCOUNT, "cat"}, std::nullopt}}}),
                IsOk());
  }
};

TEST_F(RecordsFileTest, MissingRecordIsNoticed) {
  ASSERT_THAT(Read(), IsOk());
  Execute("DELETE FROM records WHERE name = CAST('bob' AS BLOB)");
  EXPECT_THAT(Read(), Says("an account or a parked object is missing"));
}

TEST_F(RecordsFileTest, NoFlippedBitInTheirIndexHidesOne) {
  const uint64_t end =
      Number("SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_autoindex_records_1'") *
      Number("PRAGMA page_size");
  const std::string sound = Bytes();
  int refused = 0;
  // A page's entries lie at its end.
  for (uint64_t at = end - 40; at < end; ++at) {
    std::string flipped = sound;
    flipped[at] ^= 1;
    std::ofstream(file_, std::ios::binary) << flipped;
    if (!CheckSqliteFile(file_).ok() || !Read().ok()) {
      ++refused;
      continue;
    }
    for (const char* name : {"ann", "bob"}) {
      const auto blob = OpenSqliteStore(file_).value()->ReadRecord({proto::Record::ACCOUNT, name});
      EXPECT_TRUE(blob.ok() && blob->has_value()) << at;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST_F(StateFileTest, OnlyErrorsThatMayPassAreUnavailable) {
  Play({});
  const auto database = sqlite::Connection::Open(file_, sqlite::Connection::Mode::kWrite).value();
  EXPECT_TRUE(absl::IsFailedPrecondition(
      database->Execute("INSERT INTO pieces VALUES(1, 1, 1, zeroblob(1000000001))")));
  EXPECT_TRUE(absl::IsUnavailable(database->Execute(
      "PRAGMA max_page_count = 1; INSERT INTO pieces VALUES(1, 1, 1, zeroblob(10000000))")));
}

TEST_F(StateFileTest, NewerFormatIsRefusedUntouched) {
  Play(seconds(1));
  Execute("PRAGMA user_version = 3");
  EXPECT_THAT(Read(), Says("format version 3"));
}

TEST_F(StateFileTest, ChangedBlobFailsItsChecksum) {
  Play(seconds(1));
  Execute("UPDATE snapshots SET data = zeroblob(length(data)) WHERE stream = 1");
  EXPECT_THAT(Read(), Says("checksum"));
}

TEST_F(StateFileTest, MissingRowIsNoticed) {
  Play({});
  Execute("UPDATE extent SET last = last + 1");
  EXPECT_THAT(Read(), Says("gaps"));
}

TEST_F(StateFileTest, TruncatedFileIsNoFreshWorld) {
  Play(seconds(1));
  for (const uintmax_t size : {fs::file_size(file_) / 2, uintmax_t{10}, uintmax_t{0}}) {
    fs::resize_file(file_, size);
    EXPECT_THAT(Read(), Not(IsOk())) << size;
  }
}

}  // namespace
}  // namespace realmkeep
