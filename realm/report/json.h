#pragma once

// Writing JSON, without the cost of a document model.

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/json_text.h"

namespace realmkeep {

// One value, held as its text on one line.
class Json {
 public:
  static Json Object(std::initializer_list<std::pair<std::string_view, Json>> members);
  static Json Array(std::span<const Json> items);

  // For text that is JSON already.
  static Json Verbatim(std::string text) {
    Json value;
    value.text_ = std::move(text);
    return value;
  }

  Json(std::nullptr_t) : text_("null") {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  // To three decimals. It must be finite.
  Json(double number);
  Json(const std::string& text) { WriteJsonString(text, text_); }
  Json(const char* text) { WriteJsonString(text, text_); }

  const std::string& text() const { return text_; }

 private:
  Json() = default;

  std::string text_;
};

}  // namespace realmkeep
