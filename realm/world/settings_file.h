#pragma once

#include <filesystem>
#include <optional>

#include "realm/world/draft.h"
#include "realm/world/settings.h"

namespace realmkeep::world {

inline constexpr char kSettingsPath[] = "realm.toml";

struct SettingsFile {
  Settings settings;
  // Where players start, to be checked against that dungeon.
  std::optional<Arrival> start;
  // Likewise, where the travellers of each link land.
  std::vector<Arrival> landings;
};

SettingsFile ReadSettings(const std::filesystem::path& directory, const Vocabulary& vocabulary,
                          source::Report& report);

}  // namespace realmkeep::world
