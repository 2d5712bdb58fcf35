#pragma once

#include <absl/status/status.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/ids.h"
#include "proto/cluster.pb.h"
#include "realm/directory/roster.h"
#include "realm/store/store.h"
#include "task/post/port.h"

namespace realmkeep {

inline const char* NameOf(proto::NodeRecord::State state) {
  constexpr const char* kNames[] = {"joining", "up", "draining", "fenced"};
  return kNames[state];
}

// The other nodes, as the rest of a realm sees them; realm/cluster/ has all that is behind this. A
// node is known by its boot number. Any thread but a dungeon's may use it, and no call waits. A
// callback comes on some other thread, and must not wait either.
//
// Nothing here is needed to reach a dungeon or the registrar. Each has a Port on every node, and an
// Input that is posted there is carried to wherever it runs.
class Cluster {
 public:
  using Done = std::function<void(absl::Status)>;

  struct Member {
    proto::NodeRecord record;
    // The latest, without its dungeons, whose gauges are in the roster.
    proto::NodeReport report;
    size_t dungeons = 0;
    // How many cores those have lately kept busy.
    double load = 0;
  };

  // Whom a note is for.
  enum class Topic : uint8_t { kLobby, kModeration, kBridge, kLogbook, kTraces };
  using Listener = std::function<void(uint32_t from, std::string note)>;
  static constexpr uint32_t kAllOthers = 0;

  // What has become of accounts and bans, and whether a node has been fenced, the registrar has
  // come to this one, or play has paused or gone on. A null one is as for Listen.
  using Follower = std::function<void(std::vector<proto::Record> records, bool has_new_shape)>;

  virtual ~Cluster() = default;

  virtual const proto::NodeRecord& self() const = 0;

  // By name; with the last of each name that has been fenced and has not come back.
  virtual std::vector<Member> Members() const = 0;
  virtual bool IsLive(uint32_t node) const = 0;

  bool IsDraining() const {
    return std::ranges::any_of(Members(), [this](const Member& member) {
      return member.record.boot() == self().boot() &&
             member.record.state() == proto::NodeRecord::DRAINING;
    });
  }

  // Of a dungeon or the registrar, as far as that is durable. The node may be fenced.
  virtual Owner OwnerOf(DungeonId dungeon) const = 0;
  // Empty unless that is live.
  virtual std::string NodeOf(DungeonId dungeon) const = 0;

  // Why other nodes are unhealthy, or the cluster as a whole. See RealmCore::Problems for this
  // node.
  virtual std::vector<std::string> Problems() const = 0;
  virtual std::string WhyPaused() const = 0;

  // Notes arrive once and in order, unless either node is fenced first. Nothing bounds them, so
  // their senders must. One for a topic without a listener is dropped. A null listener takes the
  // place of the last, which is not called once this returns.
  virtual void Tell(uint32_t node, Topic topic, std::string note) = 0;
  virtual void Listen(Topic topic, Listener listener) = 0;
  virtual void Follow(Follower follower) = 0;

  // Once this node knows all that it has saved, or heard of.
  virtual void WhenCurrent(std::function<void()> callback) = 0;

  // Once it has read what the database has now, or has failed to.
  virtual void CatchUp(std::function<void()> done) = 0;

  // Brings the roster, its gauges and the members' reports up to date, which otherwise lag by up to
  // a second. It waits for no node that is silent.
  virtual void Canvass(std::function<void()> done) = 0;

  // Once this node is up, and the dungeons that it was given are running.
  virtual void WhenServing(Done done) = 0;

  // Once the dungeon, or the registrar, runs on the node of that name.
  virtual void Migrate(DungeonId dungeon, std::string node, Done done) = 0;

  // Once that node has no dungeon and no registrar left. It is given none again. Refused if no
  // other node is up, or once none is.
  virtual void Drain(std::string node, Done done) = 0;

  // Ends play in this node's dungeons, saves, and fences it.
  virtual void Leave(Done done) = 0;

  // The rest is for the registrar.

  virtual bool rebalances() const = 0;
  // No other node was up when this one joined.
  virtual bool is_founder() const = 0;

  // For a dungeon that is to start wherever it is placed.
  virtual std::shared_ptr<Port> MakePort(const proto::DungeonRecord& record,
                                         std::shared_ptr<Gauges> gauges) = 0;

  // Names dungeons, and perhaps the registrar, that owe a closing one nothing, and durably so.
  virtual void AskToVouch(DungeonId closing, std::function<void(std::vector<DungeonId>)> done) = 0;

  // Brings these entries of the directory up to date. This one waits for the database.
  virtual absl::Status Reread(std::span<const ObjectId> objects) = 0;
};

}  // namespace realmkeep
