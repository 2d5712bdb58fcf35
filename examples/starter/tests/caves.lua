local CAVES = { "caves/upper", "caves/deep", "caves/grotto" }

---@param x integer
---@param y integer
local function cave(x, y) return world.place("caves/upper", x, y) end

-- Leaves the upper cave to those whom the test puts there.
local function clear()
  for _, property in ipairs({ "Spawner", "Health" }) do
    for _, object in ipairs(world.realm("caves/upper").objects(property)) do object:remove() end
  end
end

---A monster that stays put until it sees somebody.
---@param prototype string
---@param place Place
local function lurker(prototype, place)
  local monster = world.spawn(prototype, place)
  monster:remove("Wander")
  return monster
end

---@param object Object
local function health(object) return object:get("Health").points end

test("a goblin wanders while it is alone", function()
  local goblin = world.find("caves/upper", "goblin")
  local start = goblin:cell()
  for _ = 1, 30 do
    world.wait(500)
    if goblin:cell() ~= start then return end
  end
  error("it never moved")
end)

test("a goblin chases and strikes a player that it sees, but not one behind rock", function()
  clear()
  local goblin = lurker("goblin", cave(15, 3))
  local ann = world.player("Ann", cave(15, 7))
  assert(ann:walk("e"))
  world.wait(3000)
  expect(goblin:cell(), cave(15, 3))

  assert(ann:move(cave(11, 3)))
  world.wait(4500)
  expect({ goblin:cell(), health(ann) }, { cave(12, 3), 18 })
  assert(world.told(ann):find("The goblin hits you for 2"))
end)

test("a player kills a goblin by walking into it, and it drops its loot", function()
  clear()
  local goblin, ann = lurker("goblin", cave(12, 3)), world.player("Ann", cave(11, 3))
  for _ = 1, 6 do
    if goblin.exists then ann:walk("e") end
    world.wait(600) -- A bump is a blow of the weapon, and takes as long.
  end
  expect(goblin.exists, false)
  assert(world.told(ann):find("The goblin dies"))
  expect(#cave(12, 3):objects("Portable"), 2)
end)

test("an archer shoots from afar, and rests once its target is out of sight", function()
  clear()
  local archer, ann = lurker("goblin archer", cave(15, 3)), world.player("Ann", cave(9, 3))
  assert(ann:walk("e"))
  world.wait(4500)
  expect({ archer:cell(), health(ann) }, { cave(15, 3), 16 })
  assert(world.told(ann):find("shoots you"))

  assert(ann:move(cave(15, 7)))
  world.wait(4000)
  expect({ archer:get("Archer").aiming, health(ann) }, { false, 16 })
end)

test("a den replaces its dead", function()
  world.wait(10)
  local upper = world.realm("caves/upper")
  assert(upper.objects("Offspring")[1]:damage(100))
  expect(#upper.objects("Offspring"), 1)
  world.wait(61000)
  expect(#upper.objects("Offspring"), 2)
end)

test("a badly hurt player eats one loaf", function()
  local ann = world.player("Ann")
  world.spawn("bread", ann)
  ann:damage(9)
  expect(ann:count("bread"), 2)
  ann:damage(1)
  expect({ ann:count("bread"), health(ann) }, { 1, 16 })
end)

test("a player who is killed wakes in town with everything", function()
  clear()
  local ann = world.player("Ann", cave(11, 3))
  assert(ann:spend("bread", 1))
  ann:get("Health").points = 1
  lurker("goblin", cave(12, 3))
  world.wait(1500)
  expect({ ann:dungeon(), health(ann), ann:count("coin") }, { "town", 20, 10 })
  assert(ann:cell():distance(world.place("town", "square")) <= 1)
end)

test("monsters do not take stairs", function()
  for _, dungeon in ipairs(CAVES) do
    for _, stairs in ipairs(world.realm(dungeon).objects("Portal")) do
      local moved, _, property = world.spawn("goblin", stairs:cell():offset(1, 0)):walk("w")
      expect({ moved, property }, { false, "Ward" })
    end
  end
end)

test("left alone, no dungeon gains or loses anything", function()
  local function census()
    local counts = {}
    for _, name in ipairs(world.dungeons()) do counts[name] = #world.realm(name).objects() end
    return counts
  end
  world.wait(10) -- The dens fill up.
  local before = census()
  world.wait(6 * 60 * 1000)
  expect(census(), before)
end)
