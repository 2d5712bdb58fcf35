#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <string>

#include "realm/link/desk.h"

namespace realmkeep::links {

inline constexpr size_t kTicketBytes = 16;

// Every verdict of one link, both ways, in the order in which this realm learned of them. The
// manifests of those that accept are saved too, and are read only for a page.
class Ledger {
 public:
  Ledger(const Desk& desk, const std::string& key);

  // For boot: in any order, and then Sort.
  void Load(proto::LedgerEntry entry) { entries_.push_back(std::move(entry)); }
  absl::Status Sort();

  // Null if there is none.
  const proto::LedgerEntry* Find(const std::string& ticket) const;
  // Empty while there is none.
  std::string last() const { return entries_.empty() ? "" : entries_.back().verdict().ticket(); }
  bool is_full() const { return entries_.size() >= limits::kMaxLedgerEntries; }
  // The number that the next entry will have.
  uint64_t end() const { return entries_.empty() ? 0 : entries_.back().number() + 1; }

  void Add(proto::link::Verdict verdict, bool is_inward, const std::string& manifest,
           bool is_own_word = false);

  // Those after that ticket and before `end`, which must be durable.
  absl::StatusOr<proto::link::Page> PageAfter(const std::string& ticket, uint64_t end) const;

  // Drops some that were decided before then, or that crowd it; but only those before `known`,
  // which the other realm will never offer or ask for again. Returns their latest `decided_ms`.
  int64_t Prune(const std::string& known, int64_t before_ms);

 private:
  std::string KeyOf(const std::string& ticket) const;

  const Desk& desk_;
  const std::string prefix_;
  std::deque<proto::LedgerEntry> entries_;
  absl::flat_hash_map<std::string, uint64_t> numbers_;
};

}  // namespace realmkeep::links
