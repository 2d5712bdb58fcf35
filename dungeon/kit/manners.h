#pragma once

// How players get past each other, and what the realm remembers of a character for that and for
// leaving a fight. docs/fair-play.md has the rules. No part of the API.

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {
struct AskingWhence;
}

namespace realmkeep::kit {

// Added to a character when there is first something to remember. What it did lately is a timer
// that has not run out.
class Conduct : public Property<proto::Conduct> {
 public:
  static void Subscribe(Subscriptions& on);
  static void OnAskingWhence(Self self, const AskingWhence& question);
};

// A player's own step, with Cause::kPlayer, which may lead over an edge. If that has led onto
// another player's cell, the other takes the cell that was left, unless that could do it any harm.
MoveResult TakeStep(GameObject player, Position to);

// With clear_doorways, a player who has just opened a door holds it for a moment, or another could
// shut it before each step through.
void NoteOpening(GameObject actor);
// The player, other than `closer`, who does so; or nothing.
GameObject WhoHoldsOpen(GameObject door, GameObject closer);

// For both parties to a blow. It does nothing for any but a character.
void NoteBlow(GameObject creature);
bool HasLatelyFought(GameObject character);

}  // namespace realmkeep::kit
