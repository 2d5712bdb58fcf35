#include "realm/world/scripts.h"

#include <utility>

#include "realm/world/script_assets.h"

namespace realmkeep::world {

std::shared_ptr<const script::Program> ReadScripts(source::Files& files, PropertyRegistry& registry,
                                                   Logic& logic) {
  source::Report& report = files.report();
  source::AssetChecker assets(files.directory());
  std::vector<script::Source> sources;
  for (const std::string& path : files.List("scripts", {".lua"})) {
    if (std::optional<source::File> file = files.Read(path)) {
      if (files.is_on_disk()) CheckAssetsOfScript(*file, assets, report);
      sources.push_back({path, std::move(file->text)});
    }
  }
  if (report.errors() > 0) return nullptr;

  script::Compiled compiled = script::Compile(sources, registry);
  for (const auto& [file, line, message, warning] : compiled.mistakes) {
    source::Location where = files.StartOf(file);
    where.line = line;
    warning ? report.Warn(where, "{}", message) : report.Error(where, "{}", message);
  }
  for (PropertyDefinition& definition : compiled.properties) registry.Add(std::move(definition));
  logic = std::move(compiled.logic);
  return compiled.program;
}

}  // namespace realmkeep::world
