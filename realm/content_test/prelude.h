#pragma once

#include <string_view>

namespace realmkeep::content_test {

// What is easier said in Lua. It gets the rest of `world`, and returns the methods that only tests
// have. It is stripped as it loads, so that errors name the test's line and not one of these.
inline constexpr std::string_view kPrelude = R"lua(
local world, dungeon_of, players, show, fake, perform = ...

function world.spawn(prototype, place, overrides)
  return world.realm(dungeon_of(place)).spawn(prototype, place, overrides)
end

function world.service(name)
  local dungeon = "@" .. name
  return world.object(world.realm(world.dungeons()[1] or dungeon).service(name))
end

function world.player(name, place)
  if not place and not players then error("name a place, or add [players] to realm.toml", 0) end
  place = place or world.place(players.dungeon, players.x, players.y, players.z)
  local is_object, cell = pcall(function() return place:cell() end)
  local holder = is_object and place or place.holder
  return fake.create(name or "Player", is_object and cell or holder and holder:cell() or place, holder)
end

function world.menu(player)
  local menu = fake.menu(player)
  if not menu then return nil end
  table.move(menu.choices, 1, #menu.choices, 1, menu)
  menu.choices, menu.serial = nil, nil
  return menu
end

function world.panel(player)
  local panel = fake.panel(player)
  local rows = { hotbar = panel.hotbar }
  for _, row in ipairs(panel.rows) do
    rows[row.label] = row.bar or row.log and row.log.entries or row.effects and row.effects.effects or row.text
  end
  return rows
end

function world.cues(player)
  local cues = fake.cues(player)
  for _, cue in ipairs(cues) do cue.kind = cue.kind:lower() end
  return cues
end

function world.all(dungeon, prototype)
  return world.realm(dungeon).instances(prototype)
end

function world.find(dungeon, prototype)
  return world.all(dungeon, prototype)[1] or error(("there is no %s in %s"):format(prototype, dungeon), 0)
end

local function equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do if not equal(value, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end

function expect(actual, expected)
  if not equal(actual, expected) then error(("expected %s, got %s"):format(show(expected), show(actual)), 0) end
end

local methods = {}
local steps = {
  n = { 0, -1 }, s = { 0, 1 }, e = { 1, 0 }, w = { -1, 0 },
  ne = { 1, -1 }, nw = { -1, -1 }, se = { 1, 1 }, sw = { -1, 1 },
}

function methods:dungeon() return self.exists and dungeon_of(self) or nil end

function methods:log_in() fake.log_in(self) end

function methods:log_out() fake.log_out(self) end

function methods:set_role(role) fake.set_role(self, role) end

function methods:command(line)
  if fake.is(self) then return fake.command(self, line) end
  return perform(self, "command", line)
end

local function open_menu(player)
  return world.menu(player) or error("the player has no menu open", 0)
end

function methods:choose(choice)
  local labels = {}
  for number, entry in ipairs(open_menu(self)) do
    if choice == number or choice == entry.label then return fake.answer(self, number, "") end
    labels[number] = entry.label
  end
  error(("the menu has no choice %s, only %s"):format(show(choice), show(labels)), 0)
end

function methods:answer(entry)
  open_menu(self)
  return fake.answer(self, 0, entry or "")
end

local function step(walker, letter)
  local way = steps[letter] or error(("%q is none of n, s, e and w"):format(letter), 0)
  if fake.is(walker) then return fake.step(walker, letter) end
  return walker:move(walker:cell():offset(way[1], way[2]), walker)
end

function methods:walk(directions)
  for letter in directions:gmatch("%S") do
    local moved, why, property, object = step(self, letter)
    if not moved then return false, why, property, object end
  end
  return true
end

function methods:walk_to(place)
  local path, why = self:path_to(place)
  if not path then return false, why end
  for _, cell in ipairs(path) do
    local here = self:cell()
    if not here or here.dungeon ~= cell.dungeon then return false, "a portal was in the way" end
    if here:distance(cell) ~= 1 then return false, "something moved it off its path" end
    local letters = (cell.y > here.y and "s" or cell.y < here.y and "n" or "")
      .. (cell.x > here.x and "e" or cell.x < here.x and "w" or "")
    local moved, why, property, object = step(self, letters)
    if not moved then return false, why, property, object end
  end
  return true
end

return methods
)lua";

}  // namespace realmkeep::content_test
