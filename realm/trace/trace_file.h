#pragma once

#include <filesystem>
#include <memory>

#include "realm/trace/archive.h"

namespace realmkeep::trace {

std::filesystem::path FileOf(const std::filesystem::path& world);

// The archive of one machine: state/trace.db, which may be deleted while no daemon runs. Only Add
// makes the file. docs/saved-format.md has its tables.
std::unique_ptr<Archive> FileArchiveOf(const std::filesystem::path& world);

}  // namespace realmkeep::trace
