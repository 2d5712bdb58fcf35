#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "realm/control/agenda.h"
#include "realm/control/registrar_parts.h"

namespace realmkeep {

// The part of the registrar that sees a stop through in a cluster, where no one step can both close
// a dungeon's ports and find nothing in flight.
//
// The record says that the dungeon is closing, so each node closes its port. Then the dungeon is
// asked until it is quiet, and every other is vouched for as owing it nothing. If it has sent and
// taken nothing meanwhile, it ends, and leaves its stream without an owner. If not, the round
// begins again. Each step may be repeated, so a crash anywhere only costs time.
class Closer {
 public:
  using OnEnded = std::function<void(const proto::InputResult&)>;

  Closer(const RegistrarParts& parts, Agenda& agenda) : parts_(parts), agenda_(agenda) {}

  // The dungeon's record must say that it is closing.
  void Close(std::shared_ptr<Port> port, proto::Input::Stop how, OnEnded on_ended);

  // For a running dungeon whose stream has no owner. True if that is the end of its stop.
  bool Conclude(DungeonId id, const Owner& nobody);

  // A dungeon's Stopped.traffic, which no other stay of that dungeon can share.
  static uint64_t TrafficOf(uint64_t epoch, uint64_t envelopes) {
    return epoch << kEpochShift | envelopes;
  }

 private:
  static constexpr int kEpochShift = 40;

  struct Job {
    std::shared_ptr<Port> port;
    proto::Input::Stop how;
    OnEnded on_ended;
    // What it said when it was last quiet, and who has not been vouched for since.
    std::optional<proto::InputResult> quiet;
    std::set<DungeonId> unvouched;
    bool is_over = false;
  };
  using Shared = std::shared_ptr<Job>;

  void AskToStop(const Shared& job, std::optional<uint64_t> traffic);
  void OnAnswer(const Shared& job, const Reply::Result& result);
  void AskForVouches(const Shared& job);

  const RegistrarParts& parts_;
  Agenda& agenda_;
  std::map<DungeonId, Shared> jobs_;
};

}  // namespace realmkeep
