#include "realm/world/dungeon_file.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/world/environment_keys.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"
#include "realm/world/text_map.h"
#include "realm/world/tiled_canvas.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

constexpr std::string_view kLayout = ".world";
constexpr std::string_view kProject = ".tiled-project";

bool IsToml(const std::string& path) { return source::ExtensionOf(path) == ".toml"; }

void ReportNamesake(const DungeonFile& dungeon, const std::string& path, source::Files& files) {
  const bool could_draw_on_it = IsToml(dungeon.path) && !IsToml(path);
  files.report().Error(files.StartOf(path),
                       "this file and {} both make the dungeon {}; rename one{}",
                       Quoted(dungeon.path), Quoted(dungeon.name),
                       could_draw_on_it ? ", or name this one there with \"tiled\"" : "");
}

// Of `projects`, the first in the deepest folder that holds `path`.
std::string NearestProject(const std::string& path, const std::vector<std::string>& projects) {
  const auto depth = [&](const std::string& project) {
    const size_t folder = project.rfind('/') + 1;
    return path.compare(0, folder, project, 0, folder) == 0 ? static_cast<int64_t>(folder) : -1;
  };
  const auto nearest = std::ranges::max_element(projects, {}, depth);
  return nearest != projects.end() && depth(*nearest) >= 0 ? *nearest : "";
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
    if (!IsToml(dungeon.path)) return TiledCanvas::Read(*file, dungeon.project, files_, drafter_);
    const std::optional<Element> root = ParseToml(*file, report_);
    if (!root) return;
    CheckKeys(*root,
              {"title", "light", "tile_size", "tiled", "images", "bounded", "bounds", "legend",
               "layer", "object", "cell", "image_layer", "neighbour"},
              report_);

    std::string underneath;
    if (const Element* tiled = Optional(*root, "tiled", Kind::kText, report_)) {
      underneath = files_.Resolve(*file, tiled->text);
      if (const auto map = files_.Read(underneath, tiled->where)) {
        TiledCanvas::Read(*map, dungeon.project, files_, drafter_);
      }
    }
    for (const std::string& path : dungeon.namesakes) {
      if (!files_.AreSame(path, underneath)) ReportNamesake(dungeon, path, files_);
    }
    if (const Element* title = root->Find("title")) {
      const absl::Status status = drafter_.Entitle(*title);
      if (!status.ok()) report_.Error(title->where, "{}", MessageOf(status));
    }
    ReadLayers(*file, *root);
    for (const Element* object : Sections(*root, "object", report_)) ReadObject(*object);
    for (const Element* cell : Sections(*root, "cell", report_)) ReadCell(*cell);
    ReadBounds(*root);
    ReadEnvironment(*root, drafter_, draft_.joints);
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

  void ReadLayers(const source::File& file, const Element& root) {
    TextMap map(file, drafter_);
    const size_t errors = report_.errors();
    if (const Element* legend = Optional(root, "legend", Kind::kTable, report_)) {
      map.ReadLegend(*legend);
    } else if (report_.errors() != errors || HasMisspelling(root, "legend")) {
      // Every symbol would be unknown, for a reason that has been reported.
      return;
    }
    for (const Element* layer : Sections(root, "layer", report_)) map.ReadLayer(*layer);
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

std::vector<DungeonFile> ListDungeonFiles(source::Files& files, std::vector<std::string>* layouts) {
  std::vector<std::string> projects = files.ListOne("", {kProject});
  if (layouts != nullptr) *layouts = files.ListOne("", {kLayout});
  std::map<std::string, std::vector<std::string>> paths_by_name;
  for (std::string& path :
       files.List(std::string(kDungeonFolder), {".toml", ".tmx", ".tmj", kLayout, kProject})) {
    if (source::ExtensionOf(path) == kProject) {
      projects.push_back(std::move(path));
      continue;
    }
    if (source::ExtensionOf(path) == kLayout) {
      if (layouts != nullptr) layouts->push_back(std::move(path));
      continue;
    }
    const std::string name = DungeonNameOf(path);
    if (const absl::Status status = CheckDungeonName(name); !status.ok()) {
      files.report().Error(files.StartOf(path), "{}", MessageOf(status));
      continue;
    }
    std::vector<std::string>& paths = paths_by_name[name];
    const auto place = IsToml(path) ? paths.begin() : paths.end();
    paths.insert(place, std::move(path));
  }
  if (paths_by_name.size() > limits::kMaxDungeons) {
    files.report().Error(files.StartOf(std::string(kDungeonFolder)),
                         "{} dungeons are past the limit of {}", paths_by_name.size(),
                         limits::kMaxDungeons);
    return {};
  }

  std::vector<DungeonFile> dungeons;
  for (const auto& [name, paths] : paths_by_name) {
    DungeonFile& dungeon = dungeons.emplace_back(DungeonFile{name, paths.front()});
    dungeon.project = NearestProject(dungeon.path, projects);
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

std::string MapOf(const std::filesystem::path& directory, const DungeonFile& dungeon) {
  if (!IsToml(dungeon.path)) return dungeon.path;
  source::Report unheard;
  source::Files files(directory, unheard);
  const std::optional<source::File> file = files.Read(dungeon.path);
  if (!file || file->text.find("tiled") == std::string::npos) return "";
  const Element root = ParseToml(*file, unheard).value_or(Element());
  const Element* const tiled = root.Find("tiled");
  return tiled != nullptr ? files.Resolve(*file, tiled->text) : "";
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
