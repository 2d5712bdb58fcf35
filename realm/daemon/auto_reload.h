#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <thread>

#include "realm/core.h"
#include "realm/daemon/folder_watch.h"

namespace realmkeep {

// `realmd --watch`. For as long as the object lives, a thread of its own reloads the realm when a
// script or a prototype is saved, and logs what a saved map calls for.
class AutoReload {
 public:
  // Open the watch before the realm reads its files, or a save in between would go unnoticed.
  static absl::StatusOr<std::unique_ptr<AutoReload>> Start(RealmCore& realm,
                                                           const std::filesystem::path& directory,
                                                           std::unique_ptr<FolderWatch> watch);

  // Lets a reload in progress end.
  ~AutoReload();

 private:
  AutoReload() = default;

  std::unique_ptr<FolderWatch> watch_;
  std::thread thread_;
};

}  // namespace realmkeep
