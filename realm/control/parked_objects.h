#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <string>
#include <vector>

#include "dungeon/destination.h"
#include "realm/control/agenda.h"

namespace realmkeep {

// The part of the registrar that keeps objects off the grid. Each is a record of the store, with
// all that it holds, and is read and written alone. Only ids stay in memory.
class ParkedObjects {
 public:
  struct Parked {
    proto::Blueprint blueprint;
    Destination from;
  };

  ParkedObjects(const RegistrarParts& parts, Agenda& agenda) : parts_(parts), agenda_(agenda) {}

  // For boot: one that the store has.
  void Index(const proto::Blueprint& blueprint);

  // Journals a record with the registrar's next commit.
  void Write(proto::Record record);

  // The outermost holder of a parked object, which may be itself. Nil if it is not parked.
  ObjectId RootOf(ObjectId object) const;
  size_t count() const { return roots_.size(); }

  absl::StatusOr<Parked> Read(ObjectId root) const;
  void Keep(const Parked& parked);
  void Erase(const proto::Blueprint& blueprint);

  // What has been written since the last call, which must have its place before this turn ends.
  bool has_writes() const { return !writes_.empty(); }
  std::vector<proto::Record> TakeWrites();

 private:
  struct Unsaved {
    proto::Record record;
    uint64_t generation = 0;
  };

  void ForgetSavedSoon();

  const RegistrarParts& parts_;
  Agenda& agenda_;
  absl::flat_hash_map<ObjectId, ObjectId> roots_;
  std::vector<proto::Record> writes_;
  // The records of parked objects that the store may not have yet, by key.
  std::map<std::string, Unsaved> unsaved_;
  uint64_t generation_ = 0;
  bool is_forgetting_ = false;
};

}  // namespace realmkeep
