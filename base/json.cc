#include "base/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/check.h"
#include "base/text.h"

namespace realmkeep {
namespace {

constexpr auto kIsPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };

// The characters that JSON can write as a backslash and one other, and those others.
constexpr std::string_view kEscaped = "\"\\\b\f\n\r\t";
constexpr std::string_view kEscapes = "\"\\bfnrt";

Json NumberOrString(std::floating_point auto number) {
  std::string digits = fmt::format("{}", number);
  return std::isfinite(number) ? Json::Verbatim(std::move(digits)) : Json(digits);
}

}  // namespace

Json Json::Object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json object = Verbatim("{}");
  for (const auto& [key, value] : members) object.Add(key, value);
  return object;
}

Json Json::Array(std::span<const Json> items) {
  Json array = Verbatim("[]");
  for (const Json& item : items) array.Add(item);
  return array;
}

Json Json::Exact(double number) { return NumberOrString(number); }
Json Json::Exact(float number) { return NumberOrString(number); }

Json::Json(double number, int decimals) : text_(fmt::format("{:.{}f}", number, decimals)) {}

void Json::Add(const Json& key, const Json& value) {
  if (!key.text_.starts_with('"')) return Add(Json(key.text_), value);
  Reopen('}');
  text_.append(key.text_).append(1, ':').append(value.text_).push_back('}');
}

void Json::Add(const Json& item) {
  Reopen(']');
  text_.append(item.text_).push_back(']');
}

void Json::Reopen(char bracket) {
  RK_CHECK(text_.ends_with(bracket));
  text_.pop_back();
  if (text_.size() > 1) text_ += ',';
}

Json::Json(std::string_view text) {
  text_ += '"';
  while (!text.empty()) {
    const size_t plain = std::ranges::find_if_not(text, kIsPlain) - text.begin();
    if (plain > 0) {
      text_ += text.substr(0, plain);
      text.remove_prefix(plain);
      continue;
    }
    const size_t size = Utf8CharacterSize(text);
    const auto lead = static_cast<unsigned char>(text[0]);
    if (size == 0) {
      text_ += "\\ufffd";
    } else if (const size_t escape = kEscaped.find(text[0]); escape != std::string_view::npos) {
      text_ += {'\\', kEscapes[escape]};
    } else if (const auto last = static_cast<unsigned char>(text[size - 1]);
               lead < 0x20 || lead == 0x7F || (lead == 0xC2 && last < 0xA0)) {
      text_ += fmt::format("\\u{:04x}", last);
    } else {
      text_ += text.substr(0, size);
    }
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  text_ += '"';
}

}  // namespace realmkeep
