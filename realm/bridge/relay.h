#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "proto/bridge.pb.h"
#include "realm/core.h"

namespace realmkeep::bridge {

// In a cluster only one node, the speaker, is connected to the sidecar. It fetches the others'
// events as it has room for them, so they wait where they were emitted, and the speaker's death
// loses only what it held. A lone machine is its own speaker. It belongs to the bridge's thread,
// but for AwaitFetch.
class Relay {
 public:
  using Batch = proto::BridgeNote::Batch;
  using Run = proto::BridgeNote::Run;

  explicit Relay(RealmCore& realm);
  ~Relay();

  // Reads the notes that have come, and answers them unless this node is the speaker. That is the
  // oldest that is not draining, or else the oldest; so it changes only when one leaves.
  void Work();
  bool is_speaker() const { return cluster_ == nullptr || speaker_ == self_; }

  // For the speaker. What is fetched joins its own feed.
  void Fetch();
  // How many events have been lost since the last call, here or on the nodes that it fetches from.
  uint64_t TakeDropped();
  // Summed over the other nodes.
  Batch::Sweep CostOf(const std::string& sweep) const;

  // For one that has been the speaker, and has hung up.
  void HandOver(const Run& run);
  // For the next: whether that may yet come, and what has.
  bool AwaitsRun() const;
  std::optional<Run> TakeRun() { return std::exchange(run_, std::nullopt); }

  // Waits, for a second at most, until the speaker has all that this node has emitted.
  void AwaitFetch();

 private:
  struct Source {
    // When to ask it, if it has not answered by then.
    Time due = Time::min();
    google::protobuf::RepeatedPtrField<Batch::Sweep> sweeps;
  };

  void FindSpeaker();
  void Answer(uint32_t asker);
  void Accept(uint32_t from, const Batch& batch);
  void Tell(uint32_t node, const proto::BridgeNote& note);
  void NoteEmpty();

  RealmCore& realm_;
  Cluster* const cluster_ = realm_.state.cluster;
  const uint32_t self_ = realm_.node.boot;

  // By boot number. 0 is none.
  uint32_t speaker_ = 0;
  uint32_t last_speaker_ = 0;
  Time speaker_since_;
  std::optional<Run> run_;
  // The other nodes that are not fenced.
  std::map<uint32_t, Source> sources_;
  // Those of this node that have been taken, and those of others that have not.
  uint64_t dropped_here_ = 0;
  uint64_t dropped_elsewhere_ = 0;

  std::mutex mutex_;
  std::condition_variable emptied_;
  std::vector<std::pair<uint32_t, std::string>> notes_;
  // Counts the times when nothing was left for the speaker to fetch.
  uint64_t times_empty_ = 0;
};

// What a record tells, as the wire has it. The record keeps its time and its dungeon.
Notice TakeNotice(Feed::Item& record);

}  // namespace realmkeep::bridge
