#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "realm/core.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {

// Called as dungeons are loaded and built, by one thread at a time.
using BootProgress = std::function<void(size_t done, size_t total)>;

// Brings up the realm that `saved`, a cut of `setup.store`, holds, and builds new dungeons from
// `plans`. If it fails, it has written nothing. Dungeons are running when it returns; their ids
// must not be shown to anyone until a Save has made this boot durable.
absl::StatusOr<std::unique_ptr<RealmCore>> BootRealm(const RealmSetup& setup,
                                                     const SavedRealm& saved,
                                                     std::shared_ptr<const Catalog> catalog,
                                                     std::map<std::string, DungeonPlan> plans,
                                                     const BootProgress& progress = nullptr);

}  // namespace realmkeep
