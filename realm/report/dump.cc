#include "realm/report/dump.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "realm/report/object_json.h"
#include "realm/report/still_dungeon.h"

namespace realmkeep {

absl::Status VisitSaved(const SavedRealm& saved, const std::optional<std::string>& only,
                        const std::function<void(DungeonCore&)>& look) {
  RK_ASSIGN_OR_RETURN(const auto catalog, SavedCatalog(saved));
  std::vector<const proto::DungeonRecord*> records = saved.Dungeons();
  std::ranges::sort(records, {}, &proto::DungeonRecord::name);
  std::vector<std::string_view> names;
  for (const proto::DungeonRecord* record : records) names.push_back(record->name());
  if (only && !std::ranges::binary_search(names, *only)) {
    return NotFound("there is no dungeon \"{}\"{}", Printable(*only), DidYouMean(*only, names));
  }

  // Any dungeon may have a traveller for the one that is wanted.
  std::map<DungeonId, proto::PostCommit> posts;
  for (const proto::DungeonRecord* record : records) {
    RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(*record)));
    posts[IdOf(*record)] = commit->post();
    if (only && record->name() != *only) continue;
    StillDungeon dungeon(catalog, record->name());
    RK_RETURN_IF_ERROR(dungeon.Load(*record, *commit));
    dungeon.Visit(look);
  }

  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(posts));
  for (const auto& [receiver, delivery] : in_flight) {
    const std::string& name = saved.Find(receiver)->name();
    if (!delivery.has_traveller() || (only && name != *only)) continue;
    const proto::Traveller& traveller = delivery.traveller();
    StillDungeon dungeon(catalog, name);
    RK_RETURN_IF_ERROR(
        dungeon.Add(traveller.blueprint(), {traveller.x(), traveller.y(), traveller.z()}));
    dungeon.Visit(look);
  }
  return only ? absl::OkStatus() : VisitParked(saved, catalog, look);
}

absl::Status VisitParked(const SavedRealm& saved, const std::shared_ptr<const Catalog>& catalog,
                         const std::function<void(DungeonCore&)>& look) {
  for (const proto::Record& record : saved.realm().records()) {
    if (record.kind() != proto::Record::PARKED) continue;
    proto::Blueprint blueprint;
    if (!blueprint.ParseFromString(record.value())) return Damaged("a parked object is unreadable");
    StillDungeon nowhere(catalog, "");
    RK_RETURN_IF_ERROR(nowhere.Add(blueprint, {}));
    nowhere.Visit(look);
  }
  return absl::OkStatus();
}

absl::Status Dump(const SavedRealm& saved, const std::optional<std::string>& only,
                  const std::function<void(std::string_view lines)>& write) {
  ObjectJson json;
  std::string lines;
  return VisitSaved(saved, only, [&](DungeonCore& core) {
    for (Slot root = 0; root < core.table.slot_count(); ++root) {
      if (!core.table.live(root) || core.table[root].parent != kNoSlot) continue;
      core.tree.Walk(root, [&](Slot slot, int /*depth*/) {
        json.Write(core, slot, lines);
        lines += '\n';
      });
    }
    write(lines);
    lines.clear();
  });
}

}  // namespace realmkeep
