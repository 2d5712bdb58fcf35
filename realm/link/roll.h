#pragma once

#include <map>
#include <set>
#include <string>

#include "realm/link/customs.h"
#include "realm/link/desk.h"

namespace realmkeep::links {

// Who has crossed one link and not come back: the natives that are abroad, and the visitors that
// are here. It only keeps the books; no object and no entry of the directory is its business.
class Roll final : public Papers {
 public:
  using Entries = std::map<ObjectId, proto::RollEntry>;

  Roll(const Desk& desk, const std::string& key);

  // For boot.
  void Load(proto::Record::Kind kind, proto::RollEntry entry);

  const proto::RollEntry* FindAbroad(ObjectId id) const override;
  const proto::RollEntry* FindVisitor(ObjectId id) const override;
  bool IsHere(ObjectId id) const override;

  const Entries& abroad() const { return abroad_; }
  // Some may have been destroyed since the last Sweep.
  const std::set<ObjectId>& visitors() const { return here_; }

  void OnNativeLeft(const proto::RollEntry& entry);
  void StrikeNative(ObjectId id);
  void OnVisitorCame(ObjectId id, const std::string& account);
  // The entry is what it leaves behind, or has only its id.
  void OnVisitorLeft(proto::RollEntry entry);

  // Strikes the visitors that have been destroyed, unless it has done so a moment ago.
  void Sweep();

 private:
  std::string KeyOf(ObjectId id) const { return prefix_ + id.ToString(); }
  void StrikeVisitor(ObjectId id);

  const Desk& desk_;
  const std::string prefix_;
  Entries abroad_;
  Entries visitors_;
  std::set<ObjectId> here_;
  Time next_sweep_;
};

// One that says nothing but whose it is.
proto::RollEntry BareEntry(ObjectId id);

}  // namespace realmkeep::links
