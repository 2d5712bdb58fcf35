#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "dungeon/schema/catalog.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

struct ExportedDungeon {
  std::string toml;
  // One line for each way in which a dungeon that is built from it will differ.
  std::vector<std::string> notes;
};

// A dungeon file that builds the saved dungeon as it stands. `catalog` is that of the world's files
// over the saved one, as at a boot. Dungeons that are alike give the same text.
absl::StatusOr<ExportedDungeon> ExportDungeon(const SavedRealm& saved,
                                              const std::shared_ptr<const Catalog>& catalog,
                                              const std::string& name);

}  // namespace realmkeep
