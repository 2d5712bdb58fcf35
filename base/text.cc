#include "base/text.h"

#include <absl/strings/ascii.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <tuple>
#include <vector>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep {
namespace {

// Edits that turn one word into the other, ignoring case. A swap of neighbours is one edit.
size_t EditDistance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i]) == absl::ascii_tolower(b[j]);
  };
  std::vector<size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 0; i < a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({row[j] + 1, previous[j + 1] + 1, previous[j] + (same(i, j) ? 0 : 1)});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
        row[j + 1] = std::min(row[j + 1], older[j - 1] + 1);
      }
    }
  }
  return row.back();
}

bool IsControl(std::string_view character) {
  const auto lead = static_cast<unsigned char>(character[0]);
  // The separators of lines and paragraphs, and the marks that turn the direction of what follows.
  const std::string_view three = character.substr(0, 3);
  const bool steers = (three >= "\xE2\x80\xA8" && three <= "\xE2\x80\xAE") ||
                      (three >= "\xE2\x81\xA6" && three <= "\xE2\x81\xA9");
  return steers || lead < 0x20 || lead == 0x7F ||
         (lead == 0xC2 && static_cast<unsigned char>(character[1]) < 0xA0);
}

}  // namespace

size_t Utf8CharacterSize(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xC0 || lead > 0xF4) return 0;
  const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < size) return 0;
  char32_t code = lead & (0x7F >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr char32_t kLowestOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLowestOfSize[size] && code <= 0x10FFFF && !surrogate ? size : 0;
}

bool IsUtf8(std::string_view text) {
  while (const size_t size = Utf8CharacterSize(text)) text.remove_prefix(size);
  return text.empty();
}

std::string MendUtf8(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const size_t size = Utf8CharacterSize(text);
    mended += size == 0 ? "\uFFFD" : text.substr(0, size);
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return mended;
}

std::string Printable(std::string_view text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
  std::string printable(text.begin(), std::ranges::find_if_not(text, is_plain));
  text.remove_prefix(printable.size());
  while (!text.empty()) {
    size_t size = Utf8CharacterSize(text);
    if (size == 0 || IsControl(text)) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
      size = 1;
    } else {
      printable += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return printable;
}

std::string FoldCase(std::string_view text) {
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                     UTF8PROC_IGNORE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? std::string(text) : std::string(folded, folded + size);
}

std::string_view Nearest(std::string_view word, std::span<const std::string_view> candidates) {
  constexpr size_t kMostEdits = 4;
  const size_t allowed = std::min(kMostEdits, (word.size() + 2) / 3);
  // Ties go to the first in the alphabet, since candidates may come from a hash table.
  std::tuple<size_t, std::string_view> best{allowed + 1, ""};
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({word.size(), candidate.size()});
    if (longer - shorter > allowed || longer > limits::kMaxDungeonNameBytes) continue;
    best = std::min(best, {EditDistance(word, candidate), candidate});
  }
  const auto [distance, nearest] = best;
  return distance <= allowed ? nearest : "";
}

std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string_view nearest = Nearest(word, candidates);
  return nearest.empty() ? "" : fmt::format("; did you mean \"{}\"?", nearest);
}

bool IsAccountName(std::string_view name) {
  return !name.empty() && name.size() <= limits::kMaxAccountNameBytes &&
         absl::ascii_isalpha(name.front()) && std::ranges::all_of(name, [](char letter) {
           return absl::ascii_isalnum(letter) || letter == '_' || letter == '-';
         });
}

absl::Status CheckDungeonName(std::string_view name) {
  if (name.size() > limits::kMaxDungeonNameBytes) {
    return Invalid("a dungeon name of {} bytes is past the limit of {}", name.size(),
                   limits::kMaxDungeonNameBytes);
  }
  if (const std::string printable = Printable(name); printable != name) {
    return Invalid("the dungeon name \"{}\" must be UTF-8 without control characters", printable);
  }
  const std::string path = fmt::format("/{}/", name);
  for (const std::string_view step : {"//", "/./", "/../"}) {
    if (path.find(step) != std::string::npos) {
      return Invalid(
          R"("{}" is no dungeon name: no part between slashes may be empty, "." or "..")", name);
    }
  }
  return absl::OkStatus();
}

}  // namespace realmkeep
