#include "realm/report/trace_event_json.h"

#include <iterator>

namespace realmkeep {
namespace {

Json MentionToJson(const Mention& mention) {
  if (!mention.id) return nullptr;
  return Json::Object({{"id", mention.id.ToString()}, {"name", mention.label}});
}

Json OrNull(const std::string& text) { return text.empty() ? Json(nullptr) : text; }

}  // namespace

std::string_view NameOf(TraceEvent::Kind kind) {
  constexpr std::string_view kNames[] = {
      "made",  "moved", "transfer", "arrived", "parked", "removed", "deleted",   "trade",
      "death", "split", "merged",   "died",    "sent",   "waiting", "delivered", "returned"};
  static_assert(std::size(kNames) == TraceEvent::kReturned + 1);
  return kNames[kind];
}

Json ToJson(const TraceEvent& event) {
  constexpr const char* kCauses[] = {"rule", "player", "admin", "portal"};
  const Json at[] = {event.at.x, event.at.y, event.at.z};
  if (event.kind == TraceEvent::kLeft) {
    return Json::Object({{"object", MentionToJson(event.object)},
                         {"at", Json::Array(at)},
                         {"to", event.destination}});
  }
  Json json = Json::Object({{"object", MentionToJson(event.object)},
                            {"at", Json::Array(at)},
                            {"holder", MentionToJson(event.holder)},
                            {"actor", MentionToJson(event.actor)},
                            {"cause", kCauses[static_cast<size_t>(event.cause)]},
                            {"property", OrNull(event.property)}});
  if (event.other.id) json.Add("other", MentionToJson(event.other));
  if (!event.destination.empty()) json.Add("to", event.destination);
  if (event.count != 0) json.Add("count", event.count);
  if (!event.goods.empty()) json.Add("goods", event.goods);
  return json;
}

}  // namespace realmkeep
