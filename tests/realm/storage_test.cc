#include <fstream>
#include <iterator>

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
    while (realm_->journal.has_room()) {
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
  const size_t queued = realm_->journal.queued_bytes();
  const ObjectId late = Spawn("a", "coin");
  heard_.clear();
  RunFor(seconds(30));
  EXPECT_EQ(heard_.size(), 30);
  EXPECT_EQ(realm_->journal.queued_bytes(), queued);
  EXPECT_THAT(realm_->Problems(), ElementsAre(HasSubstr("the simulated disk is full")));
  EXPECT_THAT(Create("d"), Says("storage is failing"));
  Send(hero, "b");
  EXPECT_THAT(heard_.back(), HasSubstr("storage is behind"));

  store_->failures_ahead = 0;
  RunFor(seconds(2));
  EXPECT_THAT(realm_->Problems(), IsEmpty());
  EXPECT_THAT(SavedIds(), Contains(late));
  EXPECT_EQ(SavedIds().size(), realm_->objects);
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
  const Blob blob = Blob::Pack(realm_->directory->Find("b"), commit.SerializeAsString());
  ASSERT_THAT(store_->Append({.journal = {blob}}), IsOk());
  EXPECT_THAT(trial::SavedIds(SavedRealm::Open(*store_).value()).status(),
              Says(id.ToString() + " stands twice: in a and in b"));
}

TEST_F(TroubleTest, DungeonIdsStayUsedInWhateverOrderTheirBuildsWereJournalled) {
  ASSERT_THAT(realm_.Save(), IsOk());
  proto::RealmCommit slowest_build;
  slowest_build.set_last_dungeon_id(1);
  realm_->journal.Append({.realm_commit = slowest_build.SerializeAsString()});
  ASSERT_THAT(Stop("c"), IsOk());
  ASSERT_THAT(Delete("c"), IsOk());
  ASSERT_THAT(realm_.Await([&](auto done) { realm_->journal.Compact(std::move(done)); }), IsOk());
  SaveAndRestart();
  ASSERT_THAT(Create("d"), IsOk());
  EXPECT_EQ(realm_->directory->Find("d"), DungeonId{4});
}

// A realm of wanderers on a real file.
class StateFileTest : public testing::Test {
 protected:
  void Play(Duration duration) {
    trial::SimulatedRealm realm(
        {.author =
             [](trial::Content& content) {
               content.Define("rat", {{content.types.Find("Wander")}});
               for (int i = 0; i < 200; ++i) content.Place("a", {"rat"}, {});
             }},
        {.store = OpenSqliteStore(file_).value(), .journal_room = {.min_compaction_bytes = 0}});
    ASSERT_THAT(realm.Boot(), IsOk());
    realm.executor().RunFor(duration);
    ASSERT_THAT(realm.Save(), IsOk());
  }

  void Execute(const char* sql) {
    const auto database = sqlite::Connection::Open(file_, sqlite::Connection::Mode::kWrite).value();
    database->CheckpointOnClose();
    ASSERT_THAT(database->Execute(sql), IsOk());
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

TEST_F(StateFileTest, NewerFormatIsRefusedUntouched) {
  Play(seconds(1));
  Execute("PRAGMA user_version = 2");
  EXPECT_THAT(Read(), Says("format version 2"));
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
