#include "realm/report/audit.h"

#include <algorithm>
#include <string>

#include "base/status.h"
#include "realm/report/dump.h"

namespace realmkeep {
namespace {

// Nothing else reads these, but damage to them is a sign of a failing disk all the same.
absl::Status CheckDeletedStreams(const SavedRealm& saved) {
  for (const DungeonId stream : saved.DeadStreams()) {
    RK_ASSIGN_OR_RETURN(const std::vector<Blob> blobs, saved.reader().Read(stream));
    for (const Blob& blob : blobs) {
      std::string commits;
      RK_RETURN_IF_ERROR(Within("a deleted dungeon", blob.Unpack(commits)));
    }
  }
  return absl::OkStatus();
}

// Who stands where.
class Census {
 public:
  void Count(const DungeonCore& core) {
    const size_t place = places_.size();
    places_.push_back(core.name().empty() ? "parked" : "in " + core.name());
    size_t expected = entries_.size();
    for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
      if (!core.table.live(slot)) continue;
      ++expected;
      if (core.table[slot].parent != kNoSlot) continue;
      core.tree.Walk(slot, [&](Slot member, int /*depth*/) {
        entries_.push_back({core.table.id(member), place});
      });
    }
    if (entries_.size() != expected) {
      status_.Update(Damaged("some objects {} are on no cell", places_.back()));
    }
  }

  absl::StatusOr<std::vector<ObjectId>> SortedIds() && {
    RK_RETURN_IF_ERROR(status_);
    std::ranges::sort(entries_, {}, &Entry::id);
    if (const auto twin = std::ranges::adjacent_find(entries_, {}, &Entry::id);
        twin != entries_.end()) {
      return Damaged("the object {} stands twice: {} and {}", twin->id.ToString(),
                     places_[twin[0].place], places_[twin[1].place]);
    }
    std::vector<ObjectId> ids(entries_.size());
    std::ranges::transform(entries_, ids.begin(), &Entry::id);
    return ids;
  }

 private:
  struct Entry {
    ObjectId id;
    size_t place;
  };

  std::vector<std::string> places_;
  std::vector<Entry> entries_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<Audit> AuditRealm(const SavedRealm& saved, const AuditProgress& progress) {
  if (saved.catalog() == nullptr) return Audit();
  RK_RETURN_IF_ERROR(CheckDeletedStreams(saved));
  RK_RETURN_IF_ERROR(saved.CheckRecords());
  Audit audit{.dungeons = saved.Dungeons().size()};
  Census census;
  size_t visits = 0;
  RK_RETURN_IF_ERROR(VisitSaved(saved, std::nullopt, [&](DungeonCore& core) {
    census.Count(core);
    if (progress && ++visits <= audit.dungeons) progress(visits, audit.dungeons);
  }));
  RK_ASSIGN_OR_RETURN(audit.ids, std::move(census).SortedIds());
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> abroad, saved.Abroad());
  for (const ObjectId id : abroad) {
    if (std::ranges::binary_search(audit.ids, id))
      return Damaged("the object {} stands twice: here, and in a linked realm", id.ToString());
  }
  return audit;
}

}  // namespace realmkeep
