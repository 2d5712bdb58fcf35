#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace realmkeep {

// Notices what is saved, renamed or deleted anywhere in a world directory, apart from state/ and
// hidden names. It follows links, and takes in new folders. It costs nothing while nothing changes.
class FolderWatch {
 public:
  static absl::StatusOr<std::unique_ptr<FolderWatch>> Open(std::filesystem::path directory);

  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  // Waits for changes, and then for a pause in them, since one save may take an editor several
  // steps. Returns their paths within the directory: a folder's stands for all below it, and ""
  // for everything. Nothing once Interrupt has been called. For one thread at a time.
  std::optional<std::set<std::string>> Next();

  // Any thread may call this.
  void Interrupt() const;

 private:
  explicit FolderWatch(std::filesystem::path directory);

  // Watches what is there now, and no more.
  void Survey();
  void Watch(const std::filesystem::path& path);
  void ReadEvents(std::set<std::string>& changed);

  const std::filesystem::path directory_;
  const int events_;
  const int interrupts_;
  // By inotify's number for them.
  std::map<int, std::filesystem::path> watched_;
  bool warned_ = false;
};

}  // namespace realmkeep
