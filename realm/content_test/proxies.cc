#include "realm/content_test/proxies.h"

#include "proto/serialized.h"

namespace realmkeep::content_test {
namespace {

using script::Fail;
using script::Operation;

// The upvalues are the subject and the name of its function.
int CallMember(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  return bench.Perform(bench.ProxyAt(lua_upvalueindex(1)), Operation::kCall,
                       std::string(script::TextAt(lua, lua_upvalueindex(2))), 1);
}

// The upvalue has the methods that only tests have.
int Index(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  const Proxy subject = bench.ProxyAt(1);
  std::string member(script::CheckText(lua, 2));
  const bool is_object = subject.operand.value.has_object() && subject.operand.property.empty();
  if (is_object && lua_getfield(lua, lua_upvalueindex(1), member.c_str()) != LUA_TNIL) return 1;
  if (subject.operand.value.has_cell() && member == "dungeon") {
    script::PushText(lua, subject.dungeon);
    return 1;
  }
  lua_settop(lua, 2);
  return bench.Perform(subject, Operation::kRead, std::move(member), 3);
}

int NewIndex(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  return bench.Perform(bench.ProxyAt(1), Operation::kWrite, std::string(script::CheckText(lua, 2)),
                       3);
}

int ToString(lua_State* lua) {
  const auto [operand, dungeon] = Bench::Of(lua).ProxyAt(1);
  const proto::Value& value = operand.value;
  std::string text = "the realm in " + dungeon;
  if (value.has_cell())
    text =
        fmt::format("{}:{},{},{}", dungeon, value.cell().x(), value.cell().y(), value.cell().z());
  if (value.has_inside()) text = "inside " + IdOf(value.inside()).ToString();
  if (value.has_object()) text = IdOf(value.object()).ToString();
  script::PushText(lua, operand.property.empty() ? text : operand.property + " of " + text);
  return 1;
}

}  // namespace

Bench::Bench(TestRealm& test_realm) : test_realm_(test_realm) {
  test_realm.set_pace([this] { vm_.Charge(1); });
}

void Bench::Push(const Proxy& proxy) {
  const std::string key = fmt::format("{}.{}\n{}\n{}", proxy.operand.property, proxy.operand.store,
                                      proxy.dungeon, Serialized(proxy.operand.value));
  const auto [entry, is_new] = numbers_.try_emplace(key, proxies_.size());
  if (is_new) proxies_.push_back(proxy);
  lua_pushlightuserdata(
      lua(), reinterpret_cast<void*>(entry->second));  // NOLINT(performance-no-int-to-ptr)
}

Proxy Bench::ProxyAt(int index) const {
  if (!lua_islightuserdata(lua(), index)) luaL_typeerror(lua(), index, "an object or a place");
  return proxies_.at(reinterpret_cast<uintptr_t>(lua_touserdata(lua(), index)));
}

void Bench::Check(const absl::Status& status) const {
  if (!status.ok()) Fail(lua(), "{}", MessageOf(status));
}

std::string Bench::DungeonOf(const Proxy& proxy) const {
  if (!proxy.dungeon.empty()) return proxy.dungeon;
  const proto::Value& value = proxy.operand.value;
  return Check(
      test_realm_.DungeonToAsk(IdOf(value.has_object() ? value.object() : value.inside())));
}

int Bench::Perform(const Proxy& subject, Operation::Kind kind, std::string member, int first) {
  // A parked character would answer as one that is gone, and a test would believe it.
  if (subject.operand.value.has_object() && member != "id" && member != "exists") {
    const FakePlayers& players = *Check(test_realm_.Players());
    const ObjectId id = IdOf(subject.operand.value.object());
    if (players.Find(id) != nullptr) Check(players.FindPlaying(id).status());
  }
  const std::string dungeon = DungeonOf(subject);
  const bool leads_away =
      kind == Operation::kWrite || member == "transfer" || member == "retire_dungeon";
  Operation operation{kind, subject.operand, std::move(member)};
  for (int index = first; index <= lua_gettop(lua()); ++index) {
    if (!lua_islightuserdata(lua(), index)) {
      operation.arguments.push_back({script::ValueAt(lua(), index, this)});
      continue;
    }
    const Proxy argument = ProxyAt(index);
    if (!leads_away && !argument.dungeon.empty() && argument.dungeon != dungeon) {
      Fail(lua(), "that place is in {}, and this is in {}; only a transfer leads there",
           argument.dungeon, dungeon);
    }
    operation.arguments.push_back(argument.operand);
  }

  const std::vector<script::Operand> results = Check(test_realm_.Perform(dungeon, operation));
  answering_ = dungeon;
  luaL_checkstack(lua(), static_cast<int>(results.size()) + 2, nullptr);
  for (const script::Operand& result : results) {
    if (result.is_function) {
      Push(subject);
      script::PushText(lua(), operation.member);
      lua_pushcclosure(lua(), CallMember, 2);
    } else if (!result.property.empty()) {
      Push({result});
    } else {
      script::PushValue(lua(), result.value, *this);
    }
  }
  return static_cast<int>(results.size());
}

void Bench::Describe(int index, proto::Value& value) {
  const Proxy proxy = ProxyAt(index);
  if (!proxy.operand.property.empty())
    Fail(lua(), "a property cannot be saved or sent, but its .object can");
  value = proxy.operand.value;
}

void Bench::PushDescribed(const proto::Value& value) {
  Push({{value}, value.has_cell() ? answering_ : ""});
}

void OpenProxies(lua_State* lua) {
  constexpr luaL_Reg kMetamethods[] = {
      {"__index", Index}, {"__newindex", NewIndex}, {"__tostring", ToString}, {}};
  lua_pushlightuserdata(lua, nullptr);
  lua_newtable(lua);
  lua_rotate(lua, -3, -1);
  luaL_setfuncs(lua, kMetamethods, 1);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);
}

}  // namespace realmkeep::content_test
