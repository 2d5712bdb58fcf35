#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {

// A Lua pattern. Lua's own matcher can backtrack for years without running one instruction, so this
// one takes its place, and charges for each step. Mistakes are raised as Lua errors.
class Pattern {
 public:
  struct Span {
    size_t begin = 0;
    size_t end = 0;
  };

  // If `may_anchor`, a leading "^" ties a match to the start of the search.
  Pattern(lua_State* lua, std::string_view source, bool may_anchor);

  bool anchored() const { return anchored_; }
  int capture_count() const { return static_cast<int>(is_position_.size()); }

  // The first match from `start` on that does not end at `unwanted_end`.
  std::optional<Span> Search(std::string_view subject, size_t start,
                             size_t unwanted_end = std::string_view::npos);

  // Of the last match. With no captures, the first is the whole match.
  void PushCapture(int number) const;
  int PushCaptures() const;

 private:
  using Bytes = std::bitset<256>;

  struct Item {
    enum Kind : uint8_t { kOne, kOpen, kClose, kBalanced, kFrontier, kAgain, kEnd };

    Kind kind = kOne;
    // For kOne: one of "?*+-", or 0.
    char repeat = 0;
    char opener = 0;
    char closer = 0;
    int capture = 0;
    Bytes bytes;
  };

  Item ParseItem(std::vector<int>& open);
  std::optional<Item> ParseSpecialEscape(const std::vector<int>& open);
  Bytes ParseClass();
  Bytes ParseSet();
  char Take(const char* wanted);

  bool Fits(const Item& item, size_t at) const;
  std::optional<size_t> MatchFrom(size_t item, size_t at);
  std::optional<size_t> MatchRepeated(size_t item, size_t at);
  std::optional<size_t> MatchOnce(const Item& item, size_t at);

  lua_State* const lua_;
  Vm& vm_;
  // What is left to parse.
  std::string_view source_;
  bool anchored_ = false;
  std::vector<Item> items_;
  std::vector<bool> is_position_;

  std::string_view subject_;
  Span match_;
  std::array<Span, 32> captures_;
};

}  // namespace realmkeep::script
