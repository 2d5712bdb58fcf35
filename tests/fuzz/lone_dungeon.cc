#include "tests/fuzz/lone_dungeon.h"

#include <cstdio>
#include <cstdlib>

#include "dungeon/properties/standard.h"
#include "dungeon/save/commit.h"
#include "proto/commit.pb.h"

namespace realmkeep::fuzz {

const std::shared_ptr<const PropertyTypes>& StandardTypes() {
  static const std::shared_ptr<const PropertyTypes> types =
      PropertyTypes::Create(StandardProperties(), nullptr).value();
  return types;
}

void MustSucceed(const absl::Status& status) {
  if (status.ok()) return;
  fmt::print(stderr, "{}\n", status.ToString());
  std::abort();
}

void LoneDungeon::CheckSaveLoads() {
  proto::Commit cut, parsed;
  CutCommit(core, realm_time(), /*with_bounds=*/true, cut);
  RK_CHECK(parsed.ParseFromString(cut.SerializeAsString()));
  MustSucceed(FoldObjects(parsed));
  LoneDungeon loaded(core.catalog);
  MustSucceed(LoadCommit(loaded.core, realm_time(), parsed));
  RK_CHECK(loaded.core.object_count() == core.object_count());
}

}  // namespace realmkeep::fuzz
