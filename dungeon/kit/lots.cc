#include "dungeon/kit/lots.h"

#include <fmt/format.h>

#include <algorithm>

#include "dungeon/kit/common.h"
#include "dungeon/kit/gathering.h"

namespace realmkeep::kit {

Lot WholeOf(GameObject thing) { return {thing, CountOf(thing)}; }

std::string Describe(std::span<const Lot> lots) {
  Lots totals;
  for (const Lot& lot : lots) {
    const auto same = std::ranges::find(totals, NameOf(lot.thing),
                                        [](const Lot& total) { return NameOf(total.thing); });
    same != totals.end() ? void(same->count += lot.count) : totals.push_back(lot);
  }
  std::vector<std::string> names;
  for (const auto& [thing, count] : totals) {
    names.push_back(count == CountOf(thing) ? TheWhole(thing) : Counted(thing, count));
  }
  return fmt::to_string(fmt::join(names, ", "));
}

absl::Status MoveLot(const Lot& lot, absl::FunctionRef<absl::Status(GameObject)> move) {
  GameObject part = lot.thing;
  if (!part) return Gone(part);
  Savepoint unless_refused(part.dungeon());
  if (lot.count != CountOf(part)) {
    RK_ASSIGN_OR_RETURN(part, SplitOff(lot.thing, lot.count));
  }
  RK_RETURN_IF_ERROR(move(part));
  Gather(part);
  unless_refused.Keep();
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
