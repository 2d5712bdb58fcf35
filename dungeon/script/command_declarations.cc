#include "dungeon/script/command_declarations.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/command/command.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/schema/declared_command.h"
#include "dungeon/script/engine.h"
#include "dungeon/script/vm/keys.h"

namespace realmkeep::script {
namespace {

// Where they are among the arguments of `realm.command`.
constexpr int kVerbArgument = 1, kOptionsArgument = 2, kBodyArgument = 3;

// Reads one declaration. A mistake is raised as a Lua error.
class CommandReader {
 public:
  using Argument = DeclaredCommand::Argument;

  CommandReader(lua_State* lua, std::span<const std::string_view> properties)
      : lua_(lua), properties_(properties) {}

  // From the list of its arguments, on top.
  DeclaredCommand Read() {
    const int list = lua_gettop(lua_);
    if (lua_geti(lua_, list, kBodyArgument) != LUA_TFUNCTION ||
        lua_geti(lua_, list, kOptionsArgument) != LUA_TTABLE ||
        lua_geti(lua_, list, kVerbArgument) != LUA_TSTRING) {
      Wrong(R"(write it as realm.command("verb", {{ help = "..." }}, function(player) ... end))");
    }
    context_ = fmt::format("realm.command \"{}\"", Printable(TextAt(lua_, -1)));
    DeclaredCommand declared{.verb = Word("a verb")};
    CheckIsHeard(declared.verb);
    lua_pop(lua_, 1);
    ForEachOption(0, [&](const std::string& key) { ReadOption(key, declared); });
    CheckGesture(declared);
    return declared;
  }

 private:
  template <class... Args>
  [[noreturn]] void Wrong(fmt::format_string<Args...> format, Args&&... args) const {
    Fail(lua_, "{}: {}", context_, fmt::format(format, std::forward<Args>(args)...));
  }

  [[noreturn]] void Unknown(std::string_view what, std::string_view word,
                            std::span<const std::string_view> known) const {
    const std::string hint = DidYouMean(word, known);
    Wrong("there is no {} \"{}\"{}", what, Printable(word),
          hint.empty() ? fmt::format("; there are {}", fmt::join(known, ", ")) : hint);
  }

  void CheckIsHeard(const std::string& verb) const {
    if (command::IsTakenByRealm(verb) || verb == "help") {
      Wrong("the realm deals with this verb itself; choose another");
    }
    if (const std::string usual = command::ReadCommand(verb).verb; usual != verb) {
      Wrong(R"(this is another spelling of "{0}"; declare "{0}", or choose another verb)", usual);
    }
  }

  void ReadOption(const std::string& key, DeclaredCommand& declared) {
    constexpr std::string_view kKeys[] = {"arguments", "cooldown_ms", "gesture", "help",
                                          "icon",      "key",         "label",   "needs",
                                          "role",      "while_dead"};
    constexpr std::string_view kGestures[] = {"click", "drag"};
    if (key == "arguments") {
      declared.arguments = ReadArguments();
    } else if (key == "cooldown_ms") {
      declared.cooldown = Milliseconds(Whole(key, 0, limits::kMaxTimerDelayMs));
    } else if (key == "gesture") {
      declared.gesture = static_cast<DeclaredCommand::Gesture>(1 + Choice(key, kGestures));
    } else if (key == "help") {
      declared.help = Text(key, limits::kMaxCommandHelpBytes);
    } else if (key == "icon") {
      declared.icon = Text(key, limits::kMaxCommandHelpBytes);
      if (!IsGlyph(declared.icon) && !declared.icon.starts_with("assets/")) {
        Wrong("icon must be one character, or the path of an image under assets/");
      }
    } else if (key == "key") {
      declared.key = Word(key);
      if (declared.key.size() != 1) Wrong("key must be one letter, digit or sign, such as \"1\"");
    } else if (key == "label") {
      declared.label = Text(key);
    } else if (key == "needs") {
      declared.needs = PropertyName(key);
    } else if (key == "role") {
      declared.role = static_cast<uint8_t>(Choice(key, command::kRoleNames));
    } else if (key == "while_dead") {
      declared.while_dead = Truth(key);
    } else {
      Unknown("option", key, kKeys);
    }
  }

