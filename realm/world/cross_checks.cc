#include "realm/world/cross_checks.h"

#include <absl/container/flat_hash_map.h>

#include <vector>

#include "base/text.h"

namespace realmkeep::world {

using source::Quoted;

void CheckAcrossDungeons(Drafts& drafts) {
  for (auto& [name, draft] : drafts) {
    for (const Arrival& portal : draft.portals) {
      const auto target = drafts.find(portal.dungeon.empty() ? name : portal.dungeon);
      if (target != drafts.end()) CheckArrival(portal, target->second, draft.report);
    }
  }
  absl::flat_hash_map<ObjectId, source::Location> first_uses;
  for (auto& [name, draft] : drafts) {
    for (const auto& [id, where] : draft.ids) {
      if (const auto [first, is_new] = first_uses.try_emplace(id, where); !is_new) {
        draft.report.Error(where, "the id {} is already used at {}; make another with uuidgen",
                           id.ToString(), first->second.ToString());
      }
    }
  }
}

void CheckPortalsAbroad(Drafts& drafts, const Settings& settings) {
  std::vector<std::string_view> links;
  for (const auto& [name, terms] : settings.links) links.push_back(name);
  for (auto& [name, draft] : drafts) {
    for (const auto& [where, realm] : draft.portals_abroad) {
      if (settings.links.contains(realm)) continue;
      draft.report.Warn(where, "realm.toml has no link {}, so this portal is shut{}", Quoted(realm),
                        DidYouMean(realm, links));
    }
  }
}

void CheckArrival(const Arrival& arrival, const Draft& target, source::Report& report) {
  if (target.report.errors() > 0) return;
  const std::string dungeon = Quoted(target.plan.source.name);
  if (!arrival.marker.empty()) {
    if (target.markers.contains(arrival.marker)) return;
    const std::vector<std::string_view> markers(target.markers.begin(), target.markers.end());
    report.Warn(arrival.where, "the dungeon {} has no marker {}{}", dungeon, Quoted(arrival.marker),
                DidYouMean(arrival.marker, markers));
  } else if (const auto& bounds = target.plan.bounds;
             arrival.at && bounds && !bounds->Contains(*arrival.at)) {
    const Position nearest = bounds->Clamp(*arrival.at);
    report.Warn(arrival.where,
                "{},{} is outside the bounds of {}, {}; arrivals land at the nearest cell, {},{}",
                arrival.at->x, arrival.at->y, dungeon, bounds->ToString(), nearest.x, nearest.y);
  }
}

}  // namespace realmkeep::world
