#pragma once

// What a daemon reads from its world directory, beside a saved realm: at a boot, and for a reload.

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "realm/boot.h"
#include "realm/world/settings.h"

namespace realmkeep {

struct BootReading {
  Settings settings;
  std::shared_ptr<const Catalog> catalog;
  // See PackSources.
  std::string sources;
  // Of the dungeons that `saved` does not have.
  std::map<std::string, DungeonPlan> plans;
};

// It logs its progress, and prints the mistakes in the files to standard error.
absl::StatusOr<BootReading> ReadForBoot(const std::filesystem::path& directory,
                                        const PropertyRegistry& properties,
                                        const SavedRealm& saved);

// Sets `read_plan` and `read_catalog`. It needs `setup.store`.
void SetFileReaders(const std::filesystem::path& directory, const PropertyRegistry& properties,
                    RealmSetup& setup);

// Logs how far long work has come, once a second.
BootProgress ProgressOf(const char* work);

}  // namespace realmkeep
