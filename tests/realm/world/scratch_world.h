#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "realm/world/world.h"

namespace realmkeep {

// The standard properties, and test::Sample.
const PropertyTypes& TestTypes();

// `Name{text: "x"}`, or `-Name` for a tombstone.
std::string Describe(const Patch& patch);

// The prototype, the patches, and any contents in brackets.
std::string Describe(const ObjectSpec& spec);

// A world directory that starts with an empty realm.toml.
class ScratchWorld : public testing::Test {
 protected:
  using Lines = std::vector<std::string>;

  ScratchWorld();
  ~ScratchWorld() override;

  void Write(const std::string& path, const std::string& bytes) const;

  World Read(const WorldReadOptions& options = {}) const;

  // Fails the test if there is any diagnostic.
  World ReadClean() const;

  // As they print, without the world directory.
  Lines Diagnostics(const WorldReadOptions& options = {}) const;

  // Of the dungeon "a" in a clean world: "x,y,z spec" for each placement, then "x,y,z cell ...".
  Lines Objects() const;
  std::string BoundsOfA() const;

  std::filesystem::path directory_;
};

}  // namespace realmkeep
