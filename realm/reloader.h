#pragma once

#include <deque>
#include <memory>

#include "realm/core.h"

namespace realmkeep {

// The part of the registrar that gives a running realm a new catalog.
//
// The catalog is journalled, and then published as an Edition. Each dungeon moves on to that
// between two activations: when it is asked to, or before it takes a traveller, whichever comes
// first.
class Reloader {
 public:
  Reloader(RealmCore& realm, Registrar& registrar) : realm_(realm), registrar_(registrar) {}

  // See RealmCore::Reload.
  void Request(std::shared_ptr<ReloadReport> report, Realm::Done done);

 private:
  struct Job {
    std::shared_ptr<ReloadReport> report;
    Realm::Done done;
  };

  // These are about the first job. If they succeed, they have seen to what comes next.
  absl::Status Read();
  absl::Status Publish(const std::shared_ptr<const Catalog>& next);

  void Begin();
  void FailUnless(const absl::Status& status);
  Job TakeJob();

  RealmCore& realm_;
  Registrar& registrar_;
  // One at a time, since each catalog is made over the one before.
  std::deque<Job> jobs_;
};

}  // namespace realmkeep
