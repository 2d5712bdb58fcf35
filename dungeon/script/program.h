#pragma once

// From the text of a world's scripts to its properties. Any thread may compile.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/schema/logic.h"
#include "dungeon/schema/registry.h"

namespace realmkeep::script {

class InterpreterPool;

struct Source {
  // From the world directory, with "/" between folders.
  std::string path;
  std::string text;
};

// A world's scripts, as bytecode, and the Lua states that have loaded it. Any thread may use it.
struct Program {
  struct Chunk {
    std::string path;
    std::string bytecode;
  };

  // In the order in which they run, unless one requires another.
  std::vector<Chunk> chunks;
  // Those that they declare, in that order.
  std::vector<EventId> events;
  // A hash of the scripts' text.
  uint64_t fingerprint = 0;
  std::shared_ptr<InterpreterPool> interpreters;
};

struct Mistake {
  std::string file;
  int line = 1;
  std::string message;
  bool warning = false;
};

// From what Lua says of a file that does not parse.
Mistake SyntaxError(const std::string& path, std::string_view message);

struct Compiled {
  // Null, and no properties, if any mistake is more than a warning.
  std::shared_ptr<const Program> program;
  std::vector<PropertyDefinition> properties;
  // As far as scripts declare it.
  Logic logic;
  std::vector<Mistake> mistakes;
};

// Runs the scripts once, to learn what they declare. They may not redefine what `native` has,
// unless that is replaceable.
Compiled Compile(std::span<const Source> sources, const PropertyRegistry& native);

}  // namespace realmkeep::script
