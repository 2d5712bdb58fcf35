#include "realm/directory/directory_cache.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace realmkeep {

DungeonId DirectoryCache::EntryOf(ObjectId object) {
  Shard& shard = ShardOf(object);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.entries.find(object);
  if (found == shard.entries.end()) return DungeonId::kNone;
  found->second.idle_rounds = 0;
  return found->second.dungeon;
}

void DirectoryCache::Point(ObjectId object, DungeonId dungeon) {
  With(object, [&](Entry& entry) {
    entry.dungeon = dungeon;
    ++entry.unsaved;
  });
}

bool DirectoryCache::Claim(ObjectId object, DungeonId dungeon) {
  return With(object, [&](Entry& entry) {
    if (entry.dungeon != DungeonId::kNone) return false;
    entry.dungeon = dungeon;
    ++entry.unsaved;
    return true;
  });
}

void DirectoryCache::Forget(ObjectId object, DungeonId dungeon) {
  With(object, [&](Entry& entry) {
    if (entry.dungeon != dungeon) return;
    entry.dungeon = DungeonId::kNone;
    entry.settled_at = Mark();
  });
}

void DirectoryCache::BeginErasing(ObjectId object) {
  With(object, [](Entry& entry) { ++entry.unsaved; });
}

void DirectoryCache::OnSaved(std::span<const DirectoryRow> rows) {
  const uint64_t now = Mark();
  for (const DirectoryRow& row : rows) {
    With(row.object, [&](Entry& entry) {
      RK_CHECK(entry.unsaved > 0);
      --entry.unsaved;
      entry.settled_at = std::max(entry.settled_at, now);
    });
  }
}

void DirectoryCache::Note(ObjectId object, DungeonId dungeon) {
  With(object, [&](Entry& entry) {
    entry.dungeon = dungeon;
    entry.settled_at = Mark();
  });
}

uint64_t DirectoryCache::Refresh(ObjectId object) {
  const uint64_t mark = Mark();
  if (With(object, [](Entry& entry) { return std::exchange(entry.is_wanted, true); })) return mark;
  {
    const std::lock_guard lock(wanted_mutex_);
    wanted_.push_back(object);
  }
  reader_->Wake();
  return mark;
}

bool DirectoryCache::IsFresh(ObjectId object, uint64_t mark) {
  return With(object, [&](const Entry& entry) { return entry.read_at > mark; });
}

DirectoryCache::Reading DirectoryCache::TakeWanted() {
  Reading reading;
  {
    const std::lock_guard lock(wanted_mutex_);
    reading.objects.swap(wanted_);
  }
  for (const ObjectId object : reading.objects)
    With(object, [](Entry& entry) { entry.is_wanted = false; });
  reading.mark = Mark();
  return reading;
}

void DirectoryCache::Learn(std::span<const DirectoryRow> rows, uint64_t mark) {
  for (const DirectoryRow& row : rows) {
    With(row.object, [&](Entry& entry) {
      if (!entry.IsBehind(mark)) return;
      entry.dungeon = row.dungeon;
      entry.settled_at = entry.read_at = mark;
    });
  }
}

void DirectoryCache::Adopt(std::span<const DirectoryRow> rows, uint64_t mark) {
  for (const DirectoryRow& row : rows) {
    With(row.object, [&](Entry& entry) {
      if (entry.dungeon == DungeonId::kNone || entry.IsBehind(mark)) entry.dungeon = row.dungeon;
      entry.settled_at = Mark();
    });
  }
}

void DirectoryCache::Sweep(absl::FunctionRef<bool(DungeonId birthplace)> is_native) {
  constexpr uint8_t kRoundsBetweenReadings = 10;
  Shard& shard = shards_[sweeps_++ % shards_.size()];

  // `is_native` may take locks of its own, so it is asked between two passes.
  std::vector<ObjectId> idle;
  {
    const std::lock_guard lock(shard.mutex);
    for (auto& [object, entry] : shard.entries) {
      if (entry.unsaved == 0 && !entry.is_wanted && entry.idle_rounds++ > 0) idle.push_back(object);
    }
  }
  std::ranges::sort(idle);
  std::pair<DungeonId, bool> last(DungeonId::kNone, is_native(DungeonId::kNone));
  for (const ObjectId object : idle) {
    if (object.birthplace() != last.first)
      last = {object.birthplace(), is_native(object.birthplace())};
    std::unique_lock lock(shard.mutex);
    const auto found = shard.entries.find(object);
    const Entry entry = found->second;
    if (entry.idle_rounds == 0) continue;
    if (entry.dungeon == DungeonId::kNone || !last.second) {
      shard.entries.erase(found);
    } else if (entry.idle_rounds > kRoundsBetweenReadings) {
      lock.unlock();
      Refresh(object);
    }
  }
}

}  // namespace realmkeep
