#pragma once

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep {

// Heard near an obstacle that something has run into.
struct Bumped {
  GameObject mover;
  GameObject obstacle;
};

// Keeps other objects out of its cell, but for players whom the world's manners let past.
class Obstacle : public Property<proto::Obstacle> {
 public:
  static void Subscribe(Subscriptions& on) { on.Hear<&OnMoving>(kDestinationCell); }

  static Verdict OnMoving(Self self, const Moving& move) {
    if (!move.Enters(self.place())) return Verdict::kAllow;
    if (move.cause != Cause::kRule && LetsPast(self.object(), move)) return Verdict::kAllow;
    self.dungeon().Announce(move.to.position(), Bumped{move.mover, self.object()});
    return Verdict::kCancel;
  }

  static Verdict OnBlocks(Self self, const Blocks& question) {
    const bool blocks = self.place() == question.cell && self.object() != question.mover;
    return blocks ? Verdict::kCancel : Verdict::kAllow;
  }

 private:
  static bool LetsPast(GameObject obstacle, const Moving& move);
};

}  // namespace realmkeep
