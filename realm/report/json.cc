#include "realm/report/json.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace realmkeep {

void WriteJsonString(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const size_t size = Utf8CharacterSize(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    if (size == 0) {
      out += "\\ufffd";
    } else if (lead == '"' || lead == '\\') {
      out += {'\\', text[0]};
    } else if (const auto last = static_cast<unsigned char>(text[size - 1]);
               lead < 0x20 || lead == 0x7F || (lead == 0xC2 && last < 0xA0)) {
      out += fmt::format("\\u{:04x}", last);
    } else {
      out += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  out += '"';
}

Json Json::Object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json object;
  object.text_ = "{";
  for (const auto& [key, value] : members) {
    if (object.text_.size() > 1) object.text_ += ',';
    WriteJsonString(key, object.text_);
    object.text_ += ':' + value.text_;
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
