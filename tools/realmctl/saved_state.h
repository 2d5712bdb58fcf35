#pragma once

// How verbs get at a world's saved state, with or without a daemon.

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "realm/cluster/postgres/archive.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::ctl {

// The address of the world's database, if it is a cluster's: if its realm.toml has [cluster], if a
// node is running in it, or if $REALM_POSTGRES is set and it has no state file. It may hold a
// password.
absl::StatusOr<std::optional<std::string>> DatabaseOf(const std::filesystem::path& world);

// Where a world's state is kept: its file, or its cluster's database. For one thread.
class StateHome {
 public:
  // There need be no state yet.
  static absl::StatusOr<StateHome> Of(const std::filesystem::path& world);
  // There is one, though it need not be sound.
  static absl::StatusOr<StateHome> Find(const std::filesystem::path& world);

  // Where it is on one machine.
  const std::filesystem::path& file() const { return file_; }
  // Null on one machine.
  const postgres::Archive* database() const { return database_ ? &*database_ : nullptr; }
  // The database's address without its password; empty on one machine.
  const std::string& shown_address() const { return shown_address_; }

  // One cut. A file is checked all through first.
  absl::StatusOr<std::unique_ptr<StoreReader>> OpenReader() const;

  // A failure to read or write it, as a person should hear of it. Success passes through.
  absl::Status About(const absl::Status& status) const;

 private:
  std::filesystem::path file_;
  std::optional<postgres::Archive> database_;
  std::string shown_address_;
};

absl::StatusOr<SavedRealm> OpenSaved(const StateHome& home);
absl::StatusOr<SavedRealm> OpenSaved(const std::filesystem::path& file);

// A daemon that cannot save is all the more reason for a copy, so that is only warned of. `copy`
// says what is being made, as in "backup".
void SaveIfRunning(const std::filesystem::path& world, std::string_view copy);

}  // namespace realmkeep::ctl
