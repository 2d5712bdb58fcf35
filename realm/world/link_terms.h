#pragma once

#include <vector>

#include "realm/world/draft.h"
#include "realm/world/object_reader.h"
#include "realm/world/settings.h"

namespace realmkeep::world {

// Reads [links] of realm.toml, and adds where their travellers land to `landings`.
void ReadLinks(const source::Element& table, const Vocabulary& vocabulary, source::Report& report,
               Settings& settings, std::vector<Arrival>& landings);

}  // namespace realmkeep::world
