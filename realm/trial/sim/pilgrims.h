#pragma once

// The game that the simulator plays. Pilgrims travel, also over edges, pick things up, drop, make
// and burn them, write letters, send parcels and run interactions. A Clerk in each dungeon keeps
// the books. A few characters stand about, to be carried off and parked inside pilgrims.

#include <set>
#include <string>
#include <vector>

#include "base/random.h"
#include "base/time.h"
#include "dungeon/objects/character.h"
#include "realm/trial/rig.h"

namespace realmkeep::trial {

// Every timer of the game repeats at this period, from a random phase.
inline constexpr Duration kBeat = Milliseconds(97);

// The names that dungeons may have. The first kAuthoredDungeons have files, and pilgrims ask for
// the others as private ones.
inline constexpr const char* kDungeonNames[] = {"a", "b", "c", "d", "e", "f"};
inline constexpr int kAuthoredDungeons = 4;

// How the topic of a letter begins that waits for its target. The id of a clerk follows.
inline constexpr std::string_view kWaitingTopic = "waiting ";

inline constexpr uint64_t kCharacters = 3;

inline ObjectId CharacterNumbered(uint64_t number) {
  return ObjectId::Mint(kBirthplaceOfCharacters, 1, number);
}
inline ObjectId AnyCharacter(Random& random) {
  return CharacterNumbered(random.Below(kCharacters));
}

// What the handlers know beyond the world. Nothing in it is undone by a crash.
struct Weather {
  // Nobody starts anything, so that all that is under way can end.
  bool calm = false;
  // Ids to write to, some of them of objects that are long gone.
  std::vector<ObjectId> addresses;
  // How often the prototypes have been edited. Each edit brings a new kind of coin.
  int edits = 0;
  // Steps of interactions that have been checked.
  uint64_t verses = 0;
  // Parcels that have come to their addressees, and back to their senders.
  uint64_t deliveries = 0;
  uint64_t returns = 0;
  // Objects that pilgrims have made, those that a crash undid included. Their ids may be given
  // again by a replica that lagged, or by one machine after a crash before it was ready.
  std::set<ObjectId> born;
  bool ids_may_repeat = true;
  // The targets of the letters that have come back.
  std::set<ObjectId> unreached;
  // An object that takes any parcel without a pilgrim in it; nil for none.
  ObjectId vault;
  // The first wrong thing that a handler saw.
  absl::Status fault;
};

// What an admin does to a parked object: anything that a pilgrim might.
void Meddle(Weather& weather, GameObject object);

// `weather` must outlive the game.
Game MakePilgrimGame(Weather& weather, uint64_t seed);

}  // namespace realmkeep::trial
