// The character panel in words.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/display/panel.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/common.h"

namespace realmkeep::display {
namespace {

using protocol::Panel;
using Lines = std::vector<std::string>;

constexpr int kBarCharacters = 20;

std::string Digits(double number) { return fmt::format("{:.10g}", number); }
uint64_t SecondsIn(uint64_t ms) { return (ms + 999) / 1000; }

// It looks empty only if it is.
std::string DrawBar(const Panel::Bar& bar) {
  const double share = bar.max() > 0 ? std::clamp(bar.value() / bar.max(), 0.0, 1.0) : 0;
  const int filled = std::max(static_cast<int>(share * kBarCharacters), share > 0 ? 1 : 0);
  return std::string(filled, '#') + std::string(kBarCharacters - filled, '-');
}

Layout UsualLayout(GameObject character) {
  Layout layout;
  layout.rows.push_back({.kind = Layout::Row::kBar,
                         .label = kit::PhrasesOf(character).Text("panel.health"),
                         .field = {"Health", "points"},
                         .max = Layout::Field{"Health", "max"}});
  if (const auto attributes = character.Get<kit::Attributes>()) {
    for (const std::string& name : kit::SortedKeys(attributes->computed())) {
      layout.rows.push_back(
          {.kind = Layout::Row::kAttribute, .label = Printable(name), .name = name});
    }
  }
  layout.rows.push_back({.kind = Layout::Row::kEffects});
  return layout;
}

void Describe(const Panel::Effect& effect, const Phrasebook& phrases, Lines& lines) {
  const Phrasebook::Value name("name", effect.name()), left("seconds", SecondsIn(effect.left_ms()));
  lines.push_back(effect.left_ms() == 0 ? phrases.Text("panel.effect", {name})
                                        : phrases.Text("panel.timed_effect", {name, left}));
}

void Describe(const Panel::Entry& entry, const Phrasebook& phrases, Lines& lines) {
  const Phrasebook::Value title("title", entry.title());
  lines.push_back(entry.done() ? phrases.Text("panel.done_entry", {title})
                               : phrases.Text("panel.entry", {title}));
  if (entry.text().empty()) return;
  lines.push_back(phrases.Text("panel.entry_text", {{"text", entry.text()}}));
}

void Describe(const Panel::Row& row, const Phrasebook& phrases, Lines& lines) {
  const Phrasebook::Value label("label", row.label());
  if (row.has_bar()) {
    const Panel::Bar& bar = row.bar();
    lines.push_back(phrases.Text("panel.bar", {label,
                                               {"bar", DrawBar(bar)},
                                               {"value", Digits(bar.value())},
                                               {"max", Digits(bar.max())}}));
  } else if (row.kind_case() == Panel::Row::kText) {
    lines.push_back(phrases.Text("panel.value", {label, {"value", row.text()}}));
  } else if (row.effects().effects().empty() && row.log().entries().empty()) {
    lines.push_back(phrases.Text("panel.empty", {label}));
  } else {
    lines.push_back(phrases.Text("panel.heading", {label}));
    for (const Panel::Effect& effect : row.effects().effects()) Describe(effect, phrases, lines);
    for (const Panel::Entry& entry : row.log().entries()) Describe(entry, phrases, lines);
  }
}

void Describe(const Panel::Ability& ability, const Phrasebook& phrases, Lines& lines) {
  const Phrasebook::Value label("label", ability.label()), verb("verb", ability.verb()),
      left("seconds", SecondsIn(ability.left_ms()));
  lines.push_back(ability.left_ms() == 0
                      ? phrases.Text("panel.ready_ability", {label, verb})
                      : phrases.Text("panel.cooling_ability", {label, verb, left}));
}

const Layout& DeclaredLayout(GameObject character) {
  return LayoutOf(*DungeonCore::Of(character.dungeon()).catalog);
}

}  // namespace

void TellPanel(GameObject character, uint8_t role) {
  if (!character) return;
  const Phrasebook& phrases = kit::PhrasesOf(character);
  const Layout& declared = DeclaredLayout(character);
  const Panel panel = declared.rows.empty() ? PaintPanel(character, UsualLayout(character), role)
                                            : PaintPanel(character, declared, role);
  Lines lines;
  for (const Panel::Row& row : panel.rows()) Describe(row, phrases, lines);
  if (!panel.hotbar().empty()) lines.push_back(phrases.Text("panel.abilities"));
  for (const Panel::Ability& ability : panel.hotbar()) Describe(ability, phrases, lines);
  if (lines.empty()) lines.push_back(phrases.Text("panel.nothing"));
  character.Tell(fmt::format("{}", fmt::join(lines, "\n")));
}

std::string SummarizeBars(GameObject character) {
  if (!character) return "";
  Layout bars;
  std::ranges::copy_if(DeclaredLayout(character).rows, std::back_inserter(bars.rows),
                       [](const Layout::Row& row) { return row.kind == Layout::Row::kBar; });
  if (bars.rows.empty()) return "";
  const Panel panel = PaintPanel(character, bars, /*role=*/0);
  Lines parts;
  for (const Panel::Row& row : panel.rows()) {
    parts.push_back(
        kit::PhrasesOf(character).Text("panel.short_bar", {{"label", row.label()},
                                                           {"value", Digits(row.bar().value())},
                                                           {"max", Digits(row.bar().max())}}));
  }
  return parts.empty() ? "" : Printable(fmt::format("{}", fmt::join(parts, "  "))) + '\n';
}

}  // namespace realmkeep::display
