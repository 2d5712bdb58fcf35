#include "tests/realm/world/scratch_world.h"

#include <absl/strings/str_replace.h>

#include <cstdlib>
#include <fstream>

#include "base/check.h"
#include "dungeon/properties/standard.h"
#include "tests/realm/world/sample.pb.h"

namespace realmkeep {

const PropertyTypes& TestTypes() {
  static const std::shared_ptr<const PropertyTypes> types = [] {
    PropertyRegistry registry = StandardProperties();
    registry.Add({.name = "Sample",
                  .compiled_state = &test::Sample::default_instance(),
                  .validate = [](const Message& state) {
                    return static_cast<const test::Sample&>(state).i32() == 13
                               ? absl::InvalidArgumentError("13 is unlucky")
                               : absl::OkStatus();
                  }});
    return PropertyTypes::Create(registry).value();
  }();
  return *types;
}

std::string Describe(const Patch& patch) {
  if (patch.removed) return "-" + patch.type->name;
  return patch.type->name + "{" + patch.Over("")->ShortDebugString() + "}";
}

std::string Describe(const ObjectSpec& spec) {
  std::string text = spec.prototype.empty() ? "_" : spec.prototype;
  for (const Patch& patch : spec.patches) text += " " + Describe(patch);
  if (!spec.contents) return text;
  text += " [";
  for (const ObjectSpec& inner : *spec.contents) {
    text += (text.ends_with('[') ? "" : ", ") + Describe(inner);
  }
  return text + "]";
}

ScratchWorld::ScratchWorld() {
  std::string pattern = testing::TempDir() + "world-XXXXXX";
  RK_CHECK(mkdtemp(pattern.data()) != nullptr);
  directory_ = std::filesystem::path(pattern) / "keep";
  Write("realm.toml", "");
}

ScratchWorld::~ScratchWorld() { remove_all(directory_.parent_path()); }

void ScratchWorld::Write(const std::string& path, const std::string& bytes) const {
  create_directories((directory_ / path).parent_path());
  std::ofstream(directory_ / path, std::ios::binary) << bytes;
}

World ScratchWorld::Read(const WorldReadOptions& options) const {
  return ReadWorld(directory_, TestTypes(), options);
}

World ScratchWorld::ReadClean() const {
  World world = Read();
  for (const Diagnostic& diagnostic : world.diagnostics) ADD_FAILURE() << diagnostic.ToString();
  return world;
}

ScratchWorld::Lines ScratchWorld::Diagnostics(const WorldReadOptions& options) const {
  const World world = Read(options);
  Lines lines;
  for (const Diagnostic& diagnostic : world.diagnostics) {
    lines.push_back(absl::StrReplaceAll(diagnostic.ToString(), {{directory_.string() + "/", ""}}));
  }
  return lines;
}

ScratchWorld::Lines ScratchWorld::Objects() const {
  const DungeonPlan plan = ReadClean().plans.at("a");
  Lines lines;
  for (const auto& [spec, at] : plan.placements) {
    lines.push_back(at.ToString() + " " + Describe(plan.specs[spec]));
  }
  for (const auto& [at, patches] : plan.cells) {
    lines.push_back(at.ToString() + " " + Describe({.prototype = "cell", .patches = patches}));
  }
  return lines;
}

std::string ScratchWorld::BoundsOfA() const {
  const std::optional<Bounds> bounds = ReadClean().plans.at("a").bounds;
  return bounds ? bounds->ToString() : "none";
}

}  // namespace realmkeep
