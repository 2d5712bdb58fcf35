#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "realm/cluster/life.h"
#include "realm/cluster/loop.h"
#include "realm/control/registrar.h"
#include "realm/core.h"
#include "realm/host/runner.h"

namespace realmkeep::cluster {

// Loads the dungeons, and the registrar, that have become this node's. It has a thread of its own,
// which may wait.
class Adopter {
 public:
  // Ready to run, once this node knows the realm up to `version`. It has one of the two actors.
  struct Adoptee {
    DungeonRunner::Stay stay;
    uint64_t version = 0;
    std::unique_ptr<DungeonRunner> dungeon;
    std::unique_ptr<Registrar> registrar;
  };
  using Sink = std::function<void(std::shared_ptr<Adoptee>)>;

  // `parts` are for a registrar; each gets its own epoch and what else lasts only for one stay.
  Adopter(Life& life, RealmCore& realm, RegistrarParts parts, Sink sink);

  absl::Status Start();

  // For any thread.
  void Adopt(DungeonRunner::Stay stay);

 private:
  Time Work();
  absl::Status Load(const std::vector<std::shared_ptr<Adoptee>>& adoptees);
  absl::Status LoadOne(const SavedRealm& saved, Adoptee& adoptee) const;

  Life& life_;
  RealmCore& realm_;
  const RegistrarParts parts_;
  const Sink sink_;
  Loop loop_;

  std::deque<DungeonRunner::Stay> waiting_;
  Time retry_at_;
};

}  // namespace realmkeep::cluster
