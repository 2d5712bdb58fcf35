local MINUTE_MS = 60 * 1000

-- Rats could get in the way, and a realm where nothing wanders is quick to wait in.
local function hush()
  for _, dungeon in ipairs(world.dungeons()) do
    for _, object in ipairs(world.realm(dungeon).objects("Wander")) do object:remove() end
  end
end

---@param player Object
---@return string dungeon where it has come to
local function enter(player)
  assert(player:move(world.place("town", "barrow door")))
  assert(player:walk("n"))
  world.wait(100)
  local dungeon = assert(player:dungeon())
  assert(dungeon:find("^barrow/"), "it is in " .. dungeon)
  return dungeon
end

---@param name string
local function stands(name)
  for _, dungeon in ipairs(world.dungeons()) do
    if dungeon == name then return true end
  end
  return false
end

test("a party shares a barrow, and a stranger gets another", function()
  hush()
  local ann, bob, eve = world.player("Ann"), world.player("Bob"), world.player("Eve")
  assert(ann:found_party())
  assert(ann:invite(bob))
  assert(bob:join_party(ann))
  local barrow = enter(ann)
  world.restart()
  expect(enter(bob), barrow)
  assert(enter(eve) ~= barrow)
  expect(#world.all(barrow, "wight"), 2)
end)

test("a player who waits at the entrance gets in although the answer was lost", function()
  hush()
  local ann = world.player("Ann")
  assert(ann:move(world.place("town", "barrow door")))
  assert(ann:walk("n"))
  world.crash() -- Her step was saved with the new dungeon, and her journey there was not.
  expect({ ann:dungeon(), stands("barrow/" .. ann.id) }, { "town", true })
  world.wait(4000)
  expect(ann:dungeon(), "barrow/" .. ann.id)
end)

test("a player who is turned away gets in once the way is open", function()
  hush()
  local entrance = world.realm("town").objects("Entrance")[1]:get("Entrance")
  local ann = world.player("Ann", world.place("town", "barrow door"))
  entrance.template = "missing-on-purpose" -- The realm logs that it refuses this.
  assert(ann:walk("n"))
  world.wait(100)
  assert(world.told(ann):find("shut for now"))
  entrance.template = "barrow"
  world.restart()
  world.wait(4000)
  expect(ann:dungeon(), "barrow/" .. ann.id)
end)

test("a barrow is retired five minutes after the last player left, and nothing is lost", function()
  hush()
  local ann = world.player("Ann")
  local lantern = ann:children()[1]
  local barrow = enter(ann)
  assert(ann:drop(lantern))
  local sword = world.find(barrow, "sword")
  assert(sword:move(ann))
  world.wait(13 * MINUTE_MS)
  expect(ann:dungeon(), barrow)

  assert(ann:walk("ew"))
  expect(ann:dungeon(), "town")
  world.wait(4 * MINUTE_MS)
  world.crash()
  assert(stands(barrow))
  world.wait(6 * MINUTE_MS)
  assert(not stands(barrow))
  expect({ lantern:dungeon(), sword:parent() }, { "town", ann })

  expect(enter(ann), barrow)
  expect(world.find(barrow, "chest"):count("sword"), 1)
end)
