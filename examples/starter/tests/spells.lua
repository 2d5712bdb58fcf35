---@return Object player, Object dummy
local function mage()
  local ann = world.player("Ann")
  assert(ann:choose("Mage"))
  return ann, world.spawn("dummy", ann:cell():offset(-3, 0))
end

---@param player Object
local function mana(player) return world.panel(player).Mana.value end

test("a firebolt burns the nearest foe, costs mana, and cools down", function()
  local ann, dummy = mage()
  assert(ann:command("firebolt"))
  expect({ dummy:get("Health").points, mana(ann) }, { 24, 15 })
  assert(not ann:command("firebolt"))
  world.wait(2100)
  assert(ann:command("firebolt at dummy"))
  expect({ dummy:get("Health").points, mana(ann) }, { 18, 11 })
end)

test("bystanders hear a spell, and cannot be burnt", function()
  local ann, bob = mage(), world.player("Bob", world.place("town", 23, 10))
  expect({ ann:command("firebolt bob") }, { false, "you cannot burn another player" })
  world.cues(bob)
  assert(ann:command("firebolt"))
  local cues = world.cues(bob)
  expect({ cues[1].kind, cues[2].sound }, { "missile", "assets/sounds/fire.wav" })
end)

test("mending heals oneself or a friend, and is not wasted on the whole", function()
  local ann, bob = mage(), world.player("Bob", world.place("town", 23, 10))
  expect({ ann:command("mend") }, { false, "there is no wound to mend" })
  ann:damage(9)
  bob:damage(3)
  assert(ann:command("mend"))
  world.wait(6100)
  assert(ann:command("mend bob"))
  expect({ ann:get("Health").points, bob:get("Health").points, mana(ann) }, { 19, 20, 7 })
end)

test("a spell that cannot be paid for costs nothing, and mana comes back", function()
  local ann = mage()
  assert(ann:command("firebolt"))
  ann:damage(1)
  ann:get("Mana").points = 7
  expect({ ann:command("mend") }, { false, "that takes 8 mana, and you have 7" })
  world.wait(2100)
  assert(ann:command("mend"))
  world.wait(60000)
  expect(mana(ann), 20)
end)

test("one who is no mage is told why it cannot cast", function()
  local _, why = world.player("Ann"):command("firebolt")
  assert(why:find("only a mage"), why)
end)
