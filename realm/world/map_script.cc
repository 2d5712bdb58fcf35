#include "realm/world/map_script.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/random.h"
#include "dungeon/script/program.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::world {
namespace {

using script::PushText;
using source::Element;
using Kind = Element::Kind;

// By Thing::Kind.
constexpr std::array<std::string_view, 6> kKindNames{"map",   "tile", "image",
                                                     "point", "line", "shape"};

// For each value that is read back.
constexpr int64_t kStepsPerValue = 100;

void PushElement(lua_State* lua, const Element& value) {
  luaL_checkstack(lua, 3, "a custom property");
  if (value.is(Kind::kBool)) return lua_pushboolean(lua, static_cast<int>(value.truth));
  if (value.is(Kind::kNumber)) {
    if (!value.children.empty()) return PushElement(lua, value.children.front());
    return value.integer ? lua_pushinteger(lua, *value.integer) : lua_pushnumber(lua, value.number);
  }
  if (!value.is(Kind::kList) && !value.is(Kind::kTable)) return PushText(lua, value.text);
  lua_newtable(lua);
  lua_Integer index = 0;
  for (const Element& child : value.children) {
    value.is(Kind::kList) ? lua_pushinteger(lua, ++index) : PushText(lua, child.key);
    PushElement(lua, child);
    lua_rawset(lua, -3);
  }
}

// As the function sees it.
Element TableOf(const tiled::Thing& thing) {
  Element table{.kind = Kind::kTable};
  const auto text = [&](std::string_view key, std::string_view value) {
    table.Add(key, Kind::kText, {}).text = value;
  };
  const auto number = [&](std::string_view key, double value) {
    table.Add(key, Kind::kNumber, {}).SetNumber(value);
  };
  text("kind", kKindNames[static_cast<size_t>(thing.kind)]);
  text("layer", thing.layers.empty() ? "" : thing.layers.back().name);
  text("class", thing.class_name != nullptr ? thing.class_name->text : "");
  text("name", thing.name);
  text("tileset", thing.tileset);
  if (thing.tile) number("tile", *thing.tile);
  if (thing.cell) {
    number("x", thing.cell->x);
    number("y", thing.cell->y);
    number("z", thing.cell->z);
  }
  number("width", thing.size.x);
  number("height", thing.size.y);
  Element& properties = table.Add("properties", Kind::kTable, {});
  for (const Element* property : thing.properties) properties.children.push_back(*property);
  return table;
}

}  // namespace

class MapScript::Interpreter final : script::Vm::Host {
 public:
  Interpreter(const source::File& file, source::Report& report)
      : where_(file.start), report_(report), vm_(*this), lua_(vm_.lua()) {}

  bool Load(const source::File& file, const Element& map) {
    const size_t errors = report_.errors();
    const auto failure = vm_.Run({}, [&] {
      const std::string name = "@" + file.path;
      if (luaL_loadbufferx(lua_, file.text.data(), file.text.size(), name.c_str(), "t") != LUA_OK) {
        const script::Mistake mistake = script::SyntaxError(file.path, script::TextAt(lua_, -1));
        return report_.Error(At(mistake.line), "{}", mistake.message);
      }
      lua_call(lua_, 0, 1);
      if (!lua_isfunction(lua_, -1)) {
        return report_.Error(where_, "this file must end in `return function(thing) ... end`");
      }
      where_.line = std::max(1, script::DefiningLine(lua_).number);
      function_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
      PushElement(lua_, map);
      map_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
    });
    if (failure) report_.Error(At(*failure), "{}", failure->what);
    return report_.errors() == errors;
  }

