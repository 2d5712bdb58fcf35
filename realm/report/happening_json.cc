#include "realm/report/happening_json.h"

namespace realmkeep {
namespace {

Json ToJson(const Mention& mention) {
  if (!mention.id) return nullptr;
  return Json::Object({{"id", mention.id.ToString()}, {"name", mention.label}});
}

Json OrNull(const std::string& text) { return text.empty() ? Json(nullptr) : text; }

}  // namespace

std::string_view NameOf(Happening::Kind kind) {
  constexpr std::string_view kNames[] = {"made",    "moved",   "transfer", "arrived", "parked",
                                         "removed", "deleted", "trade",    "death"};
  return kNames[kind];
}

Json ToJson(const Happening& happening) {
  constexpr const char* kCauses[] = {"rule", "player", "admin", "portal"};
  const Json at[] = {happening.at.x, happening.at.y, happening.at.z};
  if (happening.kind == Happening::kLeft) {
    return Json::Object({{"object", ToJson(happening.object)},
                         {"at", Json::Array(at)},
                         {"to", happening.destination}});
  }
  return Json::Object({{"object", ToJson(happening.object)},
                       {"at", Json::Array(at)},
                       {"holder", ToJson(happening.holder)},
                       {"actor", ToJson(happening.actor)},
                       {"cause", kCauses[static_cast<size_t>(happening.cause)]},
                       {"property", OrNull(happening.property)}});
}

}  // namespace realmkeep
