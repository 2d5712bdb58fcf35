#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <vector>

#include "dungeon/border.h"
#include "dungeon/funnel.h"

namespace realmkeep {

// The letters and broadcasts written in the present activation. They cross the border only when it
// ends, so that a savepoint can undo them.
class OutTray {
 public:
  OutTray(Border& border, Funnel& funnel) : border_(border), funnel_(funnel) {}

  absl::Status Add(Mail mail);

  void Settle() {
    if (!drafts_.empty()) SettleAll();
  }

 private:
  void SettleAll();

  Border& border_;
  Funnel& funnel_;
  std::vector<Mail> drafts_;
  // What the drafts will take up.
  size_t letter_bytes_ = 0;
  size_t broadcasts_ = 0;
};

// Refuses one that is past limits::kMaxLetterBytes.
absl::Status CheckSize(const Mail& mail);

}  // namespace realmkeep
