#include "dungeon/script/interpreter.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/text.h"
#include "dungeon/dispatch/profile.h"
#include "dungeon/script/api.h"
#include "dungeon/script/bridge_functions.h"
#include "dungeon/script/vm/freeze.h"
#include "dungeon/script/vm/keys.h"

namespace realmkeep::script {
namespace {

bool IsIdentifier(std::string_view name) {
  const auto is_word = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return !name.empty() && !absl::ascii_isdigit(name[0]) && std::ranges::all_of(name, is_word);
}

// What `realm.store()` gives is itself, which nothing else can be a default of.
int MarkStore(lua_State* lua) {
  if (!lua_isnone(lua, 1)) Fail(lua, "realm.store() takes nothing, and begins empty");
  lua_pushcfunction(lua, MarkStore);
  return 1;
}

void ReadFields(lua_State* lua, int defaults, Interpreter::Property& property) {
  const int count = PushSortedKeys(lua, defaults);
  if (count > limits::kMaxFieldNumber)
    Fail(lua, "a property may have {} fields", limits::kMaxFieldNumber);
  for (int i = 1; i <= count; ++i, lua_pop(lua, 1)) {
    if (lua_rawgeti(lua, -1, i) != LUA_TSTRING || !IsIdentifier(TextAt(lua, -1))) {
      Fail(lua, "each field needs a name of letters, digits and _, and a default: {{ rings = 0 }}");
    }
    std::string name(TextAt(lua, -1));
    if (name == "object")
      Fail(lua, "no field can be called \"object\", since self.object is taken");
    lua_rawget(lua, defaults);
    if (lua_tocfunction(lua, -1) == MarkStore) {
      property.stores.push_back(name);
      lua_pop(lua, 1);
      lua_newtable(lua);
    }
    property.fields.push_back({std::move(name), Encode(lua, -1, nullptr), Visibility::kServer});
  }
}

}  // namespace

std::optional<Failure> Interpreter::Load(const Budget& budget,
                                         const std::function<bool()>& gives_up) {
  lua_State* const lua = vm_.lua();
  begun_.resize(program_.chunks.size());
  return vm_.Run(budget, [&] {
    OpenApi(lua);
    constexpr luaL_Reg kDeclarations[] = {
        {"property", DeclareProperty},
        {"event", DeclareEvent},
        {"store", MarkStore},
        {"command", Declare<Declaration::kCommand>},
        {"panel", Declare<Declaration::kPanel>},
        {"board", DeclareBridgeFunction<BridgeFunction::kBoard>},
        {"sweep", DeclareBridgeFunction<BridgeFunction::kSweep>},
        {"bridge_command", DeclareBridgeFunction<BridgeFunction::kCommand>},
        {}};
    lua_getglobal(lua, "realm");
    luaL_setfuncs(lua, kDeclarations, 0);
    lua_register(lua, "require", Require);
    lua_newtable(lua);
    modules_ = luaL_ref(lua, LUA_REGISTRYINDEX);

    for (size_t chunk = 0; chunk < program_.chunks.size(); ++chunk, lua_pop(lua, 1)) {
      if (gives_up && gives_up()) return;
      PushModule(chunk);
    }
    Seal();
  });
}

void Interpreter::PushModule(size_t chunk) {
  lua_State* const lua = vm_.lua();
  const auto& [path, bytecode] = program_.chunks[chunk];
  const auto index = static_cast<lua_Integer>(chunk) + 1;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, modules_);
  if (lua_geti(lua, -1, index) == LUA_TNIL) {
    if (begun_[chunk])
      Fail(lua, "{} is required while it is still loading, or after it failed", path);
    begun_[chunk] = true;
    lua_pop(lua, 1);
    if (luaL_loadbufferx(lua, bytecode.data(), bytecode.size(), "", "b") != LUA_OK) lua_error(lua);
    lua_call(lua, 0, 1);
    if (lua_isnil(lua, -1)) {
      lua_pop(lua, 1);
      lua_pushboolean(lua, 1);
    }
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, index);
  }
  lua_remove(lua, -2);
}

void Interpreter::Seal() {
  lua_State* const lua = vm_.lua();
  lua_newtable(lua);
  lua_Integer count = 0;
  const auto add_root = [&](int reference) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
    lua_rawseti(lua, -2, ++count);
  };
  add_root(LUA_RIDX_GLOBALS);
  add_root(modules_);
  for (const Property& property : properties_) add_root(property.definition);
  for (const Declared& declared : bridge_functions_) add_root(declared.body);
  for (const Declaration& declaration : declarations_) add_root(declaration.arguments);
  FreezeAll(lua, kWhereStateBelongs, [&] { upvalues_.Watch(lua); });
  vm_.Settle();
}

