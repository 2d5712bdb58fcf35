#include "dungeon/script/budget_policy.h"

namespace realmkeep::script {

void BudgetPolicy::NoteOverrun(uint64_t function, ObjectId object, Time now) {
  ++overruns_.changes;
  overruns_.entries.push_back({function, object, now + Milliseconds(limits::kScriptProbationMs)});
}

const char* BudgetPolicy::WhyOnProbation(uint64_t function, ObjectId object, Time now) {
  std::erase_if(overruns_.entries,
                [&](const Overruns::Entry& overrun) { return overrun.forgotten <= now; });
  size_t others = 0;
  for (const Overruns::Entry& overrun : overruns_.entries) {
    if (overrun.function != function) continue;
    if (overrun.object == object) return "it overran a moment ago";
    ++others;
  }
  return others >= kObjectsPerHandler ? "it overran for other objects a moment ago" : nullptr;
}

}  // namespace realmkeep::script
