#pragma once

#include <map>
#include <string>
#include <string_view>

#include "dungeon/interaction/machine/tree.h"

namespace realmkeep::interaction {

// Turns a tree into a list of operations with jumps, and gives it its summary and its key.
chains::Root Flatten(const Tree& tree);

// The name in a root's key.
inline std::string_view NameIn(std::string_view key) { return key.substr(0, key.rfind('@')); }

// The interactions of a world. Once it is filled, any thread may read it.
class Library {
 public:
  using Roots = std::map<std::string, chains::Root, std::less<>>;

  void Add(const chains::Root& root) { roots_.try_emplace(root.name(), root); }

  // Null if there is none.
  const chains::Root* Find(std::string_view name) const {
    const auto found = roots_.find(name);
    return found != roots_.end() ? &found->second : nullptr;
  }

  // By name.
  const Roots& roots() const { return roots_; }

 private:
  Roots roots_;
};

}  // namespace realmkeep::interaction
