#pragma once

// Copies of a realm's state file. A copy gets its name only once it is whole, sound and on disk.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>

namespace realmkeep {

// Judges a copy, which nothing else is using, before it gets its name.
using CopyCheck = absl::FunctionRef<absl::Status(const std::filesystem::path& copy)>;

// Writes one consistent cut of `state` to `backup`, whether or not a daemon is writing. Refuses a
// `backup` that holds anything already, or that lies beside `state`.
absl::Status WriteBackup(const std::filesystem::path& state, const std::filesystem::path& backup,
                         CopyCheck check);

// Writes a new state file there, in a folder that nothing else is using.
using CopyMaker = absl::FunctionRef<absl::Status(const std::filesystem::path& copy)>;

// The same for a realm that is kept elsewhere. `state` is where its file would be.
absl::Status WriteBackup(const std::filesystem::path& state, const std::filesystem::path& backup,
                         CopyMaker make, CopyCheck check);

// Keeps what a restore is to replace, of a realm that is kept elsewhere, in a new folder beside
// `state`. The result is the file's path.
absl::StatusOr<std::filesystem::path> KeepReplaced(const std::filesystem::path& state,
                                                   CopyMaker make);

// Shows `use` a copy of `backup`, which is only read. The copy lies beside `state` meanwhile.
absl::Status WithCopyOf(const std::filesystem::path& backup, const std::filesystem::path& state,
                        CopyCheck use);

// Makes `state` a copy of `backup`, which is only read. What was there, sound or not, is kept in a
// new folder beside it; the result is its new path. The caller must hold the WorldLock.
//
// A crash leaves the old state, the new, or an empty file that no daemon boots; never a mixture.
absl::StatusOr<std::optional<std::filesystem::path>> RestoreBackup(
    const std::filesystem::path& backup, const std::filesystem::path& state, CopyCheck check);

}  // namespace realmkeep
