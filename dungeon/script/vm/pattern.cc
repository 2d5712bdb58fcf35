#include "dungeon/script/vm/pattern.h"

#include <absl/strings/ascii.h>

#include <algorithm>

namespace realmkeep::script {
namespace {

constexpr size_t kMostPatternBytes = 4096;
// Matching recurses once for each.
constexpr int kMostRepeats = 200;

std::bitset<256> Only(char byte) { return std::bitset<256>().set(static_cast<uint8_t>(byte)); }

// What "%" and this character stand for, whatever the locale.
const std::bitset<256>& Escaped(char letter) {
  static const auto kClasses = [] {
    constexpr std::pair<char, bool (*)(unsigned char)> kTests[] = {
        {'a', absl::ascii_isalpha}, {'c', absl::ascii_iscntrl}, {'d', absl::ascii_isdigit},
        {'g', absl::ascii_isgraph}, {'l', absl::ascii_islower}, {'p', absl::ascii_ispunct},
        {'s', absl::ascii_isspace}, {'u', absl::ascii_isupper}, {'w', absl::ascii_isalnum},
        {'x', absl::ascii_isxdigit}};
    std::array<std::bitset<256>, 256> classes;
    for (int byte = 0; byte < 256; ++byte) classes[byte].set(byte);
    for (const auto& [name, test] : kTests) {
      for (int byte = 0; byte < 256; ++byte) classes[name][byte] = test(byte);
      classes[absl::ascii_toupper(name)] = ~classes[name];
    }
    // The manual no longer lists this class, but Lua 5.4 still has it.
    classes['z'] = Only('\0');
    classes['Z'] = ~classes['z'];
    return classes;
  }();
  return kClasses[static_cast<uint8_t>(letter)];
}

bool Consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

Pattern::Pattern(lua_State* lua, std::string_view source, bool may_anchor)
    : lua_(lua), vm_(Vm::Of(lua)), source_(source) {
  if (source.size() > kMostPatternBytes)
    Fail(lua, "a pattern may have {} bytes", kMostPatternBytes);
  vm_.Charge(std::ssize(source));
  anchored_ = may_anchor && Consume(source_, "^");
  std::vector<int> open;
  int repeats = 0;
  while (!source_.empty()) {
    items_.push_back(ParseItem(open));
    if (items_.back().repeat != 0 && ++repeats > kMostRepeats) Fail(lua, "pattern too complex");
  }
  if (!open.empty()) Fail(lua, "malformed pattern: a \"(\" is never closed");
}

Pattern::Item Pattern::ParseItem(std::vector<int>& open) {
  if (Consume(source_, "(")) {
    if (is_position_.size() == captures_.size()) Fail(lua_, "the pattern has too many captures");
    open.push_back(capture_count());
    is_position_.push_back(source_.starts_with(')'));
    return {.kind = Item::kOpen, .capture = open.back()};
  }
  if (Consume(source_, ")")) {
    if (open.empty()) Fail(lua_, "malformed pattern: a \")\" closes nothing");
    const int capture = open.back();
    open.pop_back();
    return {.kind = Item::kClose, .capture = capture};
  }
  if (source_ == "$" && Consume(source_, "$")) return {.kind = Item::kEnd};
  if (const std::optional<Item> special = ParseSpecialEscape(open)) return *special;

  Item item{.bytes = ParseClass()};
  if (source_.substr(0, 1).find_first_of("?*+-") == 0) item.repeat = Take("");
  return item;
}

std::optional<Pattern::Item> Pattern::ParseSpecialEscape(const std::vector<int>& open) {
  if (Consume(source_, "%b")) {
    constexpr const char* kWanted = "two characters after %b";
    return Item{.kind = Item::kBalanced, .opener = Take(kWanted), .closer = Take(kWanted)};
  }
  if (Consume(source_, "%f")) {
    if (!Consume(source_, "[")) Fail(lua_, "malformed pattern: it lacks \"[\" after %f");
    return Item{.kind = Item::kFrontier, .bytes = ParseSet()};
  }
  if (source_.size() < 2 || source_[0] != '%' || !absl::ascii_isdigit(source_[1])) {
    return std::nullopt;
  }
  const int capture = source_[1] - '1';
  if (capture < 0 || capture >= capture_count() || std::ranges::count(open, capture) > 0) {
    Fail(lua_, "malformed pattern: there is no finished capture %{}", capture + 1);
  }
  source_.remove_prefix(2);
  return Item{.kind = Item::kAgain, .capture = capture};
}

Pattern::Bytes Pattern::ParseClass() {
  const char first = Take("");
  if (first == '.') return Bytes().set();
  if (first == '%') return Escaped(Take("a character after %"));
  return first == '[' ? ParseSet() : Only(first);
}

// A "]" that comes first stands for itself.
Pattern::Bytes Pattern::ParseSet() {
  constexpr const char* kWanted = "\"]\"";
  const bool inverted = Consume(source_, "^");
  Bytes bytes;
  do {
    const char first = Take(kWanted);
    if (first == '%') {
      bytes |= Escaped(Take(kWanted));
    } else if (!source_.starts_with("-]") && Consume(source_, "-")) {
      const int last = static_cast<uint8_t>(Take(kWanted));
      for (int byte = static_cast<uint8_t>(first); byte <= last; ++byte) bytes.set(byte);
    } else {
      bytes |= Only(first);
    }
  } while (!Consume(source_, "]"));
  return inverted ? ~bytes : bytes;
}

char Pattern::Take(const char* wanted) {
  if (source_.empty()) Fail(lua_, "malformed pattern: it lacks {}", wanted);
  return std::exchange(source_, source_.substr(1)).front();
}

std::optional<Pattern::Span> Pattern::Search(std::string_view subject, size_t start,
                                             size_t unwanted_end) {
  subject_ = subject;
  for (size_t begin = start; begin <= subject.size(); ++begin) {
    const std::optional<size_t> end = MatchFrom(0, begin);
    if (end && *end != unwanted_end) return match_ = {begin, *end};
    if (anchored_) break;
  }
  return std::nullopt;
}

bool Pattern::Fits(const Item& item, size_t at) const {
  vm_.Charge(1);
  return at < subject_.size() && item.bytes[static_cast<uint8_t>(subject_[at])];
}

std::optional<size_t> Pattern::MatchFrom(size_t item, size_t at) {
  std::optional<size_t> reached = at;
  for (; reached && item < items_.size(); ++item) {
    vm_.Charge(1);
    if (items_[item].repeat != 0) return MatchRepeated(item, *reached);
    reached = MatchOnce(items_[item], *reached);
  }
  return reached;
}

std::optional<size_t> Pattern::MatchRepeated(size_t item, size_t at) {
  const Item& repeated = items_[item];
  if (repeated.repeat == '-') {
    for (;; ++at) {
      if (const auto end = MatchFrom(item + 1, at)) return end;
      if (!Fits(repeated, at)) return std::nullopt;
    }
  }
  const int64_t least = repeated.repeat == '+' ? 1 : 0;
  const int64_t most = repeated.repeat == '?' ? 1 : INT64_MAX;
  int64_t count = 0;
  while (count < most && Fits(repeated, at + count)) ++count;
  for (; count >= least; --count) {
    if (const auto end = MatchFrom(item + 1, at + count)) return end;
  }
  return std::nullopt;
}

std::optional<size_t> Pattern::MatchOnce(const Item& item, size_t at) {
  const auto advance = [&](bool matches, size_t bytes) {
    return matches ? std::optional(at + bytes) : std::nullopt;
  };
  const auto byte_at = [&](size_t index) -> uint8_t {
    return index < subject_.size() ? subject_[index] : 0;
  };
  switch (item.kind) {
    case Item::kOne:
      return advance(Fits(item, at), 1);
    case Item::kOpen:
      return captures_[item.capture].begin = at;
    case Item::kClose:
      return captures_[item.capture].end = at;
    case Item::kEnd:
      return advance(at == subject_.size(), 0);
    case Item::kFrontier:
      return advance(!item.bytes[byte_at(at - 1)] && item.bytes[byte_at(at)], 0);
    case Item::kAgain: {
      const auto [begin, end] = captures_[item.capture];
      vm_.ChargeForBytes(end - begin);
      const bool again = subject_.substr(at).starts_with(subject_.substr(begin, end - begin));
      return advance(again && !is_position_[item.capture], end - begin);
    }
    case Item::kBalanced:
      if (!subject_.substr(at).starts_with(item.opener)) return std::nullopt;
      for (size_t depth = 1; ++at < subject_.size(); vm_.Charge(1)) {
        if (subject_[at] != item.closer) {
          depth += subject_[at] == item.opener ? 1 : 0;
        } else if (--depth == 0) {
          return at + 1;
        }
      }
  }
  return std::nullopt;
}

void Pattern::PushCapture(int number) const {
  if (number > 0 && number >= capture_count()) Fail(lua_, "there is no capture %{}", number + 1);
  const auto [begin, end] = capture_count() == 0 ? match_ : captures_[number];
  if (capture_count() > 0 && is_position_[number]) {
    lua_pushinteger(lua_, static_cast<lua_Integer>(begin) + 1);
  } else {
    PushText(lua_, subject_.substr(begin, end - begin));
  }
}

int Pattern::PushCaptures() const {
  const int count = std::max(capture_count(), 1);
  luaL_checkstack(lua_, count, nullptr);
  for (int number = 0; number < count; ++number) PushCapture(number);
  return count;
}

}  // namespace realmkeep::script
