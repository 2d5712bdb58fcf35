// Menus and cues, for scripts.

#include "dungeon/kit/cues.h"
#include "dungeon/objects/character.h"
#include "dungeon/script/api.h"
#include "dungeon/script/display_options.h"

namespace realmkeep::script {
namespace {

using Action = proto::Display::Action;
using protocol::Cue;

constexpr int64_t kMostPixels = 1 << 16;

protocol::Picture PictureOf(const Prototype& prototype) {
  const auto* sprite = &proto::Sprite::default_instance();
  const auto* graphic = &proto::Graphic::default_instance();
  for (const PropertyState& property : prototype.properties) {
    const Message* const kind = property.type->defaults;
    if (kind == sprite) sprite = static_cast<const proto::Sprite*>(property.state);
    if (kind == graphic) graphic = static_cast<const proto::Graphic*>(property.state);
  }
  return kit::PictureOf(*sprite, *graphic);
}

protocol::Picture PictureIn(const DisplayOptions& options) {
  proto::Sprite sprite;
  sprite.set_image(options.Text("image"));
  sprite.set_x(options.Integer("x", 0, kMostPixels).value_or(0));
  sprite.set_y(options.Integer("y", 0, kMostPixels).value_or(0));
  sprite.set_width(options.Integer("width", 0, kMostPixels).value_or(0));
  sprite.set_height(options.Integer("height", 0, kMostPixels).value_or(0));
  proto::Graphic graphic;
  graphic.set_glyph(options.Text("glyph"));
  graphic.set_color(options.Text("color"));
  options.Check(Graphic::Validate(graphic));
  return kit::PictureOf(sprite, graphic);
}

// Gives `shown` the picture that the key "picture" describes, if there is one.
void ReadPicture(DungeonCore& core, const DisplayOptions& options, auto& shown) {
  const proto::Value* const value = options.Find("picture");
  if (value == nullptr) return;
  protocol::Picture picture;
  if (value->has_object()) {
    picture = kit::PictureOf(core.Find(IdOf(value->object())));
  } else if (value->has_text()) {
    const auto prototype = core.catalog->Find(value->text());
    options.Check(Within("picture", prototype.status()));
    picture = PictureOf(**prototype);
  } else if (value->has_table()) {
    picture = PictureIn(
        options.Inner(*value, "picture", {"image", "x", "y", "width", "height", "glyph", "color"}));
  } else {
    options.Refuse("picture must be an object, the name of a prototype, or a table");
  }
  if (picture.ByteSizeLong() > 0) *shown.mutable_picture() = std::move(picture);
}

protocol::Menu::Amount AmountIn(const DisplayOptions& options) {
  const std::optional<int64_t> most = options.Integer("most");
  if (!most) options.Refuse("it needs most");
  protocol::Menu::Amount amount;
  amount.set_least(options.Integer("least").value_or(1));
  amount.set_most(*most);
  if (amount.least() > *most) options.Refuse("most, {}, is below least, {}", *most, amount.least());
  amount.set_usual(std::clamp<int64_t>(options.Integer("usual").value_or(amount.least()),
                                       amount.least(), *most));
  return amount;
}

Action ActionIn(const DisplayOptions& options) {
  Action action;
  action.set_command(options.Text("command"));
  action.set_keep(options.Flag("keep"));
  int questions = 0;
  if (const proto::Value* const amount = options.Find("amount")) {
    *action.mutable_amount() =
        AmountIn(options.Inner(*amount, "amount", {"least", "most", "usual"}));
    ++questions;
  }
  if (const proto::Value* const line = options.Find("line")) {
    action.set_line(line->truth() ? "" : options.Lines("line"));
    ++questions;
  }
  if (options.Find("confirm") != nullptr) {
    action.set_confirm(options.Lines("confirm"));
    ++questions;
  }
  if (questions > 1) options.Refuse("it may have only one of amount, line and confirm");
  if (questions > 0 && action.command().empty()) options.Refuse("a question needs a command");
  return action;
}

void AddChoice(DungeonCore& core, const DisplayOptions& options, proto::Display::Menu& menu) {
  if (options.items().size() + (options.Find("label") != nullptr ? 1 : 0) != 1) {
    options.Refuse(R"(it needs one label, as in {{ "Gladly", command = "answer yes" }})");
  }
  protocol::Menu::Choice& choice = *menu.mutable_shown()->add_choices();
  choice.set_label(options.items().empty()
                       ? options.Text("label")
                       : Printable(options.RawText(options.items().front(), "its label")));
  choice.set_detail(options.Text("detail"));
  choice.set_disabled(options.Flag("disabled"));
  ReadPicture(core, options, choice);
  *menu.add_actions() = ActionIn(options);
}

void ReadMenu(DungeonCore& core, const DisplayOptions& options, proto::Display::Menu& menu) {
  protocol::Menu& shown = *menu.mutable_shown();
  shown.set_id(options.Text("id"));
  shown.set_title(options.Text("title"));
  shown.set_text(options.Lines("text"));
  ReadPicture(core, options, shown);

  if (Action question = ActionIn(options); question.question_case() != Action::QUESTION_NOT_SET) {
    if (!options.items().empty()) options.Refuse("it may have choices or a question, but not both");
    *menu.add_actions() = std::move(question);
  } else if (options.Find("command") != nullptr || options.Find("keep") != nullptr) {
    options.Refuse("command and keep are for a choice, or go with amount or line");
  }
  if (options.items().size() > limits::kMaxMenuChoices) {
    options.Refuse("it may have {} choices", limits::kMaxMenuChoices);
  }
  for (int number = 0; const proto::Value* const item : options.items()) {
    AddChoice(core,
              options.Inner(*item, fmt::format("choice {}", ++number),
                            {"label", "command", "detail", "picture", "disabled", "keep", "amount",
                             "line", "confirm"},
                            DisplayOptions::kWithList),
              menu);
  }
  if (menu.ByteSizeLong() > limits::kMaxMenuBytes) {
    options.Refuse("it may have {} bytes", limits::kMaxMenuBytes);
  }
}

DisplayOptions MenuOptions(Engine& engine, const proto::Value& table, const char* function) {
  return {engine.lua(),
          table,
          function,
          {"id", "title", "text", "picture", "amount", "line", "command", "keep"},
          DisplayOptions::kWithList};
}

proto::Value ArgumentOf(Engine& engine, const char* function) {
  lua_settop(engine.lua(), 2);
  return ValueAt(engine.lua(), 2, &engine.stack(), function);
}

// As with `tell`, an object that has no player is shown nothing.
void Show(Engine& engine, GameObject player, const proto::Display& display) {
  if (player && IsCharacter(player.id())) kit::Display(engine.core(), player.id(), display);
}

int ShowMenu(Engine& engine) {
  const GameObject player = engine.stack().ObjectAt(1);
  proto::Display display;
  proto::Display::Menu& menu = *display.mutable_menu();
  if (!lua_isnoneornil(engine.lua(), 2)) {
    const proto::Value table = ArgumentOf(engine, "menu");
    ReadMenu(engine.core(), MenuOptions(engine, table, "menu"), menu);
  }
  Show(engine, player, display);
  return 0;
}

int UpdateMenu(Engine& engine) {
  const GameObject player = engine.stack().ObjectAt(1);
  const proto::Value table = ArgumentOf(engine, "update_menu");
  const DisplayOptions options = MenuOptions(engine, table, "update_menu");
  proto::Display display;
  proto::Display::Menu& menu = *display.mutable_menu();
  menu.set_updates(options.Text("id"));
  if (menu.updates().empty()) options.Refuse("it needs the id of the menu to update");
  if (options.key_count() > 1 || !options.items().empty()) ReadMenu(engine.core(), options, menu);
  Show(engine, player, display);
  return 0;
}

absl::Status CheckSound(std::string_view path) {
  if (path.starts_with("assets/") && path.size() <= limits::kMaxCueBytes &&
      path.find("/../") == path.npos) {
    return absl::OkStatus();
  }
  return Invalid(R"(a sound must be a path under assets/, such as "assets/bell.ogg")");
}

Position CellIn(Engine& engine, const DisplayOptions& options, std::string_view key) {
  const proto::Value& value = *options.Find(key);
  if (!value.has_object() && !value.has_cell() && !value.has_inside()) {
    options.Refuse("{} must be a place or an object", key);
  }
  PushValue(engine.lua(), value, engine.stack());
  return CellAt(engine, lua_gettop(engine.lua()));
}

// A missile, if it has `from`, and then whatever else it has.
std::vector<proto::Display> CuesIn(Engine& engine, Position at) {
  const proto::Value table = ArgumentOf(engine, "cue");
  const DisplayOptions options(engine.lua(), table, "cue",
                               {"text", "color", "burst", "picture", "sound", "from", "told"});
  proto::Display::Cue cue;
  Cue& effect = *cue.mutable_shown();
  kit::SetCell(at, *effect.mutable_at());
  effect.set_color(options.Color("color"));
  ReadPicture(engine.core(), options, effect);

  std::vector<proto::Display> cues;
  if (options.Find("from") != nullptr) {
    Cue& missile = *cues.emplace_back().mutable_cue()->mutable_shown() = effect;
    missile.set_kind(Cue::MISSILE);
    kit::SetCell(CellIn(engine, options, "from"), *missile.mutable_from());
    effect.clear_picture();
  }
  effect.set_text(options.Text("text"));
  effect.set_burst(options.Flag("burst"));
  effect.set_sound(options.Text("sound"));
  if (options.Find("sound") != nullptr) options.Check(CheckSound(effect.sound()));
  cue.set_told(options.Lines("told"));
  if (table.ByteSizeLong() > limits::kMaxCueBytes)
    options.Refuse("it may have {} bytes", limits::kMaxCueBytes);
  if (effect.has_picture() || effect.burst() || !effect.text().empty() || !effect.sound().empty() ||
      !cue.told().empty()) {
    *cues.emplace_back().mutable_cue() = std::move(cue);
  }
  return cues;
}

// The table is read even for nobody, so that a mistake in it shows at once.
int CueAtPlace(Engine& engine) {
  for (const proto::Display& cue : CuesIn(engine, CellAt(engine, 1))) {
    if (engine.core().has_spectators) kit::Display(engine.core(), ObjectId(), cue);
  }
  return 0;
}

int CueForPlayer(Engine& engine) {
  const GameObject player = engine.stack().ObjectAt(1);
  for (const proto::Display& cue : CuesIn(engine, player.position())) Show(engine, player, cue);
  return 0;
}

int PlayMusic(Engine& engine) {
  const GameObject player = engine.stack().ObjectAt(1);
  proto::Display display;
  Cue& cue = *display.mutable_cue()->mutable_shown();
  cue.set_kind(Cue::MUSIC);
  if (!lua_isnoneornil(engine.lua(), 2)) {
    const std::string_view path = CheckText(engine.lua(), 2);
    if (const absl::Status sound = CheckSound(path); !sound.ok()) {
      Fail(engine.lua(), "music: {}", MessageOf(sound));
    }
    cue.set_sound(Printable(path));
  }
  Show(engine, player, display);
  return 0;
}

constexpr Function kDisplayObjectMethods[] = {
    {"cue", CueForPlayer, 100},
    {"menu", ShowMenu, 300},
    {"music", PlayMusic, 100},
    {"update_menu", UpdateMenu, 300},
};

constexpr Function kDisplayPlaceMethods[] = {{"cue", CueAtPlace, 300}};

}  // namespace

std::span<const Function> DisplayObjectMethods() { return kDisplayObjectMethods; }
std::span<const Function> DisplayPlaceMethods() { return kDisplayPlaceMethods; }

}  // namespace realmkeep::script
