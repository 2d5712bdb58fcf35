#include "tools/realmctl/arguments.h"

#include <charconv>

#include "base/ids.h"
#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::ctl {
namespace {

std::optional<int64_t> ParseInteger(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace

absl::StatusOr<std::string> ParseName(std::string_view text) {
  if (text.empty()) return Invalid("it cannot be empty");
  return std::string(text);
}

absl::StatusOr<std::string> ParseId(std::string_view text) {
  if (const std::optional<ObjectId> id = ObjectId::Parse(text)) return id->ToString();
  return Invalid("\"{}\" is no object id; one looks like 8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90",
                 text);
}

absl::StatusOr<uint64_t> ParseCount(std::string_view text) {
  if (const std::optional<int64_t> count = ParseInteger(text); count >= 1) return *count;
  return Invalid("\"{}\" is no count; write a whole number, at least 1", text);
}

absl::StatusOr<uint64_t> ParseSeconds(std::string_view text) {
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), seconds);
  if (error != std::errc() || end != text.end() ||
      !(seconds >= 0.001 && seconds <= limits::kMaxProbeSeconds))
    return Invalid("\"{}\" is no number of seconds from 0.001 to {}", text,
                   limits::kMaxProbeSeconds);
  return static_cast<uint64_t>(seconds * 1000);
}

absl::StatusOr<int64_t> ParseLevel(std::string_view text) {
  if (const std::optional<int64_t> level = ParseInteger(text)) return *level;
  return Invalid("\"{}\" is no level; write a whole number", text);
}

absl::StatusOr<Coordinates> ParseCoordinates(std::string_view text) {
  std::vector<int64_t> numbers;
  for (std::string_view rest = text; numbers.size() < 3;) {
    const size_t comma = rest.find(',');
    const std::optional<int64_t> number = ParseInteger(rest.substr(0, comma));
    if (!number) break;
    numbers.push_back(*number);
    if (comma == std::string_view::npos) {
      if (numbers.size() == 2) return Coordinates{numbers[0], numbers[1]};
      if (numbers.size() == 3) return Coordinates{numbers[0], numbers[1], numbers[2]};
      break;
    }
    rest.remove_prefix(comma + 1);
  }
  return Invalid("\"{}\" is no cell; write X,Y or X,Y,Z in whole numbers", text);
}

absl::StatusOr<PlaceName> ParsePlace(std::string_view text) {
  if (absl::StatusOr<std::string> id = ParseId(text); id.ok()) return PlaceName{.inside = *id};
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) {
    return Invalid("\"{}\" is no place; write DUNGEON:X,Y,Z as in town:4,2,0, or an object's id",
                   text);
  }
  RK_ASSIGN_OR_RETURN(const Coordinates at, ParseCoordinates(text.substr(colon + 1)));
  return PlaceName{.dungeon = std::string(text.substr(0, colon)), .at = at};
}

absl::Status CheckIsWorld(const std::filesystem::path& world) {
  std::error_code error;
  for (const char* sign : {"realm.toml", "state/realm.db", "state/admin.sock"}) {
    if (exists(world / sign, error)) return absl::OkStatus();
    if (error) return Refused("cannot open {}: {}", (world / sign).string(), error.message());
  }
  return NotFound("{} is no world: {}; name one with -w DIR, or make one with `realmctl init DIR`",
                  world == "." ? "the current folder" : world.string(),
                  is_directory(world, error) ? "it has no realm.toml" : "there is no such folder");
}

}  // namespace realmkeep::ctl
