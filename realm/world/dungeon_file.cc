#include "realm/world/dungeon_file.h"

#include <map>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"
#include "realm/world/text_map.h"
#include "realm/world/tiled_canvas.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

constexpr std::string_view kFolder = "dungeons";

bool IsToml(const std::string& path) { return source::ExtensionOf(path) == ".toml"; }

void ReportNamesake(const DungeonFile& dungeon, const std::string& path, source::Files& files) {
  const bool could_draw_on_it = IsToml(dungeon.path) && !IsToml(path);
  files.report().Error(files.StartOf(path),
                       "this file and {} both make the dungeon {}; rename one{}",
                       Quoted(dungeon.path), Quoted(dungeon.name),
                       could_draw_on_it ? ", or name this one there with \"tiled\"" : "");
}

class DungeonReader {
 public:
  DungeonReader(source::Files& files, Drafter& drafter, Draft& draft)
      : files_(files), drafter_(drafter), draft_(draft), report_(draft.report) {}

  void Read(const DungeonFile& dungeon) {
    const std::optional<source::File> file =
        dungeon.text ? source::File{dungeon.path, *dungeon.text, files_.StartOf(dungeon.path)}
                     : files_.Read(dungeon.path);
    if (!file) return;
    if (!IsToml(dungeon.path)) return ReadTiled(*file);
    const std::optional<Element> root = ParseToml(*file, report_);
    if (!root) return;
    CheckKeys(
        *root,
        {"title", "tiled", "images", "bounded", "bounds", "legend", "layer", "object", "cell"},
        report_);

    std::string underneath;
    if (const Element* tiled = Optional(*root, "tiled", Kind::kText, report_)) {
      underneath = files_.Resolve(*file, tiled->text);
      if (const auto map = files_.Read(underneath, tiled->where)) ReadTiled(*map);
    }
    for (const std::string& path : dungeon.namesakes) {
      if (!files_.AreSame(path, underneath)) ReportNamesake(dungeon, path, files_);
    }
    if (const Element* title = root->Find("title")) {
      const absl::Status status = drafter_.Entitle(*title);
      if (!status.ok()) report_.Error(title->where, "{}", MessageOf(status));
    }
    ReadLayers(*file, *root);
    for (const Element* object : Sections(*root, "object")) ReadObject(*object);
    for (const Element* cell : Sections(*root, "cell")) ReadCell(*cell);
    ReadBounds(*root);
    if (const Element* images = Optional(*root, "images", Kind::kList, report_)) {
      for (const Element& image : images->children) ReadImage(image);
    }
  }

 private:
  void ReadBounds(const Element& root) {
    const Element* bounded = Optional(root, "bounded", Kind::kBool, report_);
    const Element* corners = Optional(root, "bounds", Kind::kList, report_);
    if (bounded != nullptr && !bounded->truth) {
      draft_.plan.bounds.reset();
      if (corners != nullptr) {
        report_.Error(corners->key_where, R"("bounds" and "bounded = false" exclude each other)");
      }
    } else if (corners != nullptr) {
      ReadCorners(*corners);
    }
  }

  void ReadCorners(const Element& list) {
    const std::vector<Element>& corners = list.children;
    if (corners.size() == 2 && corners[0].is(Kind::kList)) {
      const std::optional<Position> first = ReadPosition(corners[0], report_);
      const std::optional<Position> last = ReadPosition(corners[1], report_);
      if (!first || !last) return;
      draft_.plan.bounds = {first->x, first->y, last->x, last->y};
      if (first->x <= last->x && first->y <= last->y) return;
    }
    report_.Error(list.where, R"("bounds" must be [[west, north], [east, south]])");
  }

  // Like a Sprite's, its path is from the world directory.
  void ReadImage(const Element& path) {
    if (Expect(path, Kind::kText, report_) && files_.FindImage({}, path.text, path.where).empty()) {
      report_.Warn(path.where, "there is no image {}", Quoted(path.text));
    }
  }

