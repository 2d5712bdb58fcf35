#pragma once

// How a daemon holds a world directory, and how other processes reach that daemon.

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <utility>

#include "base/time.h"

namespace realmkeep {

// An open folder.
class Folder {
 public:
  static absl::StatusOr<Folder> Open(const std::filesystem::path& path);
  Folder(Folder&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Folder& operator=(Folder&& other) noexcept;
  ~Folder();

  int descriptor() const { return descriptor_; }

 private:
  explicit Folder(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

// The right to write a world's state. It is a lock on the directory itself, so it needs no file and
// ends with its process, however that ends.
class WorldLock {
 public:
  static absl::StatusOr<WorldLock> Acquire(const std::filesystem::path& world);

  // Whether some process holds it, once `patience` has passed without its release.
  static bool IsHeld(const std::filesystem::path& world, Duration patience = {});

 private:
  explicit WorldLock(Folder folder) : folder_(std::move(folder)) {}

  Folder folder_;
};

// The gRPC address of a world's admin socket, good for as long as this object lives.
class AdminAddress {
 public:
  // NotFound if the world has no state folder, and so no daemon.
  static absl::StatusOr<AdminAddress> Of(const std::filesystem::path& world);

  std::string path() const;
  std::string target() const { return "unix:" + path(); }

 private:
  explicit AdminAddress(Folder state) : state_(std::move(state)) {}

  Folder state_;
};

}  // namespace realmkeep
