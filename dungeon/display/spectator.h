#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/pace.h"
#include "dungeon/core.h"
#include "proto/input.pb.h"

namespace realmkeep::display {

// What one seated player makes of the cues in its dungeon. It belongs to the dungeon's thread, and
// its calls need an activation.
class Spectator {
 public:
  Spectator(ObjectId character, int sight);

  // The cue, less all that the player cannot see. Nothing if that is all of it, or if the player
  // has had more of others' cues than anyone could follow.
  std::optional<protocol::Cue> Watch(DungeonCore& core, const protocol::Cue& cue);

  // What a person at a terminal reads of `seen`, which Watch made of `cue`; often nothing.
  std::string Narrate(const DungeonCore& core, const proto::Display::Cue& cue,
                      const protocol::Cue& seen);

  // Whether this text, which the player is being told, is the world's own account of what was last
  // narrated. If so the player need not read both.
  bool IsRetold(const DungeonCore& core, std::string_view text);

 private:
  std::string PhraseFor(const Phrasebook& phrases, const proto::Display::Cue& cue,
                        const protocol::Cue& seen) const;
  bool TakesPartIn(const protocol::Cue& cue) const;

  ObjectId character_;
  // The same, as a cue has it.
  std::string id_;
  int sight_;
  // For what it takes no part in.
  Pace cues_;
  Pace sentences_;

  // The activation of the last built-in sentence, and the name by which to know a retelling.
  // Whatever a player is told right after its own hurt or death counts as one.
  std::optional<uint64_t> narrated_in_;
  std::string narrated_of_;
};

}  // namespace realmkeep::display
