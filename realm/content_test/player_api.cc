#include "realm/content_test/player_api.h"

#include "dungeon/core.h"
#include "dungeon/display/panel.h"
#include "dungeon/kit/common.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/schema/value.h"
#include "proto/fields.h"
#include "proto/id_bytes.h"
#include "realm/content_test/proxies.h"

namespace realmkeep::content_test {
namespace {

ObjectId ObjectAt(lua_State* lua, int index) {
  return IdOf(Bench::Of(lua).ProxyAt(index).operand.value.object());
}

FakePlayers& PlayersOf(lua_State* lua) {
  return *Bench::Of(lua).Check(Bench::Of(lua).test_realm().Players());
}

FakePlayer& PlayingAt(lua_State* lua) {
  return *Bench::Of(lua).Check(PlayersOf(lua).FindPlaying(ObjectAt(lua, 1)));
}

// As a table of its fields, in which messages that are not set are nil.
void PushMessage(lua_State* lua, const Message& message) {
  lua_newtable(lua);
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    script::PushValue(lua, ReadField(message, *type.field(i)), Bench::Of(lua));
    lua_setfield(lua, -2, type.field(i)->name().c_str());
  }
}

int ReturnOutcome(lua_State* lua, const std::optional<std::string>& refusal) {
  lua_pushboolean(lua, refusal ? 0 : 1);
  if (!refusal) return 1;
  script::PushText(lua, *refusal);
  return 2;
}

// A real one would come to the nearest free cell, but a test has said where.
void SetDown(GameObject character, const std::string& name, Position at, ObjectId holder) {
  DungeonCore& core = DungeonCore::Of(character.dungeon());
  const Slot parent = holder ? core.table.Find(holder) : kNoSlot;
  if (character.position() != at || parent != kNoSlot)
    core.funnel.Move(core.Resolve(character), {parent, at});
  if (const auto called = character.Get<Name>(); called && called->text() != name)
    called.Edit().set_text(name);
}

// Takes a name, a cell, and perhaps an object there to be inside of.
int CreatePlayer(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  const std::string name(script::CheckText(lua, 1));
  const Proxy start = bench.ProxyAt(2);
  const proto::Value::Cell& cell = start.operand.value.cell();
  const Position at{cell.x(), cell.y(), cell.z()};
  const ObjectId holder = lua_isnoneornil(lua, 3) ? ObjectId() : ObjectAt(lua, 3);
  const ObjectId id = bench.Check(PlayersOf(lua).Create(name, {start.dungeon, at}));
  bench.Check(bench.test_realm().With(id, [&](GameObject character) {
    const bool was_sent_on = character.dungeon().name() != start.dungeon ||
                             !kit::IsNear(character.position(), at, limits::kMaxArrivalRadiusCells);
    if (!was_sent_on) SetDown(character, name, at, holder);
  }));
  Proxy character;
  SetId(id, *character.operand.value.mutable_object());
  bench.Push(character);
  return 1;
}

int IsPlayer(lua_State* lua) {
  lua_pushboolean(lua, PlayersOf(lua).Find(ObjectAt(lua, 1)) != nullptr ? 1 : 0);
  return 1;
}

int LogIn(lua_State* lua) {
  Bench::Of(lua).Check(PlayersOf(lua).LogIn(ObjectAt(lua, 1)));
  return 0;
}

int LogOut(lua_State* lua) {
  Bench::Of(lua).Check(PlayersOf(lua).LogOut(ObjectAt(lua, 1)));
  return 0;
}

int SetRole(lua_State* lua) {
  Bench::Of(lua).Check(PlayersOf(lua).SetRole(ObjectAt(lua, 1), script::CheckText(lua, 2)));
  return 0;
}

int SubmitOrder(lua_State* lua, Order order) {
  const FakePlayer& player = PlayingAt(lua);
  Bench::Of(lua).Check(PlayersOf(lua).Submit(ObjectAt(lua, 1), std::move(order)));
  return ReturnOutcome(lua, player.refusal);
}

int GiveCommand(lua_State* lua) {
  return SubmitOrder(lua, {.command = {command::ReadCommand(script::CheckText(lua, 2))}});
}

// Takes the number of a choice, and an entry.
int AnswerMenu(lua_State* lua) {
  protocol::Answer answer;
  answer.set_serial(PlayingAt(lua).menu.serial());
  answer.set_choice(static_cast<uint32_t>(luaL_checkinteger(lua, 2)));
  answer.set_entry(std::string(script::CheckText(lua, 3)));
  return SubmitOrder(lua, {.answer = std::move(answer)});
}

// The command of that direction, but with the results that `move` has.
int TakeStep(lua_State* lua) {
  Bench& bench = Bench::Of(lua);
  std::optional<MoveResult> moved;
  const command::Command step{.words = command::ReadCommand(script::CheckText(lua, 2)),
                              .role = PlayersOf(lua).RoleOf(PlayingAt(lua)),
                              .step = &moved};
  std::optional<std::string> refusal;
  std::string property;
  ObjectId blocker;
  bench.Check(bench.test_realm().With(ObjectAt(lua, 1), [&](GameObject character) {
    const absl::Status obeyed = command::Obey(character, step);
    const absl::Status status = moved         ? moved->ToStatus()
                                : obeyed.ok() ? Refused("a script took the command")
                                              : obeyed;
    if (!status.ok()) refusal = MessageOf(status);
    if (moved)
      std::tie(property, blocker) = std::pair(moved->veto().property, moved->veto().object.id());
  }));
  const int results = ReturnOutcome(lua, refusal);
  if (property.empty()) return results;
  script::PushText(lua, property);
  proto::Value object;
  if (blocker) SetId(blocker, *object.mutable_object());
  script::PushValue(lua, object, bench);
  return results + 2;
}

int ReadMenu(lua_State* lua) {
  const protocol::Menu& menu = PlayingAt(lua).menu;
  menu.serial() != 0 ? PushMessage(lua, menu) : lua_pushnil(lua);
  return 1;
}

// Painted now, since what a client has may be a moment behind.
int ReadPanel(lua_State* lua) {
  const auto role = static_cast<uint8_t>(PlayersOf(lua).RoleOf(PlayingAt(lua)));
  protocol::Panel panel;
  Bench::Of(lua).Check(
      Bench::Of(lua).test_realm().With(ObjectAt(lua, 1), [&](GameObject character) {
        panel = display::PaintPanel(
            character, display::LayoutOf(*DungeonCore::Of(character.dungeon()).catalog), role);
      }));
  PushMessage(lua, panel);
  return 1;
}

int TakeCues(lua_State* lua) {
  auto cues = std::exchange(PlayingAt(lua).cues, {});
  lua_newtable(lua);
  for (lua_Integer index = 0; auto& [cue, told] : cues) {
    for (std::string* id : {cue.mutable_actor(), cue.mutable_subject()}) {
      if (!id->empty()) *id = IdFromBytes(*id).ToString();
    }
    PushMessage(lua, cue);
    script::PushText(lua, told);
    lua_setfield(lua, -2, "told");
    lua_rawseti(lua, -2, ++index);
  }
  return 1;
}

}  // namespace

void PushPlayerFunctions(lua_State* lua) {
  constexpr luaL_Reg kFunctions[] = {
      {"answer", AnswerMenu}, {"command", GiveCommand}, {"create", CreatePlayer},
      {"cues", TakeCues},     {"is", IsPlayer},         {"log_in", LogIn},
      {"log_out", LogOut},    {"menu", ReadMenu},       {"panel", ReadPanel},
      {"set_role", SetRole},  {"step", TakeStep},       {}};
  lua_newtable(lua);
  luaL_setfuncs(lua, kFunctions, 0);
}

}  // namespace realmkeep::content_test
