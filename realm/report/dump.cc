#include "realm/report/dump.h"

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.h"
#include "realm/report/object_json.h"
#include "realm/report/still_dungeon.h"
#include "task/post/directory.h"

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

  const auto show = [&](const std::string& name, const proto::Blueprint& blueprint, Position at) {
    StillDungeon dungeon(catalog, name);
    RK_RETURN_IF_ERROR(dungeon.Add(blueprint, at));
    dungeon.Visit(look);
    return absl::OkStatus();
  };
  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(saved, std::move(posts)));
  for (const InFlight& envelope : in_flight) {
    const std::string name =
        envelope.receiver == kRegistrar ? "" : saved.Find(envelope.receiver)->name();
    if (envelope.blueprint().objects().empty() || (only && name != *only)) continue;
    const proto::Traveller& to = envelope.delivery.traveller();
    RK_RETURN_IF_ERROR(show(name, envelope.blueprint(), {to.x(), to.y(), to.z()}));
  }
  if (only) return absl::OkStatus();
  return saved.VisitParked([&](const proto::Blueprint& parked) { return show("", parked, {}); });
}

absl::Status Dump(const SavedRealm& saved, const std::optional<std::string>& only,
                  const std::function<void(std::string_view lines)>& write) {
  ObjectJson json;
  std::string lines;
  RK_RETURN_IF_ERROR(VisitSaved(saved, only, [&](DungeonCore& core) {
    for (Slot root = 0; root < core.table.slot_count(); ++root) {
      if (!core.table.live(root) || core.table[root].parent != kNoSlot) continue;
      core.tree.Walk(root, [&](Slot slot, int /*depth*/) {
        json.Write(core, slot, lines);
        lines += '\n';
      });
    }
    write(lines);
    lines.clear();
  }));
  // They are not shown, but a dump that succeeds is taken to mean that the state is sound.
  return only ? absl::OkStatus() : saved.CheckRecords();
}

}  // namespace realmkeep
