#include "realm/console/map_view.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <thread>
#include <tuple>
#include <vector>

#include "base/json.h"
#include "base/position.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/console/live_view.h"
#include "realm/console/terminal.h"

namespace realmkeep::console {
namespace {

namespace api = proto::admin;

using Lines = std::vector<std::string>;
using Look = api::MapReply::Look;
using Key = LiveView::Key;

constexpr Milliseconds kFramePause{100};

// How cells become text.
struct Brush {
  // Gives every cell the columns that the widest glyph needs. Off, a cell is its glyph and no more.
  bool aligned = false;
  bool colored = false;
};

// Terminals disagree on the width of joined characters, so an aligned map shows only the first.
std::string AlignedGlyph(const Look& look) {
  if (look.glyph().empty()) return " ";
  const std::string glyph = Printable(look.glyph());
  const std::string first = glyph.substr(0, Utf8CharacterSize(glyph));
  return WidthOf(first) > 0 ? first : "?";
}

size_t ColumnsPerCell(const api::MapReply& map) {
  size_t columns = 1;
  for (const Look& look : map.looks()) columns = std::max(columns, WidthOf(AlignedGlyph(look)));
  return columns;
}

std::string Paint(const Look& look, Brush brush, size_t columns) {
  std::string text = look.glyph().empty() ? " " : Printable(look.glyph());
  if (brush.aligned) {
    text = AlignedGlyph(look);
    text.append(columns - std::min(columns, WidthOf(text)), ' ');
  }
  const std::string_view color = look.color();
  if (!brush.colored || color.empty()) return text;
  uint32_t rgb = 0;
  std::from_chars(color.begin() + 1, color.end(), rgb, 16);
  return fmt::format("\x1b[38;2;{};{};{}m{}\x1b[0m", rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF, text);
}

Lines Rows(const api::MapReply& map, Brush brush) {
  const size_t columns = ColumnsPerCell(map);
  Lines painted;
  for (const Look& look : map.looks()) painted.push_back(Paint(look, brush, columns));
  Lines rows(map.height());
  for (int i = 0; i < map.cells_size(); ++i) rows[i / map.width()] += painted.at(map.cells(i));
  return rows;
}

// As much of it as fits in `space`, in an order that stays put while things move.
Lines Legend(const api::MapReply& map, Brush brush, ScreenSize space) {
  std::vector<Look> looks(map.looks().begin() + 1, map.looks().end());
  std::ranges::sort(looks, {}, [](const Look& look) {
    return std::tie(look.label(), look.glyph(), look.color());
  });
  Lines lines;
  size_t used = space.columns;
  for (const Look& look : looks) {
    const std::string label = " " + Printable(look.label()) + "  ";
    const size_t width = WidthOf(AlignedGlyph(look) + label);
    if (used + width > space.columns) {
      if (lines.size() == space.rows) break;
      lines.emplace_back();
      used = 0;
    }
    lines.back() += Paint(look, brush, 1) + label;
    used += width;
  }
  return lines;
}

std::string Window(const api::MapReply& map) {
  if (map.looks_size() == 1 && !map.cropped()) return "nothing to show here";
  const int32_t east = map.x() + static_cast<int32_t>(map.width()) - 1;
  const int32_t south = map.y() + static_cast<int32_t>(map.height()) - 1;
  std::string window = Bounds{map.x(), map.y(), east, south}.ToString();
  if (!map.cropped()) return window;
  return "cropped to " + window + (map.looks_size() == 1 ? ", which is empty; try --at X,Y" : "");
}

std::string Caption(const api::MapRequest& request, const api::MapReply& map) {
  const bool only_level =
      map.levels().empty() || (map.levels_size() == 1 && map.levels(0) == map.z());
  return fmt::format("{}, z {}{}: {}", Printable(request.dungeon()), map.z(),
                     only_level ? "" : fmt::format(" (levels: {})", fmt::join(map.levels(), " ")),
                     Window(map));
}

Json ToJson(const api::MapRequest& request, const api::MapReply& map) {
  const Lines text = Rows(map, {});
  const std::vector<Json> rows(text.begin(), text.end());
  const std::vector<Json> levels(map.levels().begin(), map.levels().end());
  std::vector<Json> legend;
  for (const Look& look : map.looks()) {
    if (look.glyph().empty()) continue;
    legend.push_back(
        Json::Object({{"glyph", look.glyph()}, {"color", look.color()}, {"label", look.label()}}));
  }
  return Json::Object({{"name", request.dungeon()},
                       {"x", map.x()},
                       {"y", map.y()},
                       {"z", map.z()},
                       {"width", map.width()},
                       {"height", map.height()},
                       {"cropped", map.cropped()},
                       {"levels", Json::Array(levels)},
                       {"rows", Json::Array(rows)},
                       {"legend", Json::Array(legend)}});
}

// The map, its legend and a caption, for the terminal as it is now, less a row for the prompt.
absl::StatusOr<Lines> Screenful(const MapSource& source, api::MapRequest& request, Brush brush,
                                api::MapReply& map) {
  constexpr size_t kLeastLegendRows = 1;
  const ScreenSize screen = MeasureScreen();
  const size_t room = std::max<size_t>(screen.rows, 3 + kLeastLegendRows) - 2;
  request.set_width(screen.columns);
  request.set_height(room - kLeastLegendRows);
  RK_ASSIGN_OR_RETURN(map, source.look(request));
  if (const size_t columns = ColumnsPerCell(map); map.width() * columns > screen.columns) {
    request.set_width(screen.columns / columns);
    RK_ASSIGN_OR_RETURN(map, source.look(request));
  }
  Lines lines = Rows(map, brush);
  for (std::string& line : Legend(map, brush, {screen.columns, room - lines.size()})) {
    lines.push_back(std::move(line));
  }
  lines.push_back(Caption(request, map));
  return lines;
}

void Steer(Key key, const api::MapReply& map, api::MapRequest& request) {
  constexpr int32_t kStepCells = 4;
  const auto pan = [&](int32_t east, int32_t south) {
    request.set_x(map.x() + east * kStepCells);
    request.set_y(map.y() + south * kStepCells);
  };
  const auto& levels = map.levels();
  const auto above = std::ranges::upper_bound(levels, map.z());
  const auto not_below = std::ranges::lower_bound(levels, map.z());
  if (key == Key::kLeft) pan(-1, 0);
  if (key == Key::kRight) pan(1, 0);
  if (key == Key::kUp) pan(0, -1);
  if (key == Key::kDown) pan(0, 1);
  if (key == Key::kHigher && above != levels.end()) request.set_z(*above);
  if (key == Key::kLower && not_below != levels.begin()) request.set_z(not_below[-1]);
}

absl::Status Watch(const MapSource& source, api::MapRequest request, Brush brush) {
  LiveView view;
  api::MapReply map;
  for (Key key = Key::kNone; key != Key::kQuit && source.advance(); key = view.Wait(kFramePause)) {
    Steer(key, map, request);
    RK_ASSIGN_OR_RETURN(Lines lines, Screenful(source, request, brush, map));
    lines.push_back(source.status() + "arrows pan, < and > change level, q quits");
    view.Draw(lines);
  }
  return absl::OkStatus();
}

std::string Joined(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

// Just the rows, or their JSON. To watch is to get them again whenever they change.
absl::Status Pipe(const MapSource& source, const api::MapRequest& request, Brush brush,
                  const MapOptions& options) {
  const auto render = [&](const api::MapReply& map) {
    return options.json ? ToJson(request, map).text() + '\n' : Joined(Rows(map, brush));
  };
  RK_ASSIGN_OR_RETURN(api::MapReply map, source.look(request));
  const bool blank = map.looks_size() == 1;
  if (!options.json && (map.cropped() || blank)) Note(Caption(request, map));
  std::string shown = render(map);
  Print(shown);
  if (!options.watch) return absl::OkStatus();
  for (bool goes_on = true; goes_on;) {
    std::this_thread::sleep_for(kFramePause);
    goes_on = source.advance();
    RK_ASSIGN_OR_RETURN(map, source.look(request));
    if (std::string frame = render(map); frame != shown) {
      shown = std::move(frame);
      Print(options.json ? shown : '\n' + shown);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ShowMap(const MapSource& source, api::MapRequest request, const MapOptions& options) {
  const bool terminal = IsTerminal(STDOUT_FILENO);
  const char* no_color = std::getenv("NO_COLOR");
  const Brush brush{
      .aligned = terminal || options.color,
      .colored = options.color || (terminal && (no_color == nullptr || *no_color == '\0'))};
  if (!terminal || options.json) return Pipe(source, request, brush, options);
  if (options.watch) return Watch(source, request, brush);

  api::MapReply map;
  RK_ASSIGN_OR_RETURN(Lines lines, Screenful(source, request, brush, map));
  if (map.cropped()) lines.back() += "; --at X,Y shows another part";
  Print(Joined(lines));
  return absl::OkStatus();
}

}  // namespace realmkeep::console