  // The tables of a [[key]].
  std::vector<const Element*> Sections(const Element& root, std::string_view key) {
    const Element* list = root.Find(key);
    if (list == nullptr) return {};
    if (!list->is(Kind::kList)) {
      ReportWrongType(*list, fmt::format("[[{}]], in double brackets,", key), report_);
      return {};
    }
    std::vector<const Element*> tables;
    for (const Element& item : list->children) {
      if (Expect(item, Kind::kTable, report_)) tables.push_back(&item);
    }
    return tables;
  }

  void ReadTiled(const source::File& file) {
    TiledCanvas canvas(drafter_);
    tiled::ReadMap(file, files_, canvas);
  }

  void ReadLayers(const source::File& file, const Element& root) {
    TextMap map(file, drafter_);
    const size_t errors = report_.errors();
    if (const Element* legend = Optional(root, "legend", Kind::kTable, report_)) {
      map.ReadLegend(*legend);
    } else if (report_.errors() != errors || HasMisspelling(root, "legend")) {
      // Every symbol would be unknown, for a reason that has been reported.
      return;
    }
    for (const Element* layer : Sections(root, "layer")) map.ReadLayer(*layer);
  }

  void ReadObject(const Element& table) {
    ObjectReader reader(drafter_.vocabulary(), report_, &draft_.ids);
    const uint32_t spec = drafter_.Define(reader.ReadPlacedObject(table), Drafter::OriginOf(table));
    if (const std::optional<Position> at = PositionOf(table)) drafter_.Place(spec, *at);
  }

  void ReadCell(const Element& table) {
    const std::vector<Patch> patches =
        ObjectReader(drafter_.vocabulary(), report_).ReadProperties(table, {"at"});
    if (const std::optional<Position> at = PositionOf(table)) {
      drafter_.PatchCell(*at, patches, Drafter::OriginOf(table));
    }
  }

  std::optional<Position> PositionOf(const Element& table) {
    const Element* at = Required(table, "at", Kind::kList, report_);
    return at == nullptr ? std::nullopt : ReadPosition(*at, report_);
  }

  source::Files& files_;
  Drafter& drafter_;
  Draft& draft_;
  source::Report& report_;
};

}  // namespace

std::vector<DungeonFile> ListDungeonFiles(source::Files& files) {
  std::map<std::string, std::vector<std::string>> paths_by_name;
  for (std::string& path : files.List(std::string(kFolder), {".toml", ".tmx", ".tmj"})) {
    const std::string name = path.substr(0, path.rfind('.')).substr(kFolder.size() + 1);
    if (const absl::Status status = CheckDungeonName(name); !status.ok()) {
      files.report().Error(files.StartOf(path), "{}", MessageOf(status));
      continue;
    }
    std::vector<std::string>& paths = paths_by_name[name];
    const auto place = IsToml(path) ? paths.begin() : paths.end();
    paths.insert(place, std::move(path));
  }
  if (paths_by_name.size() > limits::kMaxDungeons) {
    files.report().Error(files.StartOf(std::string(kFolder)),
                         "{} dungeons are past the limit of {}", paths_by_name.size(),
                         limits::kMaxDungeons);
    return {};
  }

  std::vector<DungeonFile> dungeons;
  for (const auto& [name, paths] : paths_by_name) {
    DungeonFile& dungeon = dungeons.emplace_back(DungeonFile{name, paths.front()});
    for (const std::string& path : std::span(paths).subspan(1)) {
      if (IsToml(dungeon.path) && !IsToml(path)) {
        dungeon.namesakes.push_back(path);
      } else {
        ReportNamesake(dungeon, path, files);
      }
    }
  }
  return dungeons;
}

void ReadDungeonFile(const std::filesystem::path& directory, const DungeonFile& dungeon,
                     const Vocabulary& vocabulary, const Prototypes& prototypes, Draft& draft) {
  source::Files files(directory, draft.report);
  Drafter drafter(vocabulary, prototypes, draft);
  draft.plan.source.name = dungeon.name;
  DungeonReader(files, drafter, draft).Read(dungeon);
  drafter.Finish();
  draft.plan.source.files = files.paths();
  draft.plan.source.digest = files.digest();
  draft.plan.source.images.assign(files.images().begin(), files.images().end());
}

}  // namespace realmkeep::world
