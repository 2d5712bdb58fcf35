#include "realm/world/plan_file.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/interaction/manager.h"
#include "realm/world/cross_checks.h"
#include "realm/world/dungeon_file.h"
#include "realm/world/neighbours.h"

namespace realmkeep {
namespace {

// Reads one dungeon file of a world whose prototypes and properties are a catalog's.
class PlanFileReader {
 public:
  PlanFileReader(const std::filesystem::path& directory, const Catalog& catalog)
      : files_(directory, about_others_),
        dungeons_(world::ListDungeonFiles(files_, &layouts_)),
        vocabulary_(catalog.types()) {
    for (const world::DungeonFile& dungeon : dungeons_) vocabulary_.dungeons.Add(dungeon.name);
    for (uint32_t i = 1; i < catalog.size(); ++i) {
      if (catalog.Find(catalog[i].name).ok()) vocabulary_.prototypes.Add(catalog[i].name);
    }
    for (const auto& [known, root] : interaction::LibraryOf(catalog).roots()) {
      vocabulary_.interactions.Add(known);
    }
  }

  // Call it before Allow.
  absl::StatusOr<world::DungeonFile> Find(const std::string& name) const {
    if (const auto number = vocabulary_.dungeons.Find(name)) return dungeons_[*number];
    return NotFound("there is no dungeon file \"{}\"{}", Printable(name),
                    vocabulary_.dungeons.Suggest(name).value_or(""));
  }

  // Lets portals lead to a dungeon, whether it has a file or not. `name` must outlive this.
  void Allow(const std::string& name) {
    if (!vocabulary_.dungeons.Find(name)) vocabulary_.dungeons.Add(name);
  }

  // Returns the mistakes, in order.
  std::vector<Diagnostic> Read(const world::DungeonFile& dungeon, DungeonPlan& plan) {
    // The reader needs more of prototypes than their names only for warnings, and for sizes that
    // CheckPlan judges too. So it is given none.
    const world::Vocabulary empty(vocabulary_.types);
    const world::Prototypes no_prototypes(about_others_, empty.prototypes);

    world::Drafts drafts;
    world::Draft& draft = drafts[dungeon.name];
    const auto read = [&](const world::DungeonFile& file, world::Draft& into) {
      ReadDungeonFile(files_.directory(), file, vocabulary_, no_prototypes, into);
    };
    read(dungeon, draft);
    JoinNeighbours({dungeons_, layouts_, read}, files_, drafts);
    CheckAcrossDungeons(drafts);
    plan = std::move(draft.plan);

    std::vector<Diagnostic> mistakes;
    for (const auto& [where, message, warning, unlisted, mend] : draft.report.findings()) {
      if (!warning) mistakes.push_back({*where.path, where.line, where.column, Printable(message)});
    }
    std::ranges::sort(mistakes);
    mistakes.erase(std::ranges::unique(mistakes).begin(), mistakes.end());
    return mistakes;
  }

 private:
  source::Report about_others_;
  source::Files files_;
  std::vector<std::string> layouts_;
  const std::vector<world::DungeonFile> dungeons_;
  world::Vocabulary vocabulary_;
};

}  // namespace

absl::StatusOr<DungeonPlan> ReadPlanFile(const std::filesystem::path& directory,
                                         const std::string& name, const Catalog& catalog,
                                         std::span<const std::string> other_dungeons) {
  PlanFileReader reader(directory, catalog);
  RK_ASSIGN_OR_RETURN(const world::DungeonFile dungeon, reader.Find(name));
  for (const std::string& other : other_dungeons) reader.Allow(other);
  DungeonPlan plan;
  std::string lines;
  for (const Diagnostic& mistake : reader.Read(dungeon, plan)) lines += "\n" + mistake.ToString();
  if (!lines.empty()) {
    return Invalid("the file of {} has mistakes, or uses what has not been reloaded yet:{}", name,
                   lines);
  }

  return plan;
}

std::vector<Diagnostic> CheckPlanText(const std::filesystem::path& directory,
                                      const std::string& name, std::string text,
                                      const Catalog& catalog) {
  if (text.size() > limits::kMaxFileBytes) {
    return {{.message = fmt::format("its size of {} bytes is past the limit of {}", text.size(),
                                    limits::kMaxFileBytes)}};
  }
  PlanFileReader reader(directory, catalog);
  reader.Allow(name);
  DungeonPlan plan;
  return reader.Read({.name = name, .path = "dungeons/" + name + ".toml", .text = std::move(text)},
                     plan);
}

}  // namespace realmkeep
