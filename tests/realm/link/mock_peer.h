#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/sources.pb.h"
#include "realm/trial/sim/archipelago.h"

namespace realmkeep::links {

// The dungeons "a" and "b", with the prototypes "coin", "bag", "rat", "player" and "crown". A coin
// is a stack of `coins`. A Memo has the fields `text`, `number`, and `any` as a script's would be.
trial::Game PortTown(const std::vector<proto::LinkTerms>& links, uint32_t coins = 1);

// Parses the text form of a message.
template <class Message>
Message FromText(const std::string& text);

// Says whatever it is told to, as the realm "away", to a real one on the simulated executor. That
// is a PortTown which admits all but the crown.
class MockPeer {
 public:
  explicit MockPeer(const std::function<void(proto::LinkTerms&)>& edit = nullptr);

  // Ends any connection, and makes another. With `agrees`, its ledger is empty and the link opens.
  void Connect(bool agrees = true);
  // These run the realm for a moment.
  void Send(const std::vector<std::string>& frames);
  void Send(const proto::link::Frame& frame);
  // Nothing if there is no verdict. Each has a ticket of its own, unless it is given one.
  std::optional<proto::link::Verdict> Offer(const std::string& manifest, std::string ticket = "");

  proto::admin::LinkReply Describe();
  absl::Status Change(proto::admin::LinkRequest::Change change);
  void In(const std::string& dungeon, std::function<void(Dungeon&)> task);
  // Every object, as `dump` has it after a save. It aborts unless the saved realm is whole.
  std::string Dump();

  trial::Archipelago sea{{"home", "away"}, 1};
  trial::Archipelago::Island& home = sea.islands()[0];
  const std::string& key = sea.islands()[1].key;
  // What the realm has said.
  std::vector<proto::link::Frame> heard;
  // Why it has hung up; empty while it has not.
  std::string goodbye;

 private:
  void Collect();

  uint64_t line_ = 0;
  uint64_t tickets_ = 0;
};

// As MockPeer::In and MockPeer::Dump, for any island.
void RunIn(trial::Archipelago& sea, trial::Archipelago::Island& island, const std::string& dungeon,
           std::function<void(Dungeon&)> task);
std::string DumpOf(trial::Archipelago& sea, trial::Archipelago::Island& island);

}  // namespace realmkeep::links
