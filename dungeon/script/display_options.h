#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/display/text.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/script/vm/lua.h"
#include "proto/value.pb.h"

namespace realmkeep::script {

// A table that describes something to show, such as a menu or one of its choices. Each mistake is
// raised as a Lua error that begins with `what` and names the key. The value must outlive it.
class DisplayOptions {
 public:
  // A list, if the table may have one, is in `items`.
  enum Shape : uint8_t { kKeysOnly, kWithList };

  DisplayOptions(lua_State* lua, const proto::Value& value, std::string what,
                 std::initializer_list<std::string_view> keys, Shape shape = kKeysOnly)
      : lua_(lua), table_(value.table()), what_(std::move(what)) {
    if (!value.has_table()) Refuse("it must be a table");
    for (const proto::Value& item : table_.items()) Append(item);
    for (int i = 0; i < table_.keys_size(); ++i) {
      table_.keys(i).has_integer() ? Append(table_.values(i)) : CheckKey(table_.keys(i), keys);
    }
    if (shape == kKeysOnly && !items_.empty()) Refuse("each of its values needs a key");
  }

  // Without any that are nil or false, so that `{ rich and { "Buy" }, { "Leave" } }` works.
  const std::vector<const proto::Value*>& items() const { return items_; }
  int key_count() const { return table_.keys_size(); }

  // Null if it is absent.
  const proto::Value* Find(std::string_view key) const {
    for (int i = 0; i < table_.keys_size(); ++i) {
      if (table_.keys(i).text() == key) return &table_.values(i);
    }
    return nullptr;
  }

  // A table within this one.
  DisplayOptions Inner(const proto::Value& value, std::string_view name,
                       std::initializer_list<std::string_view> keys,
                       Shape shape = kKeysOnly) const {
    return {lua_, value, fmt::format("{}: {}", what_, name), keys, shape};
  }

  // A string or a number, fit to show. These three are empty if it is absent.
  std::string Text(std::string_view key) const { return Printable(RawText(Find(key), key)); }
  std::string Lines(std::string_view key) const {
    return display::PrintableLines(RawText(Find(key), key));
  }
  std::string Color(std::string_view key) const {
    proto::Graphic graphic;
    graphic.set_color(Text(key));
    Check(Graphic::Validate(graphic));
    return graphic.color();
  }

  std::string RawText(const proto::Value* value, std::string_view name) const {
    if (value == nullptr) return "";
    if (value->has_integer()) return std::to_string(value->integer());
    if (value->has_real()) return fmt::format("{:.14g}", value->real());
    if (!value->has_text()) Refuse("{} must be a string", name);
    return value->text();
  }

  bool Flag(std::string_view key) const {
    const proto::Value* const value = Find(key);
    if (value != nullptr && !value->has_truth()) Refuse("{} must be true or false", key);
    return value != nullptr && value->truth();
  }

  // Within what any client can count exactly.
  std::optional<int64_t> Integer(std::string_view key, int64_t least = -kMostExact,
                                 int64_t most = kMostExact) const {
    const proto::Value* const value = Find(key);
    if (value == nullptr) return std::nullopt;
    const double number =
        value->has_integer() ? static_cast<double>(value->integer()) : value->real();
    if ((!value->has_integer() && !value->has_real()) || number != std::floor(number)) {
      Refuse("{} must be a whole number", key);
    }
    if (number < static_cast<double>(least) || number > static_cast<double>(most)) {
      Refuse("{} must be from {} to {}", key, least, most);
    }
    return static_cast<int64_t>(number);
  }

  void Check(const absl::Status& status) const {
    if (!status.ok()) Refuse("{}", MessageOf(status));
  }

  template <class... Args>
  [[noreturn]] void Refuse(fmt::format_string<Args...> format, Args&&... args) const {
    Fail(lua_, "{}: {}", what_, fmt::format(format, std::forward<Args>(args)...));
  }

 private:
  static constexpr int64_t kMostExact = (int64_t{1} << 53) - 1;

  void Append(const proto::Value& item) {
    if (!item.has_truth() || item.truth()) items_.push_back(&item);
  }

  void CheckKey(const proto::Value& key, std::span<const std::string_view> keys) const {
    if (std::ranges::find(keys, key.text()) != keys.end()) return;
    const std::string hint = DidYouMean(key.text(), keys);
    Refuse("there is no key \"{}\"{}", Printable(key.text()),
           hint.empty() && !keys.empty() ? fmt::format("; there are {}", fmt::join(keys, ", "))
                                         : hint);
  }

  lua_State* const lua_;
  const proto::Value::Table& table_;
  const std::string what_;
  std::vector<const proto::Value*> items_;
};

}  // namespace realmkeep::script
