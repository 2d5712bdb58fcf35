#include "dungeon/display/panel.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/display/text.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cooldowns.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/schema/declared_command.h"
#include "dungeon/schema/value.h"

namespace realmkeep::display {
namespace {

using protocol::Panel;

uint64_t WholeMs(Duration duration) { return std::chrono::ceil<Milliseconds>(duration).count(); }

// Nothing if the character lacks the property.
std::optional<proto::Value> Read(GameObject character, const Layout::Field& field) {
  const PropertyRef property = character.Get(field.property);
  if (!property) return std::nullopt;
  const FieldDescriptor* const found = FindLiveField(*property.state().GetDescriptor(), field.name);
  return found != nullptr ? ReadField(property.state(), *found) : proto::Value();
}

// Zero for what is no number.
double NumberOf(const proto::Value& value) {
  if (value.has_integer()) return static_cast<double>(value.integer());
  return std::isfinite(value.real()) ? value.real() : 0;
}

// Empty for what is neither text nor a number.
std::string WordsOf(const proto::Value& value) {
  if (value.has_integer()) return std::to_string(value.integer());
  return value.has_real() ? fmt::format("{:.10g}", value.real()) : PrintableLines(value.text());
}

Panel::Entry EntryOf(const proto::Value& value, std::string usual_title) {
  Panel::Entry entry;
  entry.set_title(std::move(usual_title));
  if (!value.has_table()) {
    (entry.title().empty() ? *entry.mutable_title() : *entry.mutable_text()) = WordsOf(value);
    return entry;
  }
  for (int i = 0; i < std::min(value.table().keys_size(), value.table().values_size()); ++i) {
    const std::string& key = value.table().keys(i).text();
    const proto::Value& part = value.table().values(i);
    if (key == "title") entry.set_title(WordsOf(part));
    if (key == "text") entry.set_text(WordsOf(part));
    if (key == "done") entry.set_done(part.truth());
  }
  return entry;
}

class Painter {
 public:
  Painter(GameObject character, Duration ago) : character_(character), ago_(ago) {}

  void AddRow(const Layout::Row& declared) {
    Panel::Row row;
    row.set_label(declared.label);
    if (Fill(declared, row) && TakeRoom(row.ByteSizeLong())) *panel_.add_rows() = std::move(row);
  }

  void AddAbility(const DeclaredCommand& command) {
    Panel::Ability& ability = *panel_.add_hotbar();
    ability.set_verb(Printable(command.verb));
    ability.set_label(Printable(command.label.empty() ? command.verb : command.label));
    ability.set_key(Printable(command.key));
    ability.set_cooldown_ms(WholeMs(command.cooldown));
    const Duration left = kit::CooldownLeft(character_, command.verb);
    if (left > Duration::zero()) ability.set_left_ms(WholeMs(left + ago_));
    if (command.icon.empty()) return;
    proto::Graphic graphic;
    graphic.set_glyph(command.icon);
    Graphic::Validate(graphic).ok() ? ability.mutable_picture()->set_glyph(command.icon)
                                    : ability.mutable_picture()->set_image(Printable(command.icon));
  }

  Panel Finish() { return std::move(panel_); }

 private:
  // False if the row is to be left out.
  bool Fill(const Layout::Row& declared, Panel::Row& row) const {
    switch (declared.kind) {
      case Layout::Row::kBar:
        return FillBar(declared, row);
      case Layout::Row::kValue:
        return FillValue(declared, row);
      case Layout::Row::kLog:
        return FillLog(declared, row);
      case Layout::Row::kAttribute:
        row.set_text(std::to_string(kit::AttributeOf(character_, declared.name)));
        return static_cast<bool>(character_.Get<kit::Attributes>());
      case Layout::Row::kCount:
        row.set_text(std::to_string(kit::Count(character_, declared.name)));
        return true;
      case Layout::Row::kEffects:
        FillEffects(row);
        return true;
    }
    return false;
  }