  std::vector<Argument> ReadArguments() {
    constexpr const char* kExample = R"({ "number", { "carried", having = "Price" } })";
    if (!lua_istable(lua_, -1)) Wrong("arguments must be a list, such as {}", kExample);
    const int list = lua_gettop(lua_);
    const size_t count = PushSortedKeys(lua_, list);
    if (count > limits::kMaxCommandArguments) {
      Wrong("a command may have {} arguments", limits::kMaxCommandArguments);
    }
    const std::string outer = context_;
    std::vector<Argument> arguments;
    for (int index = 1; arguments.size() < count; ++index, lua_settop(lua_, list)) {
      if (lua_geti(lua_, list, index) == LUA_TNIL) {
        Wrong("arguments must be a list, in which one with options has braces of its own: {}",
              kExample);
      }
      context_ = fmt::format("{}, argument {}", outer, index);
      if (index > 1 && arguments.back().kind == Argument::kText) {
        Wrong("nothing can follow a \"text\", which is the rest of the line");
      }
      arguments.push_back(ReadArgument());
      context_ = outer;
    }
    return arguments;
  }

  Argument ReadArgument() {
    constexpr std::string_view kKinds[] = {"thing",  "carried", "seen", "player",
                                           "number", "word",    "text"};
    const int given = lua_gettop(lua_);
    const bool has_options = lua_istable(lua_, given);
    if (has_options) lua_geti(lua_, given, 1);
    Argument argument{.kind = static_cast<Argument::Kind>(Choice("kind", kKinds))};
    lua_settop(lua_, given);
    if (has_options) ForEachOption(1, [&](const std::string& key) { ReadOption(key, argument); });
    if (argument.least > argument.most) {
      Wrong("least is {}, which is more than most, {}", argument.least, argument.most);
    }
    return argument;
  }

  void ReadOption(const std::string& key, Argument& argument) const {
    constexpr std::string_view kKeys[] = {"after", "having",   "least", "most",
                                          "name",  "optional", "range", "several"};
    if (key == "after") {
      argument.after = Word(key);
    } else if (key == "having") {
      if (!argument.is_object()) Wrong("only a thing or a player takes having");
      argument.having = PropertyName(key);
    } else if (key == "least" || key == "most") {
      if (argument.kind != Argument::kNumber) Wrong("only a \"number\" takes {}", key);
      (key == "least" ? argument.least : argument.most) = Whole(key, INT64_MIN, INT64_MAX);
    } else if (key == "name") {
      argument.name = Text(key);
    } else if (key == "optional") {
      argument.optional = Truth(key);
    } else if (key == "range") {
      if (argument.kind != Argument::kSeen && argument.kind != Argument::kPlayer) {
        Wrong(R"(only "seen" and "player" take a range)");
      }
      argument.range = static_cast<int>(Whole(key, 1, limits::kMaxSightCells));
    } else if (key == "several") {
      if (argument.kind != Argument::kCarried) Wrong("only a \"carried\" takes several");
      argument.several = Truth(key);
    } else {
      Unknown("option", key, kKeys);
    }
  }

  void CheckGesture(const DeclaredCommand& declared) const {
    const std::vector<Argument>& arguments = declared.arguments;
    const auto objects =
        std::ranges::find_if_not(arguments, &Argument::is_object) - arguments.begin();
    if (declared.gesture == DeclaredCommand::kClick && objects < 1) {
      Wrong("for a click, its first argument must be a thing or a player");
    }
    if (declared.gesture == DeclaredCommand::kDrag && objects < 2) {
      Wrong("for a drag, its first two arguments must be things or players");
    }
  }