  // False if it has failed.
  bool Call(const tiled::Thing& thing, std::optional<Element>& result) {
    const auto failure = vm_.Run({}, [&] {
      lua_rawgeti(lua_, LUA_REGISTRYINDEX, function_);
      PushElement(lua_, TableOf(thing));
      lua_rawgeti(lua_, LUA_REGISTRYINDEX, map_);
      lua_call(lua_, 2, 1);
      if (lua_toboolean(lua_, -1) == 0) return;
      result = Read("the result", 0);
      if (!result->is(Kind::kTable)) {
        script::Fail(lua_,
                     "the function must return nothing, or a table such as {{ solid = true }}");
      }
    });
    if (!failure) return true;
    result.reset();
    report_.Error(At(*failure), "{}, for what is at {}", failure->what, thing.where.ToString());
    return false;
  }

 private:
  uint64_t NextRandom(lua_State* /*lua*/) override { return random_.Next(); }

  void Print(const script::Line& line, std::string text) override {
    report_.Warn(At(line.number), "it prints {}", source::Quoted(text));
  }

  source::Location At(int line) const { return {where_.path, line}; }
  source::Location At(const script::Failure& failure) const {
    return failure.where ? At(failure.where->number) : where_;
  }

  // The value on top.
  Element Read(const std::string& key, int depth) {
    vm_.Charge(kStepsPerValue);
    Element value{.where = where_, .key = key, .key_where = where_};
    if (lua_isboolean(lua_, -1)) {
      value.kind = Kind::kBool;
      value.truth = lua_toboolean(lua_, -1) != 0;
    } else if (lua_isinteger(lua_, -1) != 0) {
      value.SetInteger(lua_tointeger(lua_, -1));
    } else if (lua_type(lua_, -1) == LUA_TNUMBER) {
      value.SetNumber(lua_tonumber(lua_, -1));
    } else if (lua_type(lua_, -1) == LUA_TSTRING) {
      value.kind = Kind::kText;
      value.text = script::TextAt(lua_, -1);
      vm_.ChargeForBytes(value.text.size());
    } else if (lua_istable(lua_, -1)) {
      ReadTable(value, depth);
    } else {
      script::Fail(lua_, "{} cannot be a {}", key, luaL_typename(lua_, -1));
    }
    return value;
  }

  void ReadTable(Element& table, int depth) {
    if (depth == limits::kMaxAuthoredNesting) {
      script::Fail(lua_, "the result nests past the limit of {} levels", depth);
    }
    luaL_checkstack(lua_, 3, "the result");
    const auto items = static_cast<lua_Integer>(lua_rawlen(lua_, -1));
    table.kind = items > 0 ? Kind::kList : Kind::kTable;
    for (lua_Integer i = 1; i <= items; ++i, lua_pop(lua_, 1)) {
      lua_rawgeti(lua_, -1, i);
      table.children.push_back(Read(table.key, depth + 1));
    }
    if (items > 0) return;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      if (lua_type(lua_, -2) != LUA_TSTRING) {
        script::Fail(lua_, "the keys in {} must be names", table.key);
      }
      const std::string key(script::TextAt(lua_, -2));
      vm_.ChargeForBytes(key.size());
      table.children.push_back(Read(key, depth + 1));
    }
    std::ranges::sort(table.children, {}, &Element::key);
  }

  // Of the function, once that is known.
  source::Location where_;
  source::Report& report_;
  // The same map always gives the same dungeon.
  Random random_{0};
  script::Vm vm_;
  lua_State* const lua_;
  int function_ = LUA_NOREF;
  int map_ = LUA_NOREF;
};

MapScript::MapScript(source::Files& files, const std::string& dungeon, const tiled::Thing& map) {
  const auto file = files.Exists(kMapScriptPath) ? files.Read(kMapScriptPath) : std::nullopt;
  if (!file) return;
  Element table = TableOf(map);
  table.Find("name")->text = dungeon;
  interpreter_ = std::make_unique<Interpreter>(*file, files.report());
  if (!interpreter_->Load(*file, table)) interpreter_.reset();
}

MapScript::~MapScript() = default;

void MapScript::Stop() { interpreter_.reset(); }

std::optional<Element> MapScript::Call(const tiled::Thing& thing) {
  std::optional<Element> result;
  if (interpreter_ != nullptr && !interpreter_->Call(thing, result)) Stop();
  return result;
}

}  // namespace realmkeep::world
