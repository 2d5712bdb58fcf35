#pragma once

// What a cluster keeps for its operator, in tables that are no part of the saved realm.
// docs/saved-format.md describes them. These only check the address: the first call on the result
// connects, and makes the tables if there are none. `clock` is the one that entries are timed by.

#include <absl/status/statusor.h>

#include <memory>
#include <string_view>

#include "realm/players/moderation/logbook_store.h"
#include "realm/trace/archive.h"
#include "task/clock.h"

namespace realmkeep::history {

absl::StatusOr<std::unique_ptr<players::SharedLogbookStore>> OpenLogbook(
    std::string_view address, std::shared_ptr<Clock> clock);

absl::StatusOr<std::unique_ptr<trace::Archive>> OpenTraces(std::string_view address,
                                                           std::shared_ptr<Clock> clock);

}  // namespace realmkeep::history
