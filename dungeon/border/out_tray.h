#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <variant>
#include <vector>

#include "dungeon/border/border.h"
#include "dungeon/objects/funnel.h"

namespace realmkeep {

// The mail, requests, output and news written in the present activation. They cross the border
// only when it ends, so that a savepoint can undo them.
class OutTray {
 public:
  OutTray(Border& border, Funnel& funnel) : border_(border), funnel_(funnel) {}

  absl::Status Add(Mail mail);
  absl::Status Add(PrivateDungeonRequest request);
  void Add(Output output);
  void Add(TraceEvent event) { Keep(std::move(event), load_); }

  // Whether this activation has told the object's player anything.
  bool Tells(ObjectId object) const;

  size_t size() const { return drafts_.size(); }
  // What scripts have printed since it had that size. They last until it next changes.
  std::vector<const Output*> PrintsSince(size_t size) const;

  void Settle() {
    if (!drafts_.empty()) SettleAll();
  }

 private:
  using Draft = std::variant<Mail, PrivateDungeonRequest, Output, TraceEvent>;

  // What the drafts will take up.
  struct Load {
    size_t letter_bytes = 0;
    size_t broadcasts = 0;
    size_t requests = 0;
  };

  void Keep(Draft draft, Load next);
  void SettleAll();

  Border& border_;
  Funnel& funnel_;
  std::vector<Draft> drafts_;
  Load load_;
};

// Refuses one that is past limits::kMaxLetterBytes.
absl::Status CheckSize(const Mail& mail);

}  // namespace realmkeep
