#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "realm/cluster/mesh.h"
#include "realm/cluster/residents.h"
#include "realm/cluster/view.h"
#include "realm/core.h"

namespace realmkeep::cluster {

// Tells the other nodes how this one and its dungeons are doing, and puts what they tell into the
// roster's gauges and the View. It belongs to the exchange's thread.
class Reporter {
 public:
  Reporter(uint32_t self, RealmCore& realm, View& view, Mesh& mesh, Residents& residents)
      : self_(self), realm_(realm), view_(view), mesh_(mesh), residents_(residents) {}

  // Once a second: works out the dungeons' loads, and tells all of what has changed.
  void Tick(Time now);
  // With the next tick it tells of every dungeon, for a node that is new.
  void Repeat() { is_repeating_ = true; }

  proto::NodeReport Describe();
  void Take(uint32_t node, proto::NodeReport report);

  // Brings this node's own report, the loads and the problems in the View up to date.
  void Summarize();

 private:
  // One dungeon, as of the last tick.
  struct Sample {
    uint64_t busy_us = 0;
    uint64_t departures = 0;
    std::string report;
  };

  proto::NodeReport DescribeNode() const;

  const uint32_t self_;
  RealmCore& realm_;
  View& view_;
  Mesh& mesh_;
  Residents& residents_;

  std::map<DungeonId, Sample> samples_;
  Time sampled_at_;
  bool is_repeating_ = false;
};

}  // namespace realmkeep::cluster
