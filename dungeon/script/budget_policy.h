#pragma once

#include "base/ids.h"
#include "dungeon/objects/object_table.h"
#include "dungeon/objects/overruns.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {

// Decides the budget of each call in one activation. A whole budget for every call would let
// thousands of slow handlers hold it up for minutes, so in three cases a call gets the least
// instead:
//
// - the activation has spent several whole budgets on costly calls;
// - that handler of that object has overrun a whole budget a moment ago;
// - that handler has done so for several objects.
//
// Overrunning the least changes nothing, so a sound handler is soon back to a whole budget.
class BudgetPolicy {
 public:
  static constexpr Budget kLeast{limits::kMinScriptSteps, Milliseconds(5)};

  explicit BudgetPolicy(Overruns& overruns) : overruns_(overruns) {}

  // Why this call gets the least; null if it gets a whole budget.
  const char* WhyShort(uint64_t function, const ObjectTable& table, Slot slot, Time now) {
    if (spent_ > kBudgetsPerActivation * limits::kMaxScriptSteps) {
      return "other handlers have used up the time of this event or timer";
    }
    return overruns_.entries.empty() ? nullptr : WhyOnProbation(function, table.id(slot), now);
  }

  // For an outermost call.
  void NoteSpent(int64_t steps) {
    if (steps > kLeast.steps) spent_ += steps;
  }

  // For a call that had a whole budget.
  void NoteOverrun(uint64_t function, ObjectId object, Time now);

 private:
  static constexpr int kBudgetsPerActivation = 5;
  static constexpr size_t kObjectsPerHandler = 8;

  const char* WhyOnProbation(uint64_t function, ObjectId object, Time now);

  Overruns& overruns_;
  int64_t spent_ = 0;
};

}  // namespace realmkeep::script