const Interpreter::Property* Interpreter::FindProperty(const std::string& name) const {
  const auto found = property_indexes_.find(name);
  return found != property_indexes_.end() ? &properties_[found->second] : nullptr;
}

void Interpreter::CheckLoading() const {
  if (engine_ != nullptr) Fail(vm_.lua(), "only a script can do this as it loads, not a handler");
}

int Interpreter::DeclareProperty(lua_State* lua) {
  Interpreter& self = Of(lua);
  self.CheckLoading();
  const std::string_view name = CheckText(lua, 1);
  if (!IsIdentifier(name) || !absl::ascii_isupper(name[0])) {
    Fail(lua, "a property's name starts with a capital, and has letters, digits and _ only");
  }
  if (const Property* const earlier = self.FindProperty(std::string(name))) {
    Fail(lua, "{} is already defined at {}; rename one", name, earlier->where.ToString());
  }
  Property property{std::string(name), RunningLine(lua).value_or(Line())};
  if (!lua_isnoneornil(lua, 2)) {
    luaL_checktype(lua, 2, LUA_TTABLE);
    ReadFields(lua, 2, property);
  }
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  property.definition = luaL_ref(lua, LUA_REGISTRYINDEX);
  self.property_indexes_.emplace(property.name, self.properties_.size());
  self.properties_.push_back(std::move(property));
  return 1;
}

int Interpreter::DeclareEvent(lua_State* lua) {
  Interpreter& self = Of(lua);
  self.CheckLoading();
  const std::string_view name = CheckText(lua, 1);
  if (!IsIdentifier(name) || name.starts_with("on_")) {
    Fail(lua,
         "an event's name has letters, digits and _ only, and is its handler's without \"on_\"");
  }
  if (std::ranges::find(self.events_, name) != self.events_.end()) return 0;
  if (self.events_.size() == kMostEvents) Fail(lua, "a world may declare {} events", kMostEvents);
  self.events_.emplace_back(name);
  return 0;
}

template <BridgeFunction::Kind kKind>
int Interpreter::DeclareBridgeFunction(lua_State* lua) {
  Interpreter& self = Of(lua);
  self.CheckLoading();
  BridgeFunction function = ReadBridgeFunction(lua, kKind, self.bridge_functions_);
  self.bridge_functions_.push_back({std::move(function), luaL_ref(lua, LUA_REGISTRYINDEX)});
  return 0;
}

template <Interpreter::Declaration::Kind kKind>
int Interpreter::Declare(lua_State* lua) {
  Interpreter& self = Of(lua);
  self.CheckLoading();
  lua_newtable(lua);
  lua_insert(lua, 1);
  for (int count = lua_gettop(lua) - 1; count > 0; --count) lua_rawseti(lua, 1, count);
  self.declarations_.push_back(
      {kKind, RunningLine(lua).value_or(Line()), luaL_ref(lua, LUA_REGISTRYINDEX)});
  return 0;
}

int Interpreter::Require(lua_State* lua) {
  Interpreter& self = Of(lua);
  std::string wanted(CheckText(lua, 1));
  std::ranges::replace(wanted, '.', '/');
  std::vector<std::string_view> names;
  for (const Program::Chunk& chunk : self.program_.chunks) {
    const std::string_view path = chunk.path;
    const std::string_view name = path.substr(0, path.rfind('.')).substr(path.find('/') + 1);
    if (name == wanted) {
      self.PushModule(names.size());
      return 1;
    }
    names.push_back(name);
  }
  Fail(lua, "there is no script \"{}\" in scripts/{}", wanted, DidYouMean(wanted, names));
}

uint64_t Interpreter::NextRandom(lua_State* /*lua*/) { return engine().core().random().Next(); }

void Interpreter::OnLine(std::string_view file, int number) {
  engine_->core().profile->OnLine(file, number);
}

void Interpreter::Print(const Line& line, std::string text) {
  if (engine_ == nullptr) return printed_.push_back({line, std::move(text)});
  engine_->core().out_tray.Add(
      Output{.kind = Output::kPrint, .topic = line.ToString(), .text = std::move(text)});
}

}  // namespace realmkeep::script
