#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "base/json.h"

namespace realmkeep::sidecar {

// JSON that has been read. It keeps the order of keys, which is that of a board's columns.
using Document = nlohmann::ordered_json;

// Null unless the line is one object, and shallow enough to be written again without harm.
inline Document ParseObject(std::string_view line) {
  constexpr int kMostDepth = 64;
  bool is_too_deep = false;
  const auto watch = [&](int depth, Document::parse_event_t /*event*/, Document& /*value*/) {
    is_too_deep |= depth > kMostDepth;
    return !is_too_deep;
  };
  Document object = Document::parse(line, watch, /*allow_exceptions=*/false);
  return object.is_object() && !is_too_deep ? object : Document();
}

// To pass on what was read.
inline Json JsonOf(const Document& document) {
  if (document.is_string()) return document.get_ref<const std::string&>();
  if (document.is_primitive()) return Json::Verbatim(document.dump());
  Json json = document.is_array() ? Json::Array() : Json::Object();
  for (const auto& [key, value] : document.items()) {
    document.is_array() ? json.Add(JsonOf(value)) : json.Add(key, JsonOf(value));
  }
  return json;
}

// Each is empty or zero if the member is absent or of another kind.
inline const Document& MemberOf(const Document& object, const char* key) {
  static const Document kNothing;
  const auto found = object.find(key);
  return found != object.end() ? *found : kNothing;
}

inline std::string TextIn(const Document& object, const char* key) {
  const Document& member = MemberOf(object, key);
  return member.is_string() ? member.get<std::string>() : "";
}

template <class Number = uint64_t>
Number NumberIn(const Document& object, const char* key) {
  const Document& member = MemberOf(object, key);
  const bool fits = std::is_integral_v<Number> ? member.is_number_unsigned() : member.is_number();
  return fits ? member.get<Number>() : 0;
}

}  // namespace realmkeep::sidecar
