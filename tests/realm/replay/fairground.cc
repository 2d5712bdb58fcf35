#include "tests/realm/replay/fairground.h"

#include "base/check.h"
#include "dungeon/script/program.h"
#include "proto/fields.h"
#include "proto/properties.pb.h"

namespace realmkeep {
namespace {

constexpr const char* kFairScript = R"lua(
local Jester = realm.property("Jester", { tricks = 0, notes = {}, diary = realm.store() })
Jester.range = { on_moved = 2 }

function Jester:on_added() self:every(40 + math.random(60), "trick") end
function Jester:on_moved(mover) self.notes[mover] = (self.notes[mover] or 0) + 1 end
function Jester:on_message(topic, body) self.diary:set(math.random(8), topic .. body) end
function Jester:on_transfer_refused(_, dungeon) self.notes.refused = dungeon end
function Jester:on_broadcast(topic) self.notes[topic] = realm.now() end

function Jester:on_dungeon_answer(name, outcome)
  if outcome ~= "created" then return end
  self.object:transfer(name, { 1, 1 })
  self.object:retire_dungeon(name, "a", { 2, 2 })
end

function Jester:on_timer(name)
  local me, others = self.object, realm.objects("Jester")
  local other, trick = others[math.random(#others)], math.random(ROAMING and 24 or 8)
  self.tricks = self.tricks + 1
  if trick <= 3 then
    me:move { math.random(0, 4), math.random(0, 4) }
  elseif trick == 4 then
    local seen = 0
    for _, count in pairs(self.notes) do seen = seen * 3 % 1000 + #tostring(count) end
    me:send(other, "seen", tostring(seen))
  elseif trick == 5 then
    realm.spawn("ball", me):remove()
  elseif trick == 6 then
    if name == "encore" and not ROAMING then return end -- It would stall, and a reload resume it.
    self.diary:set("lost", true)
    error("a trick has gone wrong")
  elseif trick == 7 then
    self.notes.hour, self.notes.ann = realm.date().minute, realm.account("ann") ~= nil
  elseif trick == 8 then
    self:after(math.random(30), "encore")
  elseif trick <= 11 then
    me:transfer(({ "a", "b", "nowhere" })[trick - 8], { 2, 2 })
  elseif trick == 12 then
    realm.spawn("ball", me):deliver(other)
  elseif trick == 13 and #others < 8 then
    realm.spawn("jester", me:cell())
  elseif trick == 14 then
    realm.broadcast("news")
  elseif trick == 15 then
    me:create_dungeon("tent" .. math.random(2), "b")
  end
end

local Fairgoer = realm.property("Fairgoer", { pokes = 0, fed = 0 })
local LONG = string.rep("x", 100000)

function Fairgoer:on_command(_, verb, text)
  if verb == "poke" then
    self.pokes = self.pokes + math.random(100) + #text
  elseif verb == "hog" then
    -- 1 goes through only on a whole budget, and 1000 on none.
    for _ = 1, 10 * tonumber(text) do local _ = LONG .. "y" end
    self.fed = self.fed + 1
  else
    return
  end
  return true
end
)lua";

proto::Input PlayerInput() {
  proto::Input input;
  SetId(kFairgoer, *input.mutable_player()->mutable_character());
  return input;
}

}  // namespace

trial::Game MakeFairground(bool roaming) {
  trial::Game game;
  const script::Source source{"scripts/fair.lua",
                              fmt::format("local ROAMING = {} {}", roaming, kFairScript)};
  script::Compiled compiled = script::Compile({&source, 1}, game.properties);
  RK_CHECK(compiled.mistakes.empty());
  for (PropertyDefinition& definition : compiled.properties)
    game.properties.Add(std::move(definition));
  game.author = [logic = std::move(compiled.logic)](trial::Content& content) {
    content.logic = logic;
    content.Define("ball", {content.With(proto::Portable())});
    content.Define("jester", {{content.types.Find("Jester")}, content.With(proto::Container())});
    content.Define("fairgoer", {{content.types.Find("Fairgoer")}});
    content.Place("a", {"fairgoer", kFairgoer}, {2, 2});
    for (int i = 0; i < 6; ++i) content.Place(i < 4 ? "a" : "b", {"jester"}, {i % 4, 1});
  };
  return game;
}

proto::Input SeatInput() {
  proto::Input input = PlayerInput();
  input.mutable_player()->mutable_seat_request()->set_sight(5);
  return input;
}

proto::Input CommandInput(const std::string& verb, const std::string& text) {
  proto::Input input = PlayerInput();
  input.mutable_player()->mutable_command()->set_verb(verb);
  input.mutable_player()->mutable_command()->set_text(text);
  return input;
}

}  // namespace realmkeep
