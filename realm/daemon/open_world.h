#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "realm/admin/endpoint.h"
#include "realm/core.h"
#include "realm/trace/keeper.h"
#include "realm/world/settings.h"

namespace realmkeep {

// A world directory that this process is running.
struct OpenedWorld {
  // First, so that it is released last.
  WorldLock lock;
  Settings settings;
  std::unique_ptr<RealmCore> realm;
  // Null if the settings turn traces off.
  std::unique_ptr<trace::Keeper> traces;
};

// For a command line's "dedicated" or "pooled"; nothing for "".
inline std::optional<Settings::Threading> ThreadingNamed(std::string_view name) {
  if (name.empty()) return std::nullopt;
  return name == "pooled" ? Settings::Threading::kPooled : Settings::Threading::kDedicated;
}

// Boots a world directory on real threads, and returns once the boot is durable. It logs its
// progress, and prints the mistakes in the files to standard error. If there are any, or the saved
// state cannot be read, it has written nothing.
absl::StatusOr<OpenedWorld> OpenWorld(const std::filesystem::path& directory,
                                      const PropertyRegistry& properties,
                                      std::optional<Settings::Threading> threading = std::nullopt);

// The steps that a node of a cluster takes too. The setup has no store and reads no files. The last
// step starts what keeps records beside the realm.
absl::Status MakeStateFolder(const std::filesystem::path& directory);
RealmSetup MakeSetup(const std::filesystem::path& directory, const Settings& settings);
absl::Status FinishOpening(const std::filesystem::path& directory, OpenedWorld& opened);

}  // namespace realmkeep
