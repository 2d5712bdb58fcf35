#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "proto/debug.pb.h"

namespace realmkeep {

// One recording, while it is being made. Messages that are laid end to end mean the same as one, so
// it is the bytes of a proto::Recording that only ever grow.
class Tape {
 public:
  // Takes the snapshot, between activations. `hash` is the dungeon's StateHash.
  static absl::StatusOr<std::shared_ptr<Tape>> Begin(const DungeonCore& core, const TimeBase& time,
                                                     Time now, uint64_t hash);

  // `piece` is a serialized Recording of one activation, and `edition` is null unless that is a
  // reload. A tape that would pass limits::kMaxRecordedActivationBytes becomes full instead.
  void Add(std::string_view piece, const Catalog* edition);
  bool is_full() const { return is_full_; }

  Time began() const { return began_; }
  size_t snapshot_bytes() const { return snapshot_bytes_; }
  size_t activation_bytes() const { return activation_bytes_; }
  size_t held_bytes() const { return bytes_.capacity(); }

  // All that it has so far.
  proto::admin::RecordReply Copy(Time now) const;

 private:
  // Every dungeon has the same, so all tapes share them.
  struct Edition {
    explicit Edition(const Catalog& from)
        : catalog(from.serialized()), sources(from.logic().sources) {}
    size_t bytes() const { return catalog->size() + (sources != nullptr ? sources->size() : 0); }

    std::shared_ptr<const std::string> catalog;
    std::shared_ptr<const std::string> sources;
  };

  Time zero_;
  Time began_;
  std::string bytes_;
  std::vector<Edition> editions_;
  size_t snapshot_bytes_ = 0;
  size_t activation_bytes_ = 0;
  uint64_t activations_ = 0;
  bool is_full_ = false;
};

}  // namespace realmkeep
