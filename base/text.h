#pragma once

#include <absl/status/status.h>

#include <span>
#include <string>
#include <string_view>

namespace realmkeep {

// The length in bytes of the well-formed UTF-8 character that `text` starts with, or 0.
size_t Utf8CharacterSize(std::string_view text);

bool IsUtf8(std::string_view text);

// `text` with U+FFFD in place of each byte that is no part of a well-formed character.
std::string MendUtf8(std::string_view text);

// `text` with control characters and invalid bytes spelled out as \xNN, so that it can neither
// forge a log line nor steer a terminal.
std::string Printable(std::string_view text);

// The same for all ways to write a text that differ only in case or in how letters are composed.
// What is not UTF-8 stays as it is.
std::string FoldCase(std::string_view text);

// The candidate that `word` is most likely a slip for; empty if none is near.
std::string_view Nearest(std::string_view word, std::span<const std::string_view> candidates);
// `; did you mean "x"?` for that, or "".
std::string DidYouMean(std::string_view word, std::span<const std::string_view> candidates);

// ASCII only, so that no name can pass for another, or for anything but a name.
bool IsAccountName(std::string_view name);

// A dungeon's name is a relative path that stays inside the world: `town`, `caves/Level 2.b`.
absl::Status CheckDungeonName(std::string_view name);

}  // namespace realmkeep