  // Calls `visit(key)` for each named entry of the table on top, with its value on top. The table
  // may begin with `unnamed` others.
  void ForEachOption(int unnamed, const std::function<void(const std::string&)>& visit) const {
    const int table = lua_gettop(lua_);
    const int count = PushSortedKeys(lua_, table);
    const int keys = lua_gettop(lua_);
    for (int i = 1 + unnamed; i <= count; ++i, lua_settop(lua_, keys)) {
      if (lua_rawgeti(lua_, keys, i) != LUA_TSTRING) {
        Wrong("each option needs a name, as in name = value");
      }
      const std::string key(TextAt(lua_, -1));
      lua_gettable(lua_, table);
      visit(key);
    }
  }

  // The rest read the value on top, which is called `what`.

  std::string Text(std::string_view what, size_t most_bytes = limits::kMaxCommandNameBytes) const {
    if (lua_type(lua_, -1) != LUA_TSTRING) {
      Wrong("{} must be a string, not {}", what, luaL_typename(lua_, -1));
    }
    const std::string_view text = TextAt(lua_, -1);
    if (text.size() > most_bytes || Printable(text) != text) {
      Wrong("{} must be one line of plain text, of {} bytes at most", what, most_bytes);
    }
    return std::string(text);
  }

  std::string Word(std::string_view what) const {
    std::string word = Text(what);
    if (word.empty() || word.find(' ') != word.npos || command::Lower(word) != word) {
      Wrong("{} must be one word, in lower case", what);
    }
    return word;
  }

  size_t Choice(std::string_view what, std::span<const std::string_view> choices) const {
    const std::string word = Text(what);
    const auto found = std::ranges::find(choices, word);
    if (found == choices.end()) Unknown(what, word, choices);
    return found - choices.begin();
  }

  std::string PropertyName(std::string_view what) const {
    std::string name = Text(what, limits::kMaxCommandHelpBytes);
    if (std::ranges::find(properties_, name) != properties_.end()) return name;
    Wrong("{}: there is no property \"{}\"{}", what, name, DidYouMean(name, properties_));
  }

  int64_t Whole(std::string_view what, int64_t least, int64_t most) const {
    int is_whole = 0;
    const lua_Integer number = lua_tointegerx(lua_, -1, &is_whole);
    if (lua_type(lua_, -1) != LUA_TNUMBER || is_whole == 0)
      Wrong("{} must be a whole number", what);
    if (number < least || number > most) Wrong("{} must be from {} to {}", what, least, most);
    return number;
  }

  bool Truth(std::string_view what) const {
    if (!lua_isboolean(lua_, -1)) Wrong("{} must be true or false", what);
    return lua_toboolean(lua_, -1) != 0;
  }

  static bool IsGlyph(const std::string& text) {
    proto::Graphic graphic;
    graphic.set_glyph(text);
    return Graphic::Validate(graphic).ok();
  }

  lua_State* const lua_;
  const std::span<const std::string_view> properties_;
  // What a mistake begins with.
  std::string context_ = "realm.command";
};

// The function of one declaration, as DeclaredCommand::run.
struct CommandBody {
  absl::Status operator()(DungeonCore& core, ObjectId player,
                          std::span<const DeclaredCommand::Value> values) const {
    Engine& engine = Engine::For(core, program);
    lua_State* const lua = engine.lua();
    const Slot slot = core.table.Find(player);
    absl::Status outcome;
    const Callee callee{title, slot, PushAll, &values};
    // Hooks count up from 0, and commands down from the top.
    const std::optional<Failure> failure = engine.AttemptFor(SIZE_MAX - number, callee, [&] {
      engine.PushDeclaration(number);
      lua_geti(lua, -1, kBodyArgument);
      engine.stack().PushSlot(slot);
      lua_call(lua, 1 + PushAll(engine, &values), 2);
      // The kit's verbs refuse with false or nil and a reason, and a function may pass that on.
      const bool has_reason = lua_type(lua, -1) == LUA_TSTRING;
      if (lua_toboolean(lua, -2) == 0 && (has_reason || !lua_isnil(lua, -2))) {
        outcome = Refused("{}", has_reason ? TextAt(lua, -1) : "");
      }
    });
    if (!failure) return outcome;
    engine.Report(callee, where, *failure);
    return absl::InternalError(failure->what);
  }

