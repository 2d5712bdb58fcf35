#include "realm/report/export.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "dungeon/objects/character.h"
#include "dungeon/rebuild/origins.h"
#include "dungeon/save/build_record.h"
#include "proto/properties.pb.h"
#include "realm/report/environment_toml.h"
#include "realm/report/map_drawing.h"
#include "realm/report/object_toml.h"
#include "realm/report/still_dungeon.h"
#include "realm/report/toml_text.h"

namespace realmkeep {
namespace {

// An object with overrides goes in the legend if so many are written alike, as a map's tiles are.
constexpr size_t kFewestForLegend = 3;

std::string AtLine(Position at) {
  return at.z == 0 ? fmt::format("at = [{}, {}]\n", at.x, at.y)
                   : fmt::format("at = [{}, {}, {}]\n", at.x, at.y, at.z);
}

class Exporter {
 public:
  explicit Exporter(const DungeonCore& core) : core_(core), words_(core) {}

  ExportedDungeon Run(const PlanSource& source, const rebuild::Origins& built) {
    for (const rebuild::Origin* origin : built.All()) built_.insert(origin->id);
    const std::vector<Position> cells = OccupiedCells();
    std::vector<std::vector<Placed>> stacks;
    for (const Position at : cells) stacks.push_back(WordStack(at));
    for (size_t i = 0; i < cells.size(); ++i) {
      WriteStack(cells[i], stacks[i]);
      WriteCell(cells[i]);
    }
    return {Heading(source) + drawing_.ToToml() + objects_ + cells_ + TablesOf(core_.environment()),
            words_.Notes()};
  }

 private:
  struct Placed {
    Slot slot;
    ObjectWording wording;
  };

  // In the order of reading.
  std::vector<Position> OccupiedCells() const {
    std::vector<Position> cells;
    for (Slot slot = 0; slot < core_.table.slot_count(); ++slot) {
      if (!core_.table.live(slot) || core_.table[slot].parent != kNoSlot) continue;
      cells.push_back(core_.table.at(slot));
    }
    std::ranges::sort(cells, {}, [](Position at) { return std::tuple(at.z, at.y, at.x); });
    cells.erase(std::ranges::unique(cells).begin(), cells.end());
    return cells;
  }

  std::vector<Placed> WordStack(Position at) {
    std::vector<Placed> stack;
    for (Slot slot = core_.tree.FirstOn(at); slot != kNoSlot; slot = core_.table[slot].next) {
      if (core_.table[slot].is_cell || !words_.Belongs(slot)) continue;
      ++uses_[stack.emplace_back(Placed{slot, words_.Word(slot)}).wording.Inline()];
      NoteIfNotBuilt(slot);
    }
    return stack;
  }

  // A rebuild takes such an object in the file for a new one, and the one that is there for a
  // visitor.
  void NoteIfNotBuilt(Slot slot) {
    const ObjectId id = core_.table.id(slot);
    if (IsCharacter(id) || core_.table.PassportOf(slot) != nullptr) return;
    if (id.minted() && !built_.contains(id)) {
      return words_.Note(slot,
                         "a `rebuild` of this dungeon from the export needs --adopt, or it would "
                         "double: what was made or brought in play");
    }
    for (Slot item = core_.table[slot].first_child; item != kNoSlot;
         item = core_.table[item].next) {
      NoteIfNotBuilt(item);
    }
  }

  // Layers are built first, so only the bottom of a stack can be drawn.
  void WriteStack(Position at, std::span<const Placed> stack) {
    std::vector<std::string> drawn;
    std::string glyph;
    for (const auto& [slot, wording] : stack) {
      std::string text = wording.Inline();
      if (wording.has_id || (!wording.is_bare() && uses_.at(text) < kFewestForLegend)) break;
      drawn.push_back(std::move(text));
      if (std::string own = GlyphOf(slot); !own.empty()) glyph = std::move(own);
    }
    if (!drawn.empty() && drawing_.Draw(at, drawn, glyph)) stack = stack.subspan(drawn.size());
    for (const auto& [slot, wording] : stack) {
      objects_ += "\n[[object]]\n";
      if (!wording.prototype.empty()) objects_ += "prototype = " + wording.prototype + '\n';
      objects_ += AtLine(at) + wording.Lines();
    }
  }

  void WriteCell(Position at) {
    const Slot slot = core_.tree.CellObject(at);
    if (slot == kNoSlot) return;
    ObjectWording wording = words_.Word(slot);
    if (wording.contents) words_.Note(slot, "left out: what is inside the ground itself");
    wording.contents.reset();
    if (!wording.is_bare()) cells_ += "\n[[cell]]\n" + AtLine(at) + wording.Lines();
  }

  std::string GlyphOf(Slot slot) const {
    const PropertyType* type =
        core_.catalog->types().FindByState(proto::Graphic::default_instance());
    const Message* state = type != nullptr ? core_.table.StateOf(slot, *type) : nullptr;
    return state != nullptr ? static_cast<const proto::Graphic*>(state)->glyph() : "";
  }

  std::string Heading(const PlanSource& source) const {
    std::string text = "# Written by `realmctl export`.\n";
    if (core_.title() != core_.name()) text += "title = " + toml_text::String(core_.title()) + '\n';
    text += KeysOf(core_.environment());
    if (const std::optional<Bounds>& bounds = core_.saved_bounds; bounds != drawing_.Extent()) {
      text += bounds ? fmt::format("bounds = [[{}, {}], [{}, {}]]\n", bounds->west, bounds->north,
                                   bounds->east, bounds->south)
                     : "bounded = false\n";
    }
    std::vector<std::string> images;
    for (const std::string& image : source.images) images.push_back(toml_text::String(image));
    if (!images.empty()) text += "images = " + toml_text::List(images) + '\n';
    return text;
  }

  const DungeonCore& core_;
  ObjectToml words_;
  absl::flat_hash_set<ObjectId> built_;
  // How many objects on cells have each wording.
  absl::flat_hash_map<std::string, size_t> uses_;
  MapDrawing drawing_;
  std::string objects_;
  std::string cells_;
};

absl::StatusOr<const proto::DungeonRecord*> FindRecord(const SavedRealm& saved,
                                                       const std::string& name) {
  std::vector<std::string_view> names;
  for (const proto::DungeonRecord* record : saved.Dungeons()) {
    if (record->name() == name) return record;
    names.push_back(record->name());
  }
  return NotFound("there is no dungeon \"{}\"{}", Printable(name), DidYouMean(name, names));
}

}  // namespace

absl::StatusOr<ExportedDungeon> ExportDungeon(const SavedRealm& saved,
                                              const std::shared_ptr<const Catalog>& catalog,
                                              const std::string& name) {
  RK_ASSIGN_OR_RETURN(const proto::DungeonRecord* const record, FindRecord(saved, name));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(*record)));
  RK_ASSIGN_OR_RETURN(const proto::Build build, ReadBuild(*catalog, *commit));
  rebuild::Wordings wordings;
  const rebuild::Origins built(IdOf(*record), build, wordings);
  StillDungeon dungeon(catalog, name);
  RK_RETURN_IF_ERROR(dungeon.Load(*record, *commit));
  ExportedDungeon exported;
  dungeon.Visit(
      [&](DungeonCore& core) { exported = Exporter(core).Run(SourceOf(*record), built); });
  return exported;
}

}  // namespace realmkeep
