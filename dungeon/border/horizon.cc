#include "dungeon/border/horizon.h"

#include <algorithm>
#include <vector>

#include "dungeon/objects/traits.h"
#include "dungeon/save/object_codec.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// What is damaged is left out, as nothing but the view depends on it.
Horizon::Horizon(const Catalog& catalog, const std::string& ground_ahead) {
  proto::Build build;
  if (!build.ParseFromString(ground_ahead)) return;
  std::vector<Tile> tiles;
  for (const proto::Build::Spec& spec : build.specs()) {
    Tile& tile = tiles.emplace_back();
    if (spec.objects().empty() || spec.objects(0).prototype() >= catalog.size()) continue;
    absl::StatusOr<OwnStatePtr> state = DecodePatches(catalog, spec.objects(0));
    if (!state.ok() || !StandsFirm((*state)->properties)) continue;
    tile = states_.emplace_back(*std::move(state))->properties;
  }
  const int rows = std::min({build.spec_size(), build.x_size(), build.y_size(), build.z_size()});
  for (int row = 0; row < rows; ++row) {
    if (build.spec(row) >= tiles.size() || tiles[build.spec(row)].empty()) continue;
    cells_[{build.x(row), build.y(row), build.z(row)}].push_back(tiles[build.spec(row)]);
  }
}

}  // namespace realmkeep
