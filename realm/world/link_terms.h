#pragma once

#include "realm/world/object_reader.h"
#include "realm/world/settings_file.h"

namespace realmkeep::world {

// Reads [links] of realm.toml.
void ReadLinks(const source::Element& table, const Vocabulary& vocabulary, source::Report& report,
               SettingsFile& result);

}  // namespace realmkeep::world
