#pragma once

// What the command line says. The parsers judge only form; the daemon judges limits and names.

#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "realm/replay/command.h"

namespace realmkeep::ctl {

struct Coordinates {
  int64_t x = 0;
  int64_t y = 0;
  std::optional<int64_t> z;
};

// A cell of a dungeon, unless `inside` has an object's id.
struct PlaceName {
  std::string dungeon;
  Coordinates at;
  std::string inside;
};

// Each verb reads the members that it declares in main.cc.
struct Arguments {
  std::filesystem::path world;
  bool json = false;

  std::optional<std::string> dungeon;
  std::string from;
  std::string node;
  std::string link;
  std::string prototype;
  std::string id;
  PlaceName place;
  uint64_t count = 1;
  std::vector<std::string> assignments;
  std::string interaction;
  std::string target;
  uint64_t hold_ms = 0;
  std::filesystem::path path;
  bool force = false;
  bool dry_run = false;
  bool adopt = false;
  std::string filter;
  uint64_t seed = 1;
  std::string account;
  std::string role;
  bool from_input = false;
  std::string span;
  std::string reason;
  uint64_t report = 0;
  uint64_t last = 1000;
  bool all = false;

  std::string code;
  bool commit = false;
  std::optional<uint64_t> span_ms;
  bool from_flight = false;
  replay::Options replay;

  std::optional<int64_t> z;
  std::optional<Coordinates> at;
  bool watch = false;
  bool color = false;
};

absl::StatusOr<std::string> ParseName(std::string_view text);
absl::StatusOr<std::string> ParseId(std::string_view text);
absl::StatusOr<uint64_t> ParseCount(std::string_view text);
// In milliseconds, from seconds that may have a fraction.
absl::StatusOr<uint64_t> ParseSeconds(std::string_view text);
absl::StatusOr<int64_t> ParseLevel(std::string_view text);

// X,Y or X,Y,Z.
absl::StatusOr<Coordinates> ParseCoordinates(std::string_view text);

// An id, or DUNGEON:COORDINATES. The name ends at the last colon, so it may hold others.
absl::StatusOr<PlaceName> ParsePlace(std::string_view text);

// Refuses a folder that has neither realm.toml nor saved state.
absl::Status CheckIsWorld(const std::filesystem::path& world);

}  // namespace realmkeep::ctl
