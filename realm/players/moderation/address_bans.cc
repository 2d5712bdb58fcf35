#include "realm/players/moderation/address_bans.h"

#include <string>
#include <utility>

#include "base/status.h"
#include "proto/serialized.h"
#include "realm/players/record_writer.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::players {
namespace {

bool IsV6(const Subnet& range) { return range.ToString().find(':') != std::string::npos; }

// IPv4 is held inside ::/64, which is also where IPv6's loopback calls from.
bool Holds(const Subnet& range, const Subnet& caller) {
  return range.Contains(caller) && IsV6(range) == IsV6(caller);
}

proto::Record ErasureOf(const Subnet& range) {
  proto::Record record;
  record.set_kind(proto::Record::ADDRESS_BAN);
  record.set_key(range.ToString());
  return record;
}

}  // namespace

absl::StatusOr<AddressBans> AddressBans::Load(Store& store, RecordWriter& writer) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(store));
  AddressBans loaded(writer);
  RK_RETURN_IF_ERROR(
      saved.VisitRecords(proto::Record::ADDRESS_BAN, [&](const proto::Record& record) {
        return loaded.Absorb(record) ? absl::OkStatus()
                                     : Damaged("the ban of an address is unreadable");
      }));
  return loaded;
}

bool AddressBans::Absorb(const proto::Record& record) {
  const absl::StatusOr<Subnet> range = Subnet::Parse(record.key());
  if (!range.ok()) return false;
  bans_.erase(*range);
  return !record.has_value() || bans_[*range].ParseFromString(record.value());
}

absl::StatusOr<Subnet> AddressBans::RangeOf(std::string_view text) {
  RK_ASSIGN_OR_RETURN(const Subnet range, Subnet::Parse(text));
  if (!IsV6(range)) return range;
  RK_ASSIGN_OR_RETURN(const Subnet machine,
                      Subnet::Parse(std::string(text.substr(0, text.find('/'))) + "/64"));
  return machine.Contains(range) ? machine : range;
}

bool AddressBans::Covers(const Subnet& range, std::string_view host) {
  const absl::StatusOr<Subnet> caller = Subnet::Parse(host);
  return caller.ok() && Holds(range, *caller);
}

const AddressBan* AddressBans::Find(std::string_view host, int64_t now_ms) const {
  if (bans_.empty()) return nullptr;
  const absl::StatusOr<Subnet> caller = Subnet::Parse(host);
  if (!caller.ok()) return nullptr;
  const AddressBan* longest = nullptr;
  for (const auto& [range, ban] : bans_) {
    if (!Lasts(ban.until_ms(), now_ms) || !Holds(range, *caller)) continue;
    if (ban.until_ms() == 0) return &ban;
    if (longest == nullptr || ban.until_ms() > longest->until_ms()) longest = &ban;
  }
  return longest;
}

void AddressBans::Put(const Subnet& range, const AddressBan& ban) {
  bans_[range] = ban;
  proto::Record record = ErasureOf(range);
  record.set_value(Serialized(ban));
  writer_.Write(std::nullopt, std::move(record));
}

bool AddressBans::Erase(const Subnet& range) {
  if (bans_.erase(range) == 0) return false;
  writer_.Write(std::nullopt, ErasureOf(range));
  return true;
}

void AddressBans::EraseEnded(int64_t now_ms) {
  for (auto next = bans_.begin(); next != bans_.end();) {
    const auto& [range, ban] = *next++;
    if (!Lasts(ban.until_ms(), now_ms)) Erase(Subnet(range));
  }
}

}  // namespace realmkeep::players
