#pragma once

// A dungeon's part in travel to and from linked realms. The registrar does the rest.

#include <absl/status/status.h>

#include <span>
#include <string_view>

#include "dungeon/game_object.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep {

namespace proto {
class Blueprint;
class Crossing;
}  // namespace proto

class DungeonCore;

// Raises LeavingRealm. If a handler refuses, the traveller is turned back.
Veto AskToLeaveRealm(DungeonCore& core, GameObject traveller, std::string_view realm);

// Makes the traveller on that cell, raises EnteringRealm, and undoes it all. A refusal is fit to
// show.
absl::Status AskToEnterRealm(DungeonCore& core, const proto::Blueprint& blueprint, Position at);

// Tells a traveller why it has not crossed, and raises TransferRefused.
void TurnBack(DungeonCore& core, GameObject traveller, std::string_view realm,
              std::string_view why);

// Raises Added for the properties that arrivals have gained from this realm's prototypes.
void RaiseNovelties(DungeonCore& core, std::span<const Slot> slots,
                    const proto::Crossing& crossing);

// Hands the registrar the outermost of a visitor and its holders that is from the same realm. A
// player who carries that is told.
void SurrenderWithCompatriots(DungeonCore& core, GameObject visitor);

}  // namespace realmkeep
