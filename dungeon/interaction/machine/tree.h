#pragma once

// An interaction as its author wrote it.

#include <vector>

#include "proto/chains.pb.h"

namespace realmkeep::interaction {

using chains::Operation;

// A plain sequence, which needs no operation of its own.
inline constexpr Operation::Code kSequence = Operation::JUMP;

struct Step {
  // Without labels, and with its own rules only.
  Operation operation;
  // A condition's two, a charge's stages, and for any other step its steps or its `else`.
  std::vector<std::vector<Step>> branches;
};

struct Tree {
  // Without a key, operations or a summary.
  chains::Root root;
  std::vector<Step> steps;
};

// Is shown the steps of a tree in the order in which they are written.
class Collector {
 public:
  virtual ~Collector() = default;

  // False passes over its branches.
  virtual bool Enter(const Step& step) = 0;
  virtual void EnterBranch(const Step& /*step*/, int /*branch*/) {}
  virtual void Leave(const Step& /*step*/) {}
};

inline void Walk(const std::vector<Step>& steps, Collector& collector) {
  for (const Step& step : steps) {
    if (!collector.Enter(step)) continue;
    for (int branch = 0; branch < std::ssize(step.branches); ++branch) {
      collector.EnterBranch(step, branch);
      Walk(step.branches[branch], collector);
    }
    collector.Leave(step);
  }
}

}  // namespace realmkeep::interaction
