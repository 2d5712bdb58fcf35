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

test("a full pack can send part of a stack, and get coins that join its purse", function()
  local ann, bob = sender(), world.player("Bob")
  fill_pack(ann)
  fill_pack(bob)
  assert(ann:command("mail bob coins 4 saying for you"))
  expect({ ann:count("coin"), bob:count("coin") }, { 6, 14 })
  expect({ #ann:children(), #bob:children() }, { 20, 20 })
end)

test("things wait at the courier for the addressee or the sender, and for nobody else", function()
  local ann, bob = sender(), world.player("Bob", world.place("town", 27, 7))
  local eve, spare = world.player("Eve", world.place("town", 29, 7)), world.spawn("lantern", ann)
  assert(ann:command("mail bob 2 lanterns saying for the dark"))
  assert(eve:command("collect " .. spare.id))
  expect({ ann:count("lantern"), bob:count("lantern"), eve:count("lantern") }, { 0, 1, 1 })
  assert(bob:command("collect") and bob:choose("1 lantern"))
  assert(ann:command("collect") and ann:choose("1 lantern"))
  expect({ ann:count("lantern"), bob:count("lantern"), #world.menu(ann) }, { 1, 2, 0 })
end)

test("mail needs a courier, a thing, and another player's name", function()
  local ann, bob = sender(), world.player("Bob")
  expect({ ann:command("mail eve bread saying hello") }, { false, 'nobody is called "eve"' })
  assert(not ann:command("mail bob sword saying hello"))
  expect({ ann:command("mail bob coins 999 saying all") }, { false, "there are only 10 coins" })
  expect({ ann:command("mail bob braed saying hello") }, { false, 'you carry no "braed"' })
  assert(not ann:command("mail bob all the best"))
  expect({ ann:command("mail ann bread saying hello") }, { false, "that is you" })
  expect({ bob:command("mail ann bread saying hello") }, { false, "there is no courier within reach" })
end)
