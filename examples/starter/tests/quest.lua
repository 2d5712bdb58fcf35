local function beside_the_elder() return world.place("town", 24, 10) end

---@param player Object
---@param words string
local function expect_next(player, words)
  local text = world.panel(player).Quests[1].text
  assert(text:find(words, 1, true), "the log says: " .. text)
end

---@param player Object
---@param prototype string
local function slay(player, prototype)
  assert(world.spawn(prototype, player:cell():offset(-2, 0)):damage(100, player))
end

test("the log leads a newcomer step by step to the reward, which is paid once", function()
  local ann = world.player("Ann")
  expect_next(ann, "Talk to the elder")
  assert(ann:walk("ee"))
  assert(ann:command("talk"))
  assert(ann:choose("Gladly"))
  expect_next(ann, "Buy an iron key")
  assert(ann:move(world.place("town", 25, 4)))
  assert(ann:command("buy a key"))
  expect_next(ann, "slay two goblins")

  assert(ann:move(beside_the_elder()))
  slay(ann, "rat")
  slay(ann, "goblin")
  world.restart()
  expect_next(ann, "one more")
  slay(ann, "goblin archer")
  expect_next(ann, "back to the elder")
  assert(ann:command("talk to elder"))
  assert(ann:choose("Take the reward"))
  assert(not ann:command("answer reward"))
  expect({ ann:count("coin"), world.panel(ann).Quests[1].done }, { 32, true })
end)

test("one who has a key is not sent to buy it", function()
  local ann = world.player("Ann", beside_the_elder())
  world.spawn("key", ann)
  assert(ann:command("answer yes"))
  expect_next(ann, "slay two goblins")
end)

test("the elder is not answered from afar, nor paid early, and another's kills do not count", function()
  local ann, bob = world.player("Ann", beside_the_elder()), world.player("Bob")
  assert(not bob:command("answer yes"))
  assert(ann:command("answer yes"))
  slay(bob, "goblin")
  assert(not ann:command("answer reward"))
  expect_next(ann, "Buy an iron key")
end)

test("a bump talks to the elder, who offers a class to one who has none", function()
  local ann = world.player("Ann", beside_the_elder())
  ann:walk("s")
  assert(ann:choose("Choose a class"))
  assert(ann:choose("Mage"))
end)
