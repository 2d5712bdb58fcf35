#include "dungeon/objects/field_store.h"

#include <bit>
#include <cmath>

#include "base/hash.h"
#include "base/limits.h"

namespace realmkeep {
namespace {

constexpr char kNumberKey = 'n', kTextKey = 's';
constexpr uint64_t kSignBit = uint64_t{1} << 63;

void AppendWord(uint64_t word, std::string& bytes) {
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(word >> shift);
}

uint64_t WordAt(std::string_view bytes) {
  uint64_t word = 0;
  for (const unsigned char byte : bytes.substr(0, 8)) word = word << 8 | byte;
  return word;
}

std::optional<double> RankOf(const std::string& bytes) {
  proto::Value value;
  if (!value.ParseFromString(bytes)) return std::nullopt;
  if (value.has_integer()) return -static_cast<double>(value.integer());
  if (value.has_real() && !std::isnan(value.real())) return -value.real();
  return std::nullopt;
}

uint64_t HashOfEntry(const std::string& key, const std::string& value) {
  return value.empty() ? 0 : StableHash(value, StableHash(key));
}

}  // namespace

const FieldStore::Ranking& FieldStore::ranking() const {
  if (ranking_) return *ranking_;
  ranking_.emplace();
  for (const auto& [key, value] : entries_) {
    if (const std::optional<double> rank = RankOf(value)) ranking_->insert({*rank, key});
  }
  return *ranking_;
}

uint64_t FieldStore::hash() const {
  if (!hash_) {
    hash_ = 0;
    for (const auto& [key, value] : entries_) *hash_ += HashOfEntry(key, value);
  }
  return *hash_;
}

std::string FieldStore::Exchange(const std::string& key, std::string value) {
  const auto size_with = [&](const std::string& held) {
    return held.empty() ? 0 : limits::kStoreEntryOverheadBytes + key.size() + held.size();
  };
  const auto entry = entries_.try_emplace(key).first;
  std::string& held = entry->second;
  bytes_ += size_with(value) - size_with(held);
  if (ranking_) {
    if (const std::optional<double> rank = RankOf(held)) ranking_->erase({*rank, key});
    if (const std::optional<double> rank = RankOf(value)) ranking_->insert({*rank, key});
  }
  if (hash_) *hash_ += HashOfEntry(key, value) - HashOfEntry(key, held);
  held.swap(value);
  if (held.empty()) entries_.erase(entry);
  return value;
}

// A number is its double, and if it is whole, also its integer: a double tells only the smaller
// ones apart.
std::optional<std::string> StoreKey(const proto::Value& key) {
  if (key.has_text()) return kTextKey + key.text();
  const double real = key.real();
  if (!key.has_integer() && (!key.has_real() || std::isnan(real))) return std::nullopt;
  const bool is_whole =
      key.has_integer() || (real == std::floor(real) && real >= -0x1p63 && real < 0x1p63);
  const int64_t whole = key.has_real() && is_whole ? static_cast<int64_t>(real) : key.integer();
  const auto bits = std::bit_cast<uint64_t>(is_whole ? static_cast<double>(whole) : real);
  std::string bytes{kNumberKey};
  AppendWord((bits & kSignBit) != 0 ? ~bits : bits | kSignBit, bytes);
  if (is_whole) AppendWord(static_cast<uint64_t>(whole) ^ kSignBit, bytes);
  return bytes;
}

proto::Value KeyOfStoreKey(std::string_view bytes) {
  const bool is_text = bytes.starts_with(kTextKey);
  bytes.remove_prefix(bytes.empty() ? 0 : 1);
  proto::Value key;
  if (is_text) {
    key.set_text(std::string(bytes));
  } else if (bytes.size() > 8) {
    key.set_integer(static_cast<int64_t>(WordAt(bytes.substr(8)) ^ kSignBit));
  } else {
    const uint64_t word = WordAt(bytes);
    key.set_real(std::bit_cast<double>((word & kSignBit) != 0 ? word ^ kSignBit : ~word));
  }
  return key;
}

}  // namespace realmkeep
