-- The weapons, the potion and the lever of interactions/.

---@param x integer
---@param y integer
local function town(x, y) return world.place("town", x, y) end

---@param weapon string
---@return Object player, Object dummy
local function armed_with(weapon)
  local ann = world.player("Ann", town(20, 12))
  assert(ann:equip(world.spawn(weapon, ann)))
  return ann, world.spawn("dummy", town(19, 12))
end

---@param object Object
local function health(object) return object:get("Health").points end

test("one attack with the sword is one blow", function()
  local ann, dummy = armed_with("sword")
  assert(ann:command("attack"))
  expect(health(dummy), 30)
  world.wait(2000)
  expect({ health(dummy), ann:interactions() }, { 25, {} })
end)

test("attacking again in time makes a combo, which ends rooted to the spot", function()
  local ann, dummy = armed_with("sword")
  for _ = 1, 3 do
    assert(ann:command("attack dummy"))
    world.wait(300)
  end
  expect(health(dummy), 30 - 5 - 6 - 8)
  assert(not ann:walk("e"))
  world.wait(400)
  assert(ann:walk("e"))
end)

test("a whirl breaks off a slash, and then cools down", function()
  local ann, dummy = armed_with("sword")
  assert(ann:interact("primary"))
  assert(ann:interact("secondary"))
  world.wait(1000)
  expect(health(dummy), 25)
  expect({ ann:can_interact("secondary") }, { false, "you must wait 4 s more" })
end)

test("the longer a bow is drawn, the harder and farther it shoots", function()
  local ann, dummy = armed_with("bow")
  world.spawn("arrow", ann):get("Stack").count = 5
  local function shoot(hold_ms)
    assert(ann:interact("primary", dummy, hold_ms))
    world.wait(1500)
    return { health(dummy), ann:count("arrow") }
  end
  expect(shoot(299), { 30, 5 })
  expect(shoot(300), { 27, 4 })
  assert(ann:move(town(24, 12)))
  expect(shoot(899), { 27, 3 })
  expect(shoot(900), { 19, 2 })
end)

test("a bow needs arrows", function()
  local ann, dummy = armed_with("bow")
  assert(ann:interact("primary", dummy, 1000))
  world.wait(1500)
  expect({ health(dummy), world.told(ann) }, { 30, "You have no arrows." })
end)

test("a drawn bow stays drawn through a restart", function()
  local ann, dummy = armed_with("bow")
  world.spawn("arrow", ann)
  assert(ann:command("hold attack dummy"))
  world.wait(500)
  world.restart(60000)
  world.wait(400)
  assert(ann:command("release"))
  world.wait(100)
  expect(health(dummy), 22)
end)

test("a potion heals at once and then some more, unless the drinker moves", function()
  local ann = world.player("Ann")
  local potion = world.spawn("potion", ann)
  ann:get("Health").points = 5
  assert(ann:command("use potion"))
  world.wait(500)
  assert(ann:walk("e"))
  world.wait(1000)
  expect({ potion.exists, health(ann) }, { true, 5 })

  assert(ann:command("use potion"))
  world.wait(900)
  expect({ potion.exists, health(ann), ann:has_effect("vigour") }, { false, 11, true })
  world.wait(4000)
  expect(health(ann), 15)
end)

test("one drinks one's own potion before one from the floor", function()
  local ann = world.player("Ann")
  local lying, carried = world.spawn("potion", ann:cell()), world.spawn("potion", ann)
  assert(ann:command("use potion"))
  world.wait(900)
  expect({ lying.exists, carried.exists }, { true, false })
end)

test("the lever raises one dummy at a time", function()
  local ann = world.player("Ann", town(19, 10))
  for _ = 1, 2 do
    assert(ann:command("use lever"))
    world.wait(600)
    expect(#world.all("town", "dummy"), 1)
  end
  expect(world.told(ann), "The lever clanks, and something springs up.\nThe lever will not budge.")
end)

test("one can step away from the wight's slam", function()
  local ann = world.player("Ann", town(20, 12))
  local wight = world.spawn("wight", town(19, 12))
  assert(wight:interact("primary", ann))
  assert(ann:walk("n"))
  assert(ann:walk("n"))
  world.wait(700)
  expect({ health(ann), world.told(ann) }, { 20, "The wight raises its fists." })
end)
