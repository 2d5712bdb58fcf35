#include "realm/report/json.h"

#include <fmt/core.h>

namespace realmkeep {

Json Json::Object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json object;
  object.text_ = "{";
  for (const auto& [key, value] : members) {
    if (object.text_.size() > 1) object.text_ += ',';
    WriteJsonString(key, object.text_);
    object.text_.append(":").append(value.text_);
  }
  object.text_ += '}';
  return object;
}

Json Json::Array(std::span<const Json> items) {
  Json array;
  array.text_ = "[";
  for (const Json& item : items) {
    if (array.text_.size() > 1) array.text_ += ',';
    array.text_ += item.text_;
  }
  array.text_ += ']';
  return array;
}

Json::Json(double number) : text_(fmt::format("{:.3f}", number)) {}

}  // namespace realmkeep
