#include "realm/world/tiled/layout.h"

#include <re2/re2.h>

#include <filesystem>
#include <optional>

#include "realm/world/tiled/document.h"
#include "realm/world/tiled/fields.h"

namespace realmkeep::tiled {
namespace {

namespace fs = std::filesystem;

void AddMatches(const Fields& pattern, const source::File& file, source::Files& files,
                std::vector<PlacedMap>& maps) {
  const RE2 regexp(pattern.Text("regexp"), RE2::Quiet);
  if (!regexp.ok() || regexp.NumberOfCapturingGroups() != 2) {
    files.report().Error(pattern.Where("regexp"), "this pattern {}",
                         regexp.ok() ? "must capture two numbers" : "has " + regexp.error());
    return;
  }
  const auto factor = [&](std::string_view key) {
    return pattern.Find(key) != nullptr ? pattern.Number(key) : 1;
  };
  for (std::string& path :
       files.ListOne(fs::path(file.path).parent_path(), {".tmx", ".tmj", ".json"})) {
    int x = 0, y = 0;
    if (!RE2::PartialMatch(fs::path(path).filename().string(), regexp, &x, &y)) continue;
    maps.push_back({pattern.node().where,
                    std::move(path),
                    {x * factor("multiplierX") + pattern.Number("offsetX"),
                     y * factor("multiplierY") + pattern.Number("offsetY")}});
  }
}

}  // namespace

std::vector<PlacedMap> ReadLayout(const source::File& file, source::Files& files) {
  const std::optional<source::Element> root = ParseJson(file, files.report());
  if (!root) return {};
  const Fields layout(*root, files.report());
  std::vector<PlacedMap> maps;
  if (layout.Find("maps") == nullptr && layout.Find("patterns") == nullptr) {
    files.report().Error(root->where, R"(this has no "maps" and no "patterns")");
  }
  for (const Fields& map : layout.Tables("maps")) {
    if (map.Text("fileName").empty()) {
      files.report().Error(map.node().where, R"(this map has no "fileName")");
      continue;
    }
    maps.push_back({map.Where("fileName"),
                    files.Resolve(file, map.Text("fileName")),
                    {map.Number("x"), map.Number("y")}});
  }
  for (const Fields& pattern : layout.Tables("patterns")) AddMatches(pattern, file, files, maps);
  return maps;
}

}  // namespace realmkeep::tiled
