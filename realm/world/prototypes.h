#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/schema/plan.h"
#include "realm/world/object_reader.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

// How much building one object makes, itself included.
struct Extent {
  size_t objects = 1;
  int depth = 1;
  // Of the fields that are set over those of prototypes.
  size_t state_bytes = 0;
  // It holds something that was refused. That has been reported, and these figures leave it out.
  bool refused = false;
};

// The prototypes of a world, resolved and measured. Immutable; any thread may read it.
class Prototypes {
 public:
  // Reads prototypes/, and adds the names to `vocabulary`, which must not be used after this goes.
  Prototypes(source::Files& files, Vocabulary& vocabulary);

  // None at all, for a reader that knows prototypes by their names alone.
  Prototypes(source::Report& report, const Names& none) : report_(report), names_(none) {}

  // Null if there is none.
  const PrototypeSpec* Find(std::string_view name) const;

  Extent Measure(const ObjectSpec& spec) const;

  std::vector<PrototypeSpec> TakeSpecs() &&;

 private:
  struct Entry {
    PrototypeSpec spec;
    source::Location where;
    std::optional<size_t> parent;
    source::Location extends_where;
    // Unset until it has contents, its own or inherited.
    std::optional<source::Location> contents_where;
    Extent extent;
  };

  std::vector<source::Element> Declare(source::Files& files, Names& names);
  void Define(Entry& entry, const source::Element& table, const Vocabulary& vocabulary);
  void ResolveInheritance();
  void Inherit(Entry& child, const Entry& parent);
  void MeasureAll();
  void MeasureOne(Entry& entry);
  Extent MeasureContents(const std::vector<ObjectSpec>& contents) const;
  void ListHeld(const std::vector<ObjectSpec>& contents, std::vector<size_t>& held) const;
  std::string DescribeLoop(const std::vector<size_t>& path, size_t first) const;

  source::Report& report_;
  const Names& names_;
  // By number in `names_`, which points into them.
  std::deque<Entry> entries_;
  size_t inherited_contents_ = 0;
};

}  // namespace realmkeep::world
