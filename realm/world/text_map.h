#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "realm/world/draft.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// The legend of one dungeon file, and the layers that are drawn with it. The file and its nodes
// must outlive it.
class TextMap {
 public:
  TextMap(const source::File& file, Drafter& drafter)
      : file_(file), drafter_(drafter), report_(drafter.report()) {}

  void ReadLegend(const source::Element& legend);
  void ReadLayer(const source::Element& layer);

 private:
  bool DrawRow(const source::Element& map, std::string_view row, Position at);
  std::string SuggestOtherCase(std::string_view symbol) const;

  const source::File& file_;
  Drafter& drafter_;
  source::Report& report_;
  // Each symbol's specs, from the bottom up. An unknown one joins with none, so is reported once.
  absl::flat_hash_map<std::string_view, std::vector<uint32_t>> legend_;
};

}  // namespace realmkeep::world
