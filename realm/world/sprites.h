#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "realm/world/source/report.h"

namespace realmkeep::world {

// The images that a world's Sprites name. Which are served is known only once every map is read.
class SpriteImages {
 public:
  // Any thread may call it.
  void Note(const std::string& image, source::Location where);

  // Warns wherever an image was noted that is no asset, nor among those of the Tiled maps.
  void Check(const std::filesystem::path& directory, const std::set<std::string>& of_maps,
             source::Report& report) const;

 private:
  std::mutex mutex_;
  std::map<std::string, std::vector<source::Location>> mentions_;
};

}  // namespace realmkeep::world