  static int PushAll(Engine& engine, const void* list) {
    const auto& values = *static_cast<const std::span<const DeclaredCommand::Value>*>(list);
    for (const DeclaredCommand::Value& value : values) Push(engine, value);
    return static_cast<int>(values.size());
  }

  static void Push(Engine& engine, const DeclaredCommand::Value& value) {
    if (const auto* id = std::get_if<ObjectId>(&value)) {
      engine.stack().Push(engine.core().Find(*id));
    } else if (const auto* whole = std::get_if<int64_t>(&value)) {
      engine.stack().Push(*whole);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      PushText(engine.lua(), *text);
    } else if (const auto* amounts = std::get_if<std::vector<DeclaredCommand::Amount>>(&value)) {
      lua_newtable(engine.lua());
      for (const auto& [thing, count] : *amounts) {
        engine.stack().Push(engine.core().Find(thing));
        engine.stack().Push(count);
        lua_rawset(engine.lua(), -3);
      }
    } else {
      lua_pushnil(engine.lua());
    }
  }

  std::shared_ptr<const Program> program;
  // Among the program's declarations.
  size_t number;
  std::string title;
  Line where;
};

// `lines` are those of the earlier ones.
void CheckIsDistinct(lua_State* lua, const DeclaredCommand& declared, const Logic& earlier,
                     std::span<const Line> lines) {
  if (lines.size() == limits::kMaxDeclaredCommands) {
    Fail(lua, "a world may declare {} commands", lines.size());
  }
  for (size_t i = 0; i < lines.size(); ++i) {
    const DeclaredCommand& other = *earlier.commands[i];
    if (other.verb == declared.verb) {
      Fail(lua, "the command \"{}\" is already declared at {}; rename one", other.verb,
           lines[i].ToString());
    }
    if (!other.key.empty() && other.key == declared.key) {
      Fail(lua, R"(realm.command "{}": the key "{}" is already that of "{}", at {})", declared.verb,
           other.key, other.verb, lines[i].ToString());
    }
  }
}

}  // namespace

void ReadCommands(Interpreter& interpreter, const std::shared_ptr<const Program>& program,
                  const PropertyRegistry& native, Compiled& out) {
  std::vector<std::string_view> properties;
  for (const PropertyDefinition& property : native.definitions())
    properties.emplace_back(property.name);
  for (const Interpreter::Property& property : interpreter.properties())
    properties.emplace_back(property.name);

  lua_State* const lua = interpreter.vm().lua();
  std::vector<Line> lines;
  for (size_t number = 0; number < interpreter.declarations().size(); ++number) {
    const Interpreter::Declaration& declaration = interpreter.declarations()[number];
    if (declaration.kind != Interpreter::Declaration::kCommand) continue;
    const Line& where = declaration.where;
    const std::optional<Failure> mistake = interpreter.vm().Run({}, [&] {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, declaration.arguments);
      DeclaredCommand declared = CommandReader(lua, properties).Read();
      CheckIsDistinct(lua, declared, out.logic, lines);
      declared.run =
          CommandBody{program, number, fmt::format("the command \"{}\"", declared.verb), where};
      out.logic.commands.push_back(std::make_shared<DeclaredCommand>(std::move(declared)));
      lines.push_back(where);
    });
    if (!mistake) continue;
    out.mistakes.push_back({where.file, where.number, mistake->what});
    if (lines.size() == limits::kMaxDeclaredCommands) return;
  }
}

}  // namespace realmkeep::script
