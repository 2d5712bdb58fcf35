#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/link_state.pb.h"
#include "realm/trial/rig.h"
#include "realm/trial/sim/faults.h"
#include "realm/trial/sim/machine.h"

namespace realmkeep::trial {

// Real realms with stores of their own, on one simulated executor. It stands in for their gateways,
// and so for the lines between them. Nothing runs except within its calls.
class Archipelago {
 public:
  struct Island {
    std::string name;
    std::string secret;
    std::string key;
    // An edit counts from the next boot.
    Game game;
    std::shared_ptr<FaultyStore> store = std::make_shared<FaultyStore>();
    std::shared_ptr<Process> process;
    // Null while it is down.
    std::unique_ptr<RealmCore> realm;
    // Counts its boots.
    uint64_t life = 0;
  };

  // How often things go wrong with a consignment of frames, in hundredths. As in TLS, one that is
  // lost takes all later ones of its line with it.
  struct Weather {
    uint64_t loss = 0;
    uint64_t delay = 0;
  };

  Archipelago(const std::vector<std::string>& names, uint64_t seed);
  ~Archipelago();

  std::deque<Island>& islands() { return islands_; }
  SimulatedExecutor& executor() { return *executor_; }
  VirtualClock& clock() { return *clock_; }

  // Terms for a link to that island, which admit all, and land in the dungeon "a".
  static proto::LinkTerms TermsFor(const Island& other);

  absl::Status Boot(Island& island);
  void Crash(Island& island);
  static absl::StatusOr<Store::Batch> BackUp(const Island& island);
  // It crashes the island. `is_marked` is as by `realmctl restore`, and otherwise as by copying a
  // file.
  absl::Status Restore(Island& island, const Store::Batch& backup, bool is_marked);

  // Runs until the registrar has answered.
  absl::StatusOr<proto::LinkAnswer> Ask(Island& island, const proto::LinkPetition& petition);
  // Breaks one of the lines, if there is any.
  void CutLine();

  Weather weather;
  uint64_t lost_frames = 0;
  uint64_t lines = 0;

 private:
  struct Line;
  class Postman;

  void Later(Time time, std::function<void()> work);
  bool Happens(uint64_t hundredths) { return random_.Below(100) < hundredths; }
  Duration Lag();
  void MakeCalls();
  void Connect(Island& caller, const std::string& key);
  // These take one end of a line, 0 or 1.
  void Collect(const std::shared_ptr<Line>& line, int end);
  void Carry(const std::shared_ptr<Line>& line, int from, const proto::LinkAnswer& frames);
  void HangUp(const std::shared_ptr<Line>& line, int end);
  // Once all that is on its way to that end has come.
  void Deliver(const std::shared_ptr<Line>& line, int to, std::function<void()> work);

  const std::shared_ptr<VirtualClock> clock_ = std::make_shared<VirtualClock>();
  Random random_;
  const std::shared_ptr<SimulatedExecutor> executor_;
  const std::shared_ptr<Strand> postman_;
  std::multimap<Time, std::function<void()>> under_way_;
  std::vector<std::weak_ptr<Line>> lines_;
  std::deque<Island> islands_;
};

}  // namespace realmkeep::trial
