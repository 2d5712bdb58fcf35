#pragma once

#include <absl/container/btree_map.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/command/command.h"
#include "dungeon/command/picture.h"
#include "dungeon/display/spectator.h"
#include "proto/input.pb.h"
#include "realm/host/hosted_dungeon.h"
#include "realm/host/lobby_line.h"

namespace realmkeep {

namespace display {
class PanelWatch;
}
namespace ghost {
class Replicator;
}

// How a connection wants to be shown its character's surroundings.
struct Seat {
  ObjectId character;
  // Tells this stay from the character's others.
  uint32_t scene = 0;
  int sight = 0;
  // A person's, to draw maps for. Without one, the client gets ghosts.
  std::optional<command::Screen> screen;
  display::Spectator spectator{character, sight};
  // Where its last cue is among this turn's news.
  size_t last_cue = 0;
  // How many menus have been sent to it.
  uint32_t menus = 0;
  // The last that was sent, which is only to one with a screen.
  proto::Situation situation;
  // See News::gateway.
  uint32_t gateway = News::kItsPlayers;
};

// The connections whose characters are in one dungeon. It answers each request for a seat, command
// and parking with kDone or kMissed, and sends back finished bytes. It belongs to the dungeon's
// thread.
class Seats {
 public:
  Seats(HostedDungeon& dungeon, LobbyLine& lobby);
  ~Seats();

  void Apply(const proto::PlayerInput& input);
  void Tell(ObjectId character, std::string text, const Voice& voice);
  // For an Output::kDisplay, as its activation ends.
  void Display(const Output& output);
  // Likewise, for kListen and kChannel.
  void Relay(const Output& output);

  // A builder is told of those that their own command causes.
  void OnFailure(const Output& failure);

  // A character has left, or has been destroyed.
  void OnDeparture() { someone_left_ = true; }

  // Whether the dungeon should wake only at the start of a tick.
  bool is_ticking() const { return !seats_.empty() && lobby_.is_ticking(dungeon_.now()); }

  // Has the lobby seat everyone anew. Call it before the catalog changes.
  void Clear();

  // Sends the lobby what this turn has brought, and says when there may be more. Call it before
  // the turn's envelopes are posted, so that what is said here comes before what is said there.
  Time Flush();

 private:
  // Whether the input is of a login that a later one has replaced.
  bool IsSuperseded(ObjectId character, const proto::PlayerInput& input) const;
  // Moves the character's stamp on to the input's. False if it was that far already.
  bool MoveStamp(ObjectId character, const proto::PlayerInput& input);

  void Take(ObjectId character, const proto::PlayerInput& input);
  void Perform(ObjectId character, const proto::PlayerInput& input);
  // `named` has the ids of the command's objects.
  absl::Status Obey(ObjectId character, const command::Command& command,
                    std::span<const ObjectId> named, bool& moved);
  void Park(ObjectId character, const proto::PlayerInput& input);
  void CheckGuesses(ObjectId character, const proto::PlayerInput& input);

  void ShowMenu(ObjectId character, const proto::Display::Menu& menu);
  void ShowCue(Seat& seat, const proto::Display::Cue& cue);
  // Each returns when there may be more.
  Time FlushPanels();
  Time FlushSituations();

  // Null if it had to be dropped.
  News* ReportText(News::Kind kind, ObjectId character, std::string bytes);
  void Report(News::Kind kind, ObjectId character, std::string bytes = {}, uint32_t number = 0);
  // These two need an activation.
  void ReportSituation(GameObject character, Seat& seat);
  void Draw(GameObject character, Seat& seat);
  void Vacate(ObjectId character);
  // Null unless the character is here and in play; any seat of one that is not is vacated.
  Seat* Find(ObjectId character);

  HostedDungeon& dungeon_;
  LobbyLine& lobby_;
  absl::btree_map<ObjectId, Seat> seats_;
  // Null while there is no seat, and in a world without a panel. It outlasts the replicator.
  std::unique_ptr<display::PanelWatch> panels_;
  // Null while no client wants ghosts, so that writes cost no more than without players.
  std::unique_ptr<ghost::Replicator> replicator_;
  std::vector<News> news_;
  // How many seats have a screen, and when they may next be looked over.
  size_t screens_ = 0;
  Time situations_due_;
  // The character whose command is being carried out.
  ObjectId commander_;
  size_t failures_to_tell_ = 0;
  // The gateway that the input in hand has come from.
  uint32_t asker_ = News::kItsPlayers;
  bool someone_left_ = false;
};

}  // namespace realmkeep
