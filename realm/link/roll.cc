#include "realm/link/roll.h"

#include <vector>

#include "proto/fields.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

const proto::RollEntry* EntryIn(const Roll::Entries& entries, ObjectId id) {
  const auto found = entries.find(id);
  return found != entries.end() ? &found->second : nullptr;
}

}  // namespace

proto::RollEntry BareEntry(ObjectId id) {
  proto::RollEntry entry;
  entry.mutable_kept()->set_id_high(id.high);
  entry.mutable_kept()->set_id_low(id.low);
  return entry;
}

Roll::Roll(const Desk& desk, const std::string& key) : desk_(desk), prefix_(Hex(key) + '/') {}

void Roll::Load(proto::Record::Kind kind, proto::RollEntry entry) {
  const ObjectId id = IdOf(entry.kept());
  if (entry.is_here()) here_.insert(id);
  (kind == proto::Record::ABROAD ? abroad_ : visitors_)[id] = std::move(entry);
}

const proto::RollEntry* Roll::FindAbroad(ObjectId id) const { return EntryIn(abroad_, id); }

const proto::RollEntry* Roll::FindVisitor(ObjectId id) const { return EntryIn(visitors_, id); }

// The registrar is the birthplace of such ids, so in a cluster it misses no entry, and at worst
// still has one that is gone.
bool Roll::IsHere(ObjectId id) const {
  if (desk_.directory().EntryOf(id) == DungeonId::kNone) return false;
  desk_.directory().Refresh(id);
  return true;
}

void Roll::OnNativeLeft(const proto::RollEntry& entry) {
  const ObjectId id = IdOf(entry.kept());
  desk_.Write(proto::Record::ABROAD, KeyOf(id), Serialized(abroad_[id] = entry));
}

void Roll::StrikeNative(ObjectId id) {
  if (abroad_.erase(id) > 0) desk_.Erase(proto::Record::ABROAD, KeyOf(id));
}

void Roll::OnVisitorCame(ObjectId id, const std::string& account) {
  proto::RollEntry& entry = visitors_[id] = BareEntry(id);
  entry.set_is_here(true);
  if (!account.empty()) entry.set_account(account);
  here_.insert(id);
  desk_.Write(proto::Record::VISITOR, KeyOf(id), Serialized(entry));
}

void Roll::OnVisitorLeft(proto::RollEntry entry) {
  const proto::Object& kept = entry.kept();
  const ObjectId id = IdOf(kept);
  if (kept.patches().empty() && kept.timers().empty() && kept.stores().empty() && !kept.has_stamp())
    return StrikeVisitor(id);
  here_.erase(id);
  desk_.Write(proto::Record::VISITOR, KeyOf(id), Serialized(visitors_[id] = std::move(entry)));
}

void Roll::StrikeVisitor(ObjectId id) {
  here_.erase(id);
  if (visitors_.erase(id) > 0) desk_.Erase(proto::Record::VISITOR, KeyOf(id));
}

void Roll::Sweep() {
  if (desk_.now() < next_sweep_) return;
  next_sweep_ = desk_.now() + std::chrono::seconds(1);
  for (const ObjectId id : std::vector(here_.begin(), here_.end())) {
    if (!IsHere(id)) StrikeVisitor(id);
  }
}

}  // namespace realmkeep::links
