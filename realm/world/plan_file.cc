#include "realm/world/plan_file.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/interaction/manager.h"
#include "realm/world/cross_checks.h"
#include "realm/world/diagnostic.h"
#include "realm/world/dungeon_file.h"

namespace realmkeep {
namespace {

absl::Status MistakesOf(const std::string& name, const source::Report& report) {
  if (report.errors() == 0) return absl::OkStatus();
  std::vector<Diagnostic> mistakes;
  for (const auto& [where, message, warning, unlisted] : report.findings()) {
    if (!warning) mistakes.push_back({*where.path, where.line, where.column, Printable(message)});
  }
  std::ranges::sort(mistakes);
  std::string lines;
  for (const Diagnostic& mistake : mistakes) lines.append("\n").append(mistake.ToString());
  return Invalid("the file of {} has mistakes, or uses what has not been reloaded yet:{}", name,
                 lines);
}

}  // namespace

absl::StatusOr<DungeonPlan> ReadPlanFile(const std::filesystem::path& directory,
                                         const std::string& name, const Catalog& catalog,
                                         std::span<const std::string> other_dungeons) {
  source::Report about_others;
  source::Files files(directory, about_others);
  const std::vector<world::DungeonFile> dungeons = world::ListDungeonFiles(files);
  world::Vocabulary vocabulary(catalog.types());
  for (const world::DungeonFile& dungeon : dungeons) vocabulary.dungeons.Add(dungeon.name);
  const std::optional<size_t> number = vocabulary.dungeons.Find(name);
  if (!number) {
    return NotFound("there is no dungeon file \"{}\"{}", Printable(name),
                    vocabulary.dungeons.Suggest(name).value_or(""));
  }
  for (const std::string& other : other_dungeons) {
    if (!vocabulary.dungeons.Find(other)) vocabulary.dungeons.Add(other);
  }
  for (uint32_t i = 1; i < catalog.size(); ++i) {
    if (catalog.Find(catalog[i].name).ok()) vocabulary.prototypes.Add(catalog[i].name);
  }

  for (const auto& [known, root] : interaction::LibraryOf(catalog).roots()) {
    vocabulary.interactions.Add(known);
  }

  // The reader needs more of prototypes than their names only for warnings, and for sizes that
  // CheckPlan judges too. So it is given none.
  const world::Vocabulary empty(catalog.types());
  const world::Prototypes no_prototypes(about_others, empty.prototypes);

  world::Drafts drafts;
  world::Draft& draft = drafts[name];
  ReadDungeonFile(directory, dungeons[*number], vocabulary, no_prototypes, draft);
  CheckAcrossDungeons(drafts);
  RK_RETURN_IF_ERROR(MistakesOf(name, draft.report));
  if (draft.plan.title.empty()) draft.plan.title = name;
  return std::move(draft.plan);
}

}  // namespace realmkeep
