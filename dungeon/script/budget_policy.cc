#include "dungeon/script/budget_policy.h"

namespace realmkeep::script {

void BudgetPolicy::NoteOverrun(size_t hook, ObjectId object, Time now) {
  overruns_.push_back({hook, object, now + Milliseconds(limits::kScriptProbationMs)});
}

const char* BudgetPolicy::WhyOnProbation(size_t hook, ObjectId object, Time now) {
  std::erase_if(overruns_, [&](const Overrun& overrun) { return overrun.forgotten <= now; });
  size_t others = 0;
  for (const Overrun& overrun : overruns_) {
    if (overrun.hook != hook) continue;
    if (overrun.object == object) return "it overran a moment ago";
    ++others;
  }
  return others >= kObjectsPerHandler ? "it overran for other objects a moment ago" : nullptr;
}

}  // namespace realmkeep::script
