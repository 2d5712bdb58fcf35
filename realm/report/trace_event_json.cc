#include "realm/report/trace_event_json.h"

namespace realmkeep {
namespace {

Json MentionToJson(const Mention& mention) {
  if (!mention.id) return nullptr;
  return Json::Object({{"id", mention.id.ToString()}, {"name", mention.label}});
}

Json OrNull(const std::string& text) { return text.empty() ? Json(nullptr) : text; }

}  // namespace

std::string_view NameOf(TraceEvent::Kind kind) {
  constexpr std::string_view kNames[] = {"made",    "moved",   "transfer", "arrived", "parked",
                                         "removed", "deleted", "trade",    "death"};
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
  return Json::Object({{"object", MentionToJson(event.object)},
                       {"at", Json::Array(at)},
                       {"holder", MentionToJson(event.holder)},
                       {"actor", MentionToJson(event.actor)},
                       {"cause", kCauses[static_cast<size_t>(event.cause)]},
                       {"property", OrNull(event.property)}});
}

}  // namespace realmkeep
