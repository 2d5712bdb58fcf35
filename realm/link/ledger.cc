#include "realm/link/ledger.h"

#include <algorithm>

#include "base/check.h"
#include "base/status.h"
#include "realm/link/identity.h"
#include "realm/store/records.h"

namespace realmkeep::links {

Ledger::Ledger(const Desk& desk, const std::string& key) : desk_(desk), prefix_(Hex(key) + '/') {}

std::string Ledger::KeyOf(const std::string& ticket) const { return prefix_ + Hex(ticket); }

absl::Status Ledger::Sort() {
  std::ranges::sort(entries_, {}, &proto::LedgerEntry::number);
  for (const proto::LedgerEntry& entry : entries_) {
    if (entry.number() != entries_.front().number() + numbers_.size())
      return Damaged("a link's ledger has a gap");
    numbers_[entry.verdict().ticket()] = entry.number();
  }
  return absl::OkStatus();
}

const proto::LedgerEntry* Ledger::Find(const std::string& ticket) const {
  const auto found = numbers_.find(ticket);
  return found != numbers_.end() ? &entries_[found->second - entries_.front().number()] : nullptr;
}

void Ledger::Add(proto::link::Verdict verdict, bool is_inward, const std::string& manifest,
                 bool is_own_word) {
  const std::string key = KeyOf(verdict.ticket());
  RK_CHECK(numbers_.emplace(verdict.ticket(), end()).second);
  if (verdict.is_accepted()) desk_.Write(proto::Record::MANIFEST, key, manifest);
  if (!is_inward) verdict.clear_refusal();
  // Or a peer could keep its verdicts from ever being pruned.
  constexpr int64_t kMostLeadMs = 24 * 3600 * int64_t{1000};
  verdict.set_decided_ms(std::min(verdict.decided_ms(), desk_.now_ms() + kMostLeadMs));
  proto::LedgerEntry entry;
  entry.set_number(end());
  entry.set_is_inward(is_inward);
  if (is_own_word) entry.set_is_own_word(true);
  *entry.mutable_verdict() = std::move(verdict);
  desk_.Write(proto::Record::VERDICT, key, Serialized(entry));
  entries_.push_back(std::move(entry));
}

absl::StatusOr<proto::link::Page> Ledger::PageAfter(const std::string& ticket, uint64_t end) const {
  // The registrar waits for each manifest, and one more must still fit into a frame.
  constexpr int kMostEntries = 256;
  constexpr size_t kEnoughBytes = limits::kMaxLinkFrameBytes / 2;
  static_assert(limits::kMaxCrossingBytes < kEnoughBytes);

  proto::link::Page page;
  if (entries_.empty()) return page;
  const uint64_t first = entries_.front().number();
  const proto::LedgerEntry* const known = Find(ticket);
  uint64_t next = known != nullptr ? known->number() + 1 : first;
  for (size_t bytes = 0;
       next < end && page.entries_size() < kMostEntries && bytes < kEnoughBytes;) {
    const proto::LedgerEntry& entry = entries_[next++ - first];
    if (entry.is_own_word()) continue;
    proto::link::Page::Entry& told = *page.add_entries();
    *told.mutable_verdict() = entry.verdict();
    told.set_is_inward(entry.is_inward());
    if (entry.verdict().is_accepted()) {
      const RecordKey key{proto::Record::MANIFEST, KeyOf(entry.verdict().ticket())};
      RK_ASSIGN_OR_RETURN(const std::optional<Blob> blob, desk_.parts.store.ReadRecord(key));
      if (!blob) return Damaged("the ledger lacks a manifest");
      RK_ASSIGN_OR_RETURN(const proto::Record record, UnpackRecord(key, *blob));
      told.set_manifest(record.value());
    }
    bytes += told.ByteSizeLong();
  }
  page.set_remaining(end - std::min(next, end));
  return page;
}

int64_t Ledger::Prune(const std::string& known, int64_t before_ms) {
  constexpr size_t kMostAtOnce = 1000;
  const proto::LedgerEntry* const limit = Find(known);
  int64_t horizon_ms = 0;
  for (size_t count = 0; limit != nullptr && &entries_.front() != limit && count < kMostAtOnce;
       ++count) {
    const proto::link::Verdict& verdict = entries_.front().verdict();
    const bool is_crowded = entries_.size() + kMostAtOnce > limits::kMaxLedgerEntries;
    if (verdict.decided_ms() >= before_ms && !is_crowded) break;
    horizon_ms = std::max(horizon_ms, verdict.decided_ms());
    desk_.Erase(proto::Record::VERDICT, KeyOf(verdict.ticket()));
    if (verdict.is_accepted()) desk_.Erase(proto::Record::MANIFEST, KeyOf(verdict.ticket()));
    numbers_.erase(verdict.ticket());
    entries_.pop_front();
  }
  return horizon_ms;
}

}  // namespace realmkeep::links
