#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "dungeon/core.h"

namespace realmkeep {

// One object as a dungeon file says it, apart from its place.
struct ObjectWording {
  bool is_bare() const { return !has_id && overrides.empty() && !contents; }

  // A name or a table, for a legend or a list of contents.
  std::string Inline() const;

  // What follows its `prototype` and `at` in an [[object]].
  std::string Lines() const;

  // In quotes; empty for none.
  std::string prototype;
  // Each is "key = value".
  std::vector<std::string> overrides;
  // Each is inline. Unset if they are those of the prototype.
  std::optional<std::vector<std::string>> contents;
  // It or something inside it has an authored id, so a legend cannot have it.
  bool has_id = false;
};

// Words the objects of one dungeon, and remembers what a file cannot say of them.
class ObjectToml {
 public:
  explicit ObjectToml(const DungeonCore& core) : core_(core) {}

  // False for characters and for spawners' offspring, which are noted.
  bool Belongs(Slot slot);

  ObjectWording Word(Slot slot);

  // Remembers that `text` is true of an object.
  void Note(Slot slot, const std::string& text) { notes_[text].insert(slot); }

  // One line for each text, with how many objects it is about and where one of them is.
  std::vector<std::string> Notes() const;

 private:
  using Properties = std::span<const PropertyState>;

  std::vector<Slot> ContentsOf(Slot holder);
  bool AreAsSpecified(std::span<const Slot> objects, const std::vector<ObjectSpec>& specs);
  std::vector<std::string> Overrides(Slot slot, Properties base);
  std::vector<std::string> FieldOverrides(Slot slot, const PropertyState& property,
                                          const Message& base);
  void NoteWhatBeginsAnew(Slot slot);

  const DungeonCore& core_;
  std::map<std::string, std::set<Slot>> notes_;
};

}  // namespace realmkeep
