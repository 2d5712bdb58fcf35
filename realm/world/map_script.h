#pragma once

#include <memory>
#include <optional>
#include <string>

#include "realm/world/source/files.h"
#include "realm/world/tiled/map.h"

namespace realmkeep::world {

inline constexpr const char* kMapScriptPath = "tiled.lua";

// The function that tiled.lua returns, which says what rules cannot. Each map has a Lua state of
// its own, with the budgets of a handler. A world need not have the file.
class MapScript {
 public:
  MapScript(source::Files& files, const std::string& dungeon, const tiled::Thing& map);
  MapScript(const MapScript&) = delete;
  MapScript& operator=(const MapScript&) = delete;
  ~MapScript();

  // The table that it returns, if any. After its first failure it is called no more.
  std::optional<source::Element> Call(const tiled::Thing& thing);
  void Stop();

 private:
  class Interpreter;

  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace realmkeep::world
