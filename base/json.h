#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace realmkeep {

// A JSON value to be written, held as its text on one line, without the cost of a document model.
// Invalid bytes become U+FFFD and control characters are escaped, so it is fit for a terminal too.
class Json {
 public:
  static Json Object(std::initializer_list<std::pair<std::string_view, Json>> members = {});
  static Json Array(std::span<const Json> items = {});

  // With the fewest digits that read back as the same. Infinity and NaN become strings.
  static Json Exact(double number);
  static Json Exact(float number);

  // For text that is JSON already.
  static Json Verbatim(std::string text) {
    Json value;
    value.text_ = std::move(text);
    return value;
  }

  Json(std::nullptr_t) : text_("null") {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  // It must be finite.
  Json(double number, int decimals = 3);
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}

  // Adds to an object. A key that is no string becomes one: 5 gives "5".
  void Add(const Json& key, const Json& value);
  // Adds to an array.
  void Add(const Json& item);

  const std::string& text() const& { return text_; }
  std::string text() && { return std::move(text_); }

 private:
  Json() = default;

  // Takes off the closing bracket, which must be `bracket`, to make way for one more entry.
  void Reopen(char bracket);

  std::string text_;
};

}  // namespace realmkeep