  bool FillBar(const Layout::Row& declared, Panel::Row& row) const {
    const auto* const max_field = std::get_if<Layout::Field>(&declared.max);
    const auto value = Read(character_, declared.field);
    const auto max = max_field != nullptr ? Read(character_, *max_field) : proto::Value();
    if (!value || !max) return false;
    Panel::Bar& bar = *row.mutable_bar();
    bar.set_value(NumberOf(*value));
    bar.set_max(max_field != nullptr ? NumberOf(*max) : std::get<double>(declared.max));
    bar.set_color(declared.color);
    return true;
  }

  bool FillValue(const Layout::Row& declared, Panel::Row& row) const {
    const auto value = Read(character_, declared.field);
    if (!value) return false;
    row.set_text(!value->has_truth() ? WordsOf(*value)
                 : value->truth()    ? kit::PhrasesOf(character_).Text("panel.yes")
                                     : kit::PhrasesOf(character_).Text("panel.no"));
    return !row.text().empty();
  }

  bool FillLog(const Layout::Row& declared, Panel::Row& row) const {
    const auto value = Read(character_, declared.field);
    if (!value) return false;
    Panel::Log& log = *row.mutable_log();
    // Half, so that a long log leaves room for the rows after it.
    size_t room = room_ / 2;
    const auto add = [&](Panel::Entry entry) {
      const size_t bytes = entry.ByteSizeLong();
      if (bytes == 0 || bytes > room || log.entries_size() == limits::kMaxPanelRows) return;
      room -= bytes;
      *log.add_entries() = std::move(entry);
    };
    const proto::Value::Table& table = value->table();
    for (const proto::Value& item : table.items()) add(EntryOf(item, ""));
    for (int i = 0; i < std::min(table.keys_size(), table.values_size()); ++i) {
      add(EntryOf(table.values(i), Printable(table.keys(i).text())));
    }
    return true;
  }

  // An object gains Effects with its first, so one that lacks it has an empty row.
  void FillEffects(Panel::Row& row) const {
    if (row.label().empty()) row.set_label(kit::PhrasesOf(character_).Text("panel.effects"));
    Panel::Effects& shown = *row.mutable_effects();
    const auto effects = character_.Get<kit::Effects>();
    if (!effects) return;
    for (const std::string& name : kit::SortedKeys(effects->active())) {
      Panel::Effect& effect = *shown.add_effects();
      effect.set_name(Printable(name));
      if (effects->active().at(name).duration_ms() == 0) continue;
      effect.set_left_ms(std::max<uint64_t>(WholeMs(effects.TimeLeft(name) + ago_), 1));
    }
  }

  bool TakeRoom(size_t bytes) {
    if (bytes > room_) return false;
    room_ -= bytes;
    return true;
  }

  const GameObject character_;
  const Duration ago_;
  Panel panel_;
  size_t room_ = limits::kMaxMenuBytes;
};

}  // namespace

bool HasPanel(const Catalog& catalog) {
  return !LayoutOf(catalog).rows.empty() ||
         std::ranges::any_of(catalog.logic().commands,
                             [](const auto& command) { return !command->key.empty(); });
}

const Layout& LayoutOf(const Catalog& catalog) {
  static const auto* const none = new Layout;
  return catalog.logic().panel != nullptr ? *catalog.logic().panel : *none;
}

Panel PaintPanel(GameObject character, const Layout& layout, uint8_t role, Duration ago) {
  if (!character) return {};
  Painter painter(character, ago);
  for (const Layout::Row& row : layout.rows) painter.AddRow(row);
  for (const auto& command : DungeonCore::Of(character.dungeon()).catalog->logic().commands) {
    const bool may_give =
        command->role <= role && (command->needs.empty() || character.Get(command->needs));
    if (may_give && !command->key.empty()) painter.AddAbility(*command);
  }
  return painter.Finish();
}

}  // namespace realmkeep::display
