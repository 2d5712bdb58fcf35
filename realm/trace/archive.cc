#include "realm/trace/archive.h"

#include <variant>

#include "realm/report/trace_event_json.h"

namespace realmkeep::trace {

void ForEachEntry(const std::vector<Feed::Item>& records, uint64_t dropped,
                  absl::FunctionRef<void(ObjectId, const Entry&)> visit) {
  if (dropped > 0) visit({}, {records.front().unix_ms, "gap", "", "{}"});
  for (const Feed::Item& record : records) {
    const auto& event = std::get<TraceEvent>(record.what);
    const Entry entry{record.unix_ms, std::string(NameOf(event.kind)), record.dungeon,
                      ToJson(event).text()};
    for (const ObjectId id : event.traced) visit(id, entry);
  }
}

}  // namespace realmkeep::trace
