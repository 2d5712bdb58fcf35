#pragma once

#include <deque>
#include <memory>

#include "realm/control/life_cycle.h"

namespace realmkeep {

struct ReloadReport {
  std::vector<std::string> warnings;
  // Those that were running.
  size_t dungeons = 0;
  size_t prototypes = 0;
  uint32_t revision = 0;
};

// The part of the registrar that gives a running realm a new catalog.
//
// The catalog is journalled, and then published as an Edition. Each dungeon moves on to that
// between two activations: before its next Input, which is at the latest the one that asks it to.
class Reloader {
 public:
  Reloader(const RegistrarParts& parts, Agenda& agenda, LifeCycle& life_cycle)
      : parts_(parts), agenda_(agenda), life_cycle_(life_cycle) {}

  // See RealmCore::Reload.
  void Request(std::shared_ptr<ReloadReport> report, Done done);
  bool is_busy() const { return !jobs_.empty(); }

 private:
  struct Job {
    std::shared_ptr<ReloadReport> report;
    Done done;
  };

  // These are about the first job. If they succeed, they have seen to what comes next.
  absl::Status Read();
  absl::Status Publish(const std::shared_ptr<const Catalog>& next, const std::string& sources);

  void Begin();
  void FailUnless(const absl::Status& status);
  Job TakeJob();

  const RegistrarParts& parts_;
  Agenda& agenda_;
  LifeCycle& life_cycle_;
  // One at a time, since each catalog is made over the one before.
  std::deque<Job> jobs_;
};

}  // namespace realmkeep
