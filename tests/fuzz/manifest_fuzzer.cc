// The input is a Manifest, which is read with no realm around it, and so far faster than by the
// link's fuzzer. What is admitted must arrive whole, run, save and load, since no verdict can be
// taken back.

#include <google/protobuf/stubs/logging.h>

#include <cstddef>
#include <cstdint>

#include "base/log.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "proto/object.pb.h"
#include "realm/link/customs.h"
#include "tests/fuzz/lone_dungeon.h"
#include "tests/fuzz/spell_out.h"
#include "tests/realm/link/mock_peer.h"

namespace realmkeep::fuzz {
namespace {

constexpr int kMostTimersToFire = 8;

// Every native with an odd id is abroad, and no visitor is here.
class OddOnesAbroad final : public links::Papers {
 public:
  explicit OddOnesAbroad(const Catalog& catalog) {
    bag_.mutable_kept()->set_prototype(catalog.Find("bag").value()->number);
    player_.mutable_kept()->set_prototype(catalog.Find("player").value()->number);
  }

  const proto::RollEntry* FindAbroad(ObjectId id) const override {
    if (id.low % 2 == 0) return nullptr;
    return IsCharacter(id) ? &player_ : &bag_;
  }
  const proto::RollEntry* FindVisitor(ObjectId /*id*/) const override { return nullptr; }
  bool IsHere(ObjectId /*id*/) const override { return false; }

 private:
  proto::RollEntry bag_;
  proto::RollEntry player_;
};

std::shared_ptr<const Catalog> MakeCatalog() {
  RedirectLog([](Severity, std::string_view) {});
  const links::MockPeer peer([](proto::LinkTerms& terms) { terms.add_properties("*"); });
  return peer.home.realm->state.catalog();
}

void Read(const std::string& bytes) {
  static const std::shared_ptr<const Catalog> catalog = MakeCatalog();
  const absl::StatusOr<links::Manifest> manifest =
      links::ParseManifest(SpellOut(catalog->types(), bytes));
  if (!manifest.ok() || manifest->is_obituary()) return;
  absl::StatusOr<proto::Blueprint> traveller = links::Unpack(
      *catalog, *catalog->logic().links.at("away"), OddOnesAbroad(*catalog), *manifest, {});
  if (!traveller.ok()) {
    const std::string_view why = MessageOf(traveller.status());
    return RK_CHECK(Printable(why) == why);
  }

  proto::Delivery delivery;
  *delivery.mutable_traveller()->mutable_blueprint() = *std::move(traveller);
  LoneDungeon dungeon(catalog);
  DungeonCore& core = dungeon.core;
  core.Activate({}, [&] {
    const absl::StatusOr<size_t> arrived = core.travel.Arrive(delivery);
    MustSucceed(arrived.status());
    RK_CHECK(std::cmp_equal(*arrived, manifest->things_size()));
  });
  const Time hour_later{std::chrono::hours(1)};
  for (int i = 0; i < kMostTimersToFire && core.timers.next_due() <= hour_later; ++i)
    core.FireTimer(hour_later);
  dungeon.CheckSaveLoads();
}

}  // namespace
}  // namespace realmkeep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const google::protobuf::LogSilencer quiet;
  realmkeep::fuzz::Read(std::string(data, data + size));
  return 0;
}
