#pragma once

#include <string>
#include <vector>

#include "dungeon/dungeon.h"

namespace realmkeep::rebuild {

// A spawner that was edited past recognition is removed and made anew. This sees to it that the new
// one counts the old one's offspring as its own, and does not make as many again.
class Broods {
 public:
  // Before anything changes.
  explicit Broods(Dungeon& dungeon);

  // Afterwards. The brood of each spawner that has gone passes to the nearest new one that makes
  // the same, or else to the nearest of its own prototype.
  void PassOn() const;

 private:
  struct Brood {
    GameObject spawner;
    Position at;
    std::string spawner_prototype;
    std::string prototype;
    std::vector<std::string> offspring;
  };

  static std::vector<Brood> FindAll(Dungeon& dungeon);
  static void Bequeath(const Brood& orphans, GameObject heir);

  Dungeon& dungeon_;
  const std::vector<Brood> before_;
};

}  // namespace realmkeep::rebuild
