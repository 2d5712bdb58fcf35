#include "realm/report/toml_text.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/ids.h"
#include "base/json.h"
#include "base/text.h"

namespace realmkeep::toml_text {
namespace {

using proto::Value;
using OnLoss = absl::FunctionRef<void(std::string_view)>;

// Empty if the text can be written.
std::string_view FaultOf(const std::string& text) {
  if (!IsUtf8(text)) return "text that is not UTF-8";
  const bool dangles = ObjectId::Parse(text).value_or(ObjectId()).minted();
  return dangles ? "an id that the realm minted" : "";
}

std::string TableOf(const Value::Table& table, OnLoss on_loss) {
  std::vector<std::string> items;
  for (const Value& item : table.items()) {
    if (std::optional<std::string> text = Of(item, on_loss)) items.push_back(*std::move(text));
  }
  std::vector<std::string> entries;
  for (int i = 0; i < std::min(table.keys_size(), table.values_size()); ++i) {
    const Value& key = table.keys(i);
    if (!key.has_text()) {
      on_loss("an entry whose key is not text");
    } else if (!items.empty()) {
      on_loss("a named entry in a list");
    } else if (const std::string_view fault = FaultOf(key.text()); !fault.empty()) {
      on_loss(fault);
    } else if (const std::optional<std::string> text = Of(table.values(i), on_loss)) {
      entries.push_back(Key(key.text()) + " = " + *text);
    }
  }
  return items.empty() ? Table(entries) : List(items);
}

}  // namespace

// TOML has all the escapes that Json writes.
std::string String(std::string_view text) { return Json(text).text(); }

std::string Key(std::string_view name) {
  const auto is_bare = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  return !name.empty() && std::ranges::all_of(name, is_bare) ? std::string(name) : String(name);
}

std::string List(std::span<const std::string> items) {
  return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string Table(std::span<const std::string> entries) {
  return entries.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(entries, ", "));
}

std::optional<std::string> Of(const Value& value, OnLoss on_loss) {
  std::string_view lost = "nil";
  switch (value.kind_case()) {
    case Value::kTruth:
      return value.truth() ? "true" : "false";
    case Value::kInteger:
      return std::to_string(value.integer());
    case Value::kReal: {
      const std::string digits = fmt::format("{}", value.real());
      return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
    }
    case Value::kTable:
      return TableOf(value.table(), on_loss);
    case Value::kText:
      lost = FaultOf(value.text());
      if (lost.empty()) return String(value.text());
      break;
    case Value::kObject:
      lost = "an object";
      break;
    case Value::kCell:
    case Value::kInside:
      lost = "a place";
      break;
    case Value::KIND_NOT_SET:
      break;
  }
  on_loss(lost);
  return std::nullopt;
}

}  // namespace realmkeep::toml_text
