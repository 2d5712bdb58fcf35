#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/core.h"

namespace realmkeep::replay {

// Finds what each activation does to one object, and whose handler does it.
class ObjectHistory final : private Watcher {
 public:
  struct Change {
    // "place", "Health.points", "Wander"; or "object", as it comes and goes.
    std::string field;
    // JSON. Each is "null" for nothing.
    std::string from;
    std::string to;
    // The handler that wrote it last; empty if none did, or a store was written.
    std::string by;
  };

  explicit ObjectHistory(ObjectId id) : id_(id) {}

  // Call these around each activation.
  void Begin(DungeonCore& core);
  std::vector<Change> End(DungeonCore& core);

  // Whether it has ever been there.
  bool was_seen() const { return was_seen_; }

 private:
  // JSON, by field.
  using Portrait = std::map<std::string, std::string>;

  void OnPlaceChanged(Slot slot) override;
  void OnReshaped(Slot /*slot*/) override {}
  void OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) override;

  std::string Writer() const;
  Portrait Portray() const;

  const ObjectId id_;
  const DungeonCore* core_ = nullptr;
  std::optional<Portrait> portrait_;
  std::map<std::string, std::string> writers_;
  bool was_seen_ = false;
};

}  // namespace realmkeep::replay
