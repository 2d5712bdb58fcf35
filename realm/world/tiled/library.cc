#include "realm/world/tiled/library.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "realm/world/tiled/document.h"

namespace realmkeep::tiled {
namespace {

using source::Element;

std::optional<Point> AlignmentNamed(std::string_view name) {
  if (name.empty() || name == "unspecified") return std::nullopt;
  return Point{name.ends_with("left")    ? 0
               : name.ends_with("right") ? 1
                                         : 0.5,
               name.starts_with("top")      ? 0
               : name.starts_with("bottom") ? 1
                                            : 0.5};
}

// Old JSON tilesets keep their tiles in dictionaries, keyed by id.
uint32_t IdOf(const Fields& tile, bool keyed) {
  if (!keyed) return static_cast<uint32_t>(tile.Integer("id", 0, UINT32_MAX));
  const double id = ParseNumber(tile.node().key).value_or(-1);
  return id >= 0 && id < UINT32_MAX ? static_cast<uint32_t>(id) : UINT32_MAX;
}

std::vector<std::pair<uint32_t, uint32_t>> AnimationOf(const Fields& tile) {
  const auto whole = [](double number) {
    return static_cast<uint32_t>(std::clamp<double>(number, 0, INT32_MAX));
  };
  std::vector<std::pair<uint32_t, uint32_t>> frames;
  for (const Fields& frame : tile.Tables("animation")) {
    if (frames.size() == limits::kMaxTiledFrames) break;
    frames.emplace_back(whole(frame.Number("tileid")), whole(frame.Number("duration")));
  }
  return frames;
}

}  // namespace

Picture Tileset::PictureOf(uint32_t tile) const {
  const auto still = [this](uint32_t id) {
    const auto found = tiles.find(id);
    const bool has_own = found != tiles.end() && !found->second.picture.clip.image.empty();
    return has_own ? found->second.picture : sheet.Cut(id);
  };
  Picture picture = still(tile);
  if (const auto found = tiles.find(tile); found != tiles.end()) {
    for (const auto& [id, ms] : found->second.animation) {
      Clip clip = still(id).clip;
      if (!clip.image.empty()) picture.frames.push_back({std::move(clip), ms});
    }
  }
  return picture;
}

void Library::ReadProject(const std::string& path) {
  source::Report& report = files_.report();
  const source::Report::Lenience lenience(report, "the project's classes are ignored");
  const std::optional<source::File> file = files_.Read(path);
  std::optional<Element> root = file ? ParseJson(*file, report) : std::nullopt;
  if (root) project_ = Project(Fields(documents_.emplace_front(*std::move(root)), report));
}

CustomReader Library::CustomReaderFor(const source::File& file) const {
  return {&project_, [this, &file](const std::string& reference) {
            std::string path = files_.Resolve(file, reference);
            return files_.Exists(path) ? path : reference;
          }};
}

std::optional<Fields> Library::Parse(const source::File& file, std::string_view type) {
  source::Report& report = files_.report();
  const size_t first = file.text.find_first_not_of(" \t\n");
  const char opening = first == std::string::npos ? ' ' : file.text[first];
  if (opening != '<' && opening != '{') {
    report.Error(file.start, "this is not a Tiled {} in XML or JSON", type);
    return std::nullopt;
  }
  std::optional<Element> root = opening == '<' ? ParseXml(file, report) : ParseJson(file, report);
  if (!root) return std::nullopt;
  const Fields document(documents_.emplace_front(*std::move(root)), report);
  if (const std::string found = document.Text("type"); !found.empty() && found != type) {
    report.Error(document.Where("type"), "expected a Tiled {}, not a {}", type,
                 source::Quoted(found));
    return std::nullopt;
  }
  return document;
}

void Library::AddTileset(const source::File& file, const Fields& entry, Tilesets& tilesets) {
  const auto first_gid = static_cast<uint32_t>(entry.Integer("firstgid", 0, UINT32_MAX));
  const Tileset*& slot = tilesets[first_gid == 0 ? 1 : first_gid];
  const std::string reference = entry.Text("source");
  if (reference.empty()) {
    slot = &embedded_.emplace_front(ReadTileset(file, entry));
    return;
  }
  const auto [known, is_new] = external_.try_emplace(files_.Resolve(file, reference));
  auto& [path, tileset] = *known;
  slot = &tileset;
  if (!is_new) return;
  const std::optional<source::File> external = files_.Read(path, entry.Where("source"));
  if (!external) return;
  if (const std::optional<Fields> root = Parse(*external, "tileset"))
    tileset = ReadTileset(*external, *root);
}

const Template* Library::FindTemplate(const source::File& file, const Fields& object) {
  const auto [known, is_new] = templates_.try_emplace(object.Text("template"));
  auto& [reference, found] = *known;
  if (!is_new) return found ? &*found : nullptr;

  const std::optional<source::File> external =
      files_.Read(files_.Resolve(file, reference), object.Where("template"));
  const std::optional<Fields> root = external ? Parse(*external, "template") : std::nullopt;
  if (!root) return nullptr;
  const std::optional<Fields> original = root->Table("object");
  if (!original) {
    files_.report().Error(root->node().where, "this template has no object");
    return nullptr;
  }
  found = Template{*original, CustomReaderFor(*external).Read(*original)};
  if (const std::optional<Fields> tileset = root->Table("tileset")) {
    AddTileset(*external, *tileset, found->tilesets);
  }
  return &*found;
}

Tileset Library::ReadTileset(const source::File& file, const Fields& tileset) {
  const auto image_of = [&](const Fields& owner) {
    const Element* image = owner.Find("image");
    return image != nullptr ? FindImage(file, *image) : "";
  };
  Tileset result{.name = tileset.Text("name"),
                 .alignment = AlignmentNamed(tileset.Text("objectalignment")),
                 .sheet = Sheet(image_of(tileset), tileset),
                 .fits_grid = tileset.Text("tilerendersize") == "grid",
                 .keeps_proportions = tileset.Text("fillmode") == "preserve-aspect-fit"};
  if (const std::optional<Fields> offset = tileset.Table("tileoffset")) {
    result.offset = {offset->Number("x"), offset->Number("y")};
  }
  const CustomReader custom = CustomReaderFor(file);
  for (const Fields& entry : tileset.Tables("tiles")) {
    const std::optional<Fields> collision = entry.Table("objectgroup");
    result.tiles[IdOf(entry, tileset.Find("tiles")->is(Element::Kind::kTable))] = {
        .class_name = entry.Class(),
        .properties = custom.Read(entry),
        .has_collision_shape = collision && !collision->Tables("objects").empty(),
        .picture = PictureOfTile(image_of(entry), entry),
        .animation = AnimationOf(entry)};
  }
  for (const Fields& entry : tileset.Tables("tileproperties")) {
    result.tiles[IdOf(entry, /*keyed=*/true)].properties = entry.node().children;
  }
  return result;
}

}  // namespace realmkeep::tiled
