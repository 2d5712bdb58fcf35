#pragma once

#include <gtest/gtest.h>

#include <fstream>

#include "dungeon/interaction/machine/library.h"
#include "realm/trial/rig.h"
#include "realm/world/world.h"

namespace realmkeep::interaction {

// From the text of a file of interactions, in a world that has the prototype "arrow".
inline std::shared_ptr<const Library> ReadLibrary(const std::string& text) {
  const trial::ScratchFolder folder;
  for (const auto& [path, bytes] : {std::pair<std::string, std::string>("realm.toml", ""),
                                    {"prototypes/all.toml", "[arrow]"},
                                    {"interactions/all.toml", text}}) {
    create_directories((folder.path() / path).parent_path());
    std::ofstream(folder.path() / path) << bytes;
  }
  const World world = CheckWorld(folder.path(), StandardProperties()).value();
  for (const Diagnostic& mistake : world.diagnostics) ADD_FAILURE() << mistake.ToString();
  return world.interactions;
}

}  // namespace realmkeep::interaction
