#pragma once

#include <absl/container/btree_map.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/command/command.h"
#include "dungeon/command/picture.h"
#include "realm/lobby_line.h"

namespace realmkeep {

namespace ghost {
class Replicator;
}
namespace chains {
class Guess;
}
namespace protocol {
class Ack;
}
class DungeonRunner;

// How a connection wants to be shown its character's surroundings.
struct Seat {
  ObjectId character;
  // Tells this stay from the character's others.
  uint32_t scene = 0;
  int sight = 0;
  // A person's, to draw maps for. Without one, the client gets ghosts.
  std::optional<command::Screen> screen;
  // The last command that was answered elsewhere.
  uint32_t answered = 0;
  // The connection has had no seat before.
  bool is_first = false;
};

using Guesses = std::shared_ptr<const std::vector<chains::Guess>>;

// A command on its way to a dungeon.
struct Order {
  uint32_t number = 0;
  // With no verb there is nothing to do but answer. It has no objects yet.
  command::Command command;
  // Ghosts, and the scene and the last packet that the client had when it named them.
  std::vector<uint32_t> ghosts;
  uint32_t scene = 0;
  uint32_t seen = 0;
  // The person's, as it is by now.
  std::optional<command::Screen> screen;
  // Null for none. They are checked once the command has been carried out.
  Guesses guesses;
};

// The connections whose characters are in one dungeon. It runs the lobby's errands, each of which
// it answers with kDone or kMissed, and sends back finished bytes. It belongs to the dungeon's
// thread.
class Seats {
 public:
  explicit Seats(DungeonRunner& runner);
  ~Seats();

  // The errands.
  void Embody(ObjectId character, const std::string& name, const std::string& prototype,
              Position at);
  void Take(const Seat& seat, bool draw);
  void Perform(ObjectId character, Order order);
  void Park(ObjectId character);

  void Acknowledge(ObjectId character, const protocol::Ack& ack);
  void Check(ObjectId character, const Guesses& guesses);
  void Tell(ObjectId character, std::string text, const Voice& voice);

  // A character has left, or has been destroyed.
  void OnDeparture() { someone_left_ = true; }

  // Has the lobby seat everyone anew. Call it before the catalog changes.
  void Clear();

  // Sends the lobby what this turn has brought, and says when there may be more. Call it before
  // the turn's envelopes are posted, so that what is said here comes before what is said there.
  Time Flush();

 private:
  void Report(News::Kind kind, ObjectId character, std::string bytes = {}, uint32_t number = 0);
  void Draw(GameObject character, const Seat& seat);
  void Vacate(ObjectId character);
  // Null unless the character is here and in play; any seat of one that is not is vacated.
  Seat* Find(ObjectId character);

  DungeonRunner& runner_;
  absl::btree_map<ObjectId, Seat> seats_;
  // Null while no client wants ghosts, so that writes cost no more than without players.
  std::unique_ptr<ghost::Replicator> replicator_;
  std::vector<News> news_;
  bool someone_left_ = false;
};

// Parks every character in the dungeon, each on its own. Needs an activation.
void ParkCharacters(DungeonCore& core);

}  // namespace realmkeep
