#pragma once

#include <absl/status/status.h>

#include <compare>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/ids.h"
#include "realm/trial/sim/archipelago.h"

namespace realmkeep {
class SavedRealm;
}

namespace realmkeep::trial {

// Holds the saved states of linked realms to the table in docs/links.md. It goes by what is durable
// alone, and is to be shown every state of every store.
class LinkAuditor {
 public:
  // Realms mint the same ids, so a thing is known by its home, and its id there.
  struct Thing {
    auto operator<=>(const Thing&) const = default;
    std::string home;
    ObjectId id;
  };

  explicit LinkAuditor(const std::deque<Archipelago::Island>& islands) : islands_(islands) {}

  absl::Status OnWrite(const Archipelago::Island& island);
  absl::Status OnRestore(const Archipelago::Island& island);
  // It may be destroyed, and so need not stand anywhere. It must not stand twice all the same.
  void Doom(const Thing& thing) { doomed_.insert(thing); }

  // Whether the promise holds just now: no realm has a restore to make up for.
  bool is_promised() const { return is_promised_; }
  // Whether any travellers wait with a registrar: in escrow, or to leave or to land.
  bool has_waiting() const;
  bool was_restored(const std::string& name) const { return restored_.contains(name); }
  // Whether any saved state has had it.
  bool has_seen(const Thing& thing) const { return seen_.contains(thing); }
  uint64_t audits() const { return audits_; }

 private:
  // A ticket, with the name of the other realm.
  using Ticket = std::pair<std::string, std::string>;

  struct Census {
    std::vector<Thing> standing;
    std::map<Ticket, std::vector<Thing>> escrow;
    // Whether each was accepted.
    std::map<Ticket, bool> ledger;
    // The keys of the records of those that it gave itself.
    std::set<std::string> inward;
    // The realms for which it has pruned any.
    std::set<std::string> has_pruned;
    std::vector<Thing> abroad;
    bool is_mending = false;
    bool has_waiting = false;
  };

  absl::StatusOr<Census> Count(const Archipelago::Island& island) const;
  absl::Status CountRecords(const SavedRealm& saved, const std::string& name, Census& census) const;
  const std::string& NameOf(std::string_view key_in_hex) const;
  absl::Status Judge();
  // Empty if none has forgotten a verdict that another has.
  std::set<std::string> Forgetful() const;

  const std::deque<Archipelago::Island>& islands_;
  std::map<std::string, Census> censuses_;
  // All that must stand somewhere.
  std::set<Thing> due_;
  std::set<Thing> doomed_;
  std::set<Thing> seen_;
  std::set<std::string> restored_;
  bool is_promised_ = true;
  uint64_t audits_ = 0;
};

}  // namespace realmkeep::trial
