---@param player Object
---@param text string
local function expect_told(player, text)
  local told = world.told(player)
  assert(told:find(text, 1, true), "was told: " .. told)
end

---@param player Object
local function fill_pack(player)
  while #player:children() < player:get("Container").capacity do world.spawn("lantern", player) end
end

local function sender() return world.player("Ann", world.place("town", 28, 7)) end

test("mail waits for an absent player, through a restart", function()
  local ann, bob = sender(), world.player("Bob")
  bob:log_out()
  assert(ann:command("talk"))
  assert(ann:choose("Send something"))
  assert(ann:answer("bob"))
  assert(ann:choose("10 coins"))
  assert(ann:answer(3))
  assert(ann:answer("I owe you 2 more"))
  world.restart()
  bob:log_in()
  world.wait(1000)
  expect_told(bob, "Mail from Ann, with 3 coins: I owe you 2 more")
  expect({ ann:count("coin"), bob:count("coin"), world.panel(bob).Mail[1].text }, { 7, 13, "I owe you 2 more" })
end)

test("a full pack can send part of a stack, and gets its mail when there is room", function()
  local ann, bob = sender(), world.player("Bob")
  fill_pack(ann)
  fill_pack(bob)
  assert(ann:command("mail bob coins 4 saying for you"))
  expect({ ann:count("coin"), bob:count("coin") }, { 6, 10 })
  assert(bob:spend("lantern", 1))
  world.wait(1000)
  expect(bob:count("coin"), 14)
end)

test("mail needs a courier, a thing, and another player's name", function()
  local ann, bob = sender(), world.player("Bob")
  expect({ ann:command("mail eve bread saying hello") }, { false, 'nobody is called "eve"' })
  assert(not ann:command("mail bob sword saying hello"))
  expect({ ann:command("mail bob coins 999 saying all") }, { false, "you have only 10 coins" })
  expect({ ann:command("mail ann bread saying hello") }, { false, "that is you" })
  expect({ bob:command("mail ann bread saying hello") }, { false, "there is no courier within reach" })
end)
