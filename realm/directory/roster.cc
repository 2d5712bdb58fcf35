#include "realm/directory/roster.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "proto/commit.pb.h"

namespace realmkeep {

void Roster::Put(Entry entry) {
  const std::lock_guard lock(mutex_);
  Entry& slot = entries_[entry.name];
  slot = std::move(entry);
}

void Roster::Erase(const std::string& name) {
  const std::lock_guard lock(mutex_);
  entries_.erase(name);
}

absl::StatusOr<Roster::Entry> Roster::Find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(name); found != entries_.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [candidate, entry] : entries_) names.push_back(candidate);
  return NotFound("there is no dungeon \"{}\"{}", Printable(name), DidYouMean(name, names));
}

std::optional<Roster::Entry> Roster::Find(DungeonId id) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [name, entry] : entries_) {
    if (entry.id == id) return entry;
  }
  return std::nullopt;
}

bool Roster::HasImage(std::string_view path) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_, [&](const auto& named) {
    const auto& images = named.second.record->source().images();
    return std::find(images.begin(), images.end(), path) != images.end();
  });
}

std::vector<Roster::Entry> Roster::All() const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> all;
  for (const auto& [name, entry] : entries_) all.push_back(entry);
  return all;
}

std::vector<std::string> Roster::Names() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, entry] : entries_) names.push_back(name);
  return names;
}

}  // namespace realmkeep
