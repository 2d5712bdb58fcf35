#pragma once

#include "realm/cluster/postgres/schema.h"

namespace realmkeep::postgres {

// The tables that hold a realm, and the functions that the calls of a cluster::Database run.
const Schema& RealmTables();

}  // namespace realmkeep::postgres
