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

---Ann offers 4 coins, and Bob a sword.
---@return Object ann, Object bob, Object sword
local function bargain()
  local ann, bob = world.player("Ann"), world.player("Bob", world.place("town", 23, 10))
  local sword = world.spawn("sword", bob)
  assert(ann:command("trade with bob"))
  assert(bob:command("trade ann"))
  assert(ann:choose("10 coins"))
  assert(ann:answer(4))
  assert(bob:choose("1 sword"))
  return ann, bob, sword
end

local function expect_no_swap(ann, bob)
  expect({ ann:count("coin"), bob:count("coin"), ann:count("sword") }, { 10, 10, 0 })
end

test("nothing moves until both have accepted", function()
  local ann, bob, sword = bargain()
  expect(world.menu(bob).text, "You give 1 sword. You get 4 coins.")
  assert(ann:choose("Accept"))
  expect_no_swap(ann, bob)
  assert(bob:choose("Accept"))
  expect({ ann:count("coin"), bob:count("coin"), sword:parent(), #bob:children() }, { 6, 14, ann, 4 })
  expect(world.menu(ann) or world.menu(bob), nil)
end)

test("a request opens no menu for the other", function()
  local ann, bob = world.player("Ann"), world.player("Bob")
  assert(ann:command("trade bob"))
  expect_told(bob, "Ann asks to trade")
  expect(world.menu(bob).id, "class")
  assert(not ann:command("offer bread"))
end)

test("a changed offer voids an acceptance, also one that was on its way", function()
  local ann, bob = bargain()
  local round = bob:get("Trader").round
  assert(bob:choose("Accept"))
  assert(ann:command("offer coins 1"))
  assert(ann:choose("Accept"))
  assert(not bob:command("accept " .. round))
  expect_no_swap(ann, bob)
end)

test("a thing that is swapped for its like after the offer ends the trade", function()
  local ann, bob, sword = bargain()
  assert(ann:choose("Accept"))
  assert(bob:drop(sword))
  world.spawn("sword", bob, { Quality = { percent = 1 } })
  assert(bob:choose("Accept"))
  expect_told(ann, "something offered is gone")
  expect_no_swap(ann, bob)
end)

test("coins that are spent after the offer end the trade", function()
  local ann, bob, sword = bargain()
  assert(bob:choose("Accept"))
  assert(ann:spend("coin", 7))
  assert(ann:choose("Accept"))
  expect({ ann:count("coin"), bob:count("coin"), sword:parent() }, { 3, 10, bob })
end)

test("a bag with something in it is not traded", function()
  local ann, bob = bargain()
  world.spawn("key", world.spawn("bag", bob))
  assert(bob:command("offer bag"))
  assert(ann:choose("Accept") and bob:choose("Accept"))
  expect_told(ann, "a bag must be empty")
  expect_no_swap(ann, bob)
end)

test("with no room for what it gets, nobody gives anything", function()
  local ann, bob = bargain()
  fill_pack(ann)
  assert(ann:choose("Accept") and bob:choose("Accept"))
  expect_told(bob, "Ann has no room")
  expect_no_swap(ann, bob)
end)

test("two full packs can swap one thing for another", function()
  local ann, bob, sword = bargain()
  fill_pack(ann)
  fill_pack(bob)
  assert(ann:command("offer coins 10"))
  assert(ann:choose("Accept") and bob:choose("Accept"))
  expect({ sword:parent(), bob:count("coin") }, { ann, 20 })
end)

for how, leave in pairs {
  declining = function(player) assert(player:choose("Decline")) end,
  ["walking off"] = function(player) assert(player:walk("e")) end,
  ["logging out"] = function(player) player:log_out() player:log_in() end,
  ["a journey"] = function(player) assert(player:transfer("caves/upper", "entrance")) end,
  ["a crash"] = function() world.wait(2000) world.crash() end,
} do
  test(how .. " ends a trade", function()
    local ann, bob = bargain()
    assert(ann:choose("Accept"))
    local round = bob:get("Trader").round
    leave(bob)
    assert(not bob:command("accept " .. round))
    assert((world.menu(ann) or {}).id ~= "trade")
    expect_no_swap(ann, bob)
  end)
end

test("one who stands on stairs can trade", function()
  local ann, bob = world.player("Ann", world.place("town", 44, 3)), world.player("Bob", world.place("town", 45, 3))
  assert(ann:command("trade bob") and bob:command("trade ann"))
  assert(ann:command("offer bread") and bob:command("offer coins 3"))
  assert(ann:choose("Accept") and bob:choose("Accept"))
  expect({ ann:count("coin"), bob:count("coin"), bob:count("bread"), bob:dungeon() }, { 13, 7, 2, "town" })
end)

test("the menu tells two like things apart", function()
  local ann, bob = world.player("Ann"), world.player("Bob")
  local spare = world.spawn("dagger", ann)
  assert(ann:command("trade bob") and bob:command("trade ann"))
  assert(ann:choose(#world.menu(ann)))
  assert(ann:choose("Accept") and bob:choose("Accept"))
  expect(spare:parent(), bob)
end)

test("an offer may begin with its amount", function()
  local ann, bob = bargain()
  assert(ann:command("offer 5 coins"))
  expect(world.menu(bob).text, "You give 1 sword. You get 5 coins.")
end)

test("outside a trade, accept and decline answer a gift", function()
  local ann, bob = world.player("Ann"), world.player("Bob", world.place("town", 23, 10))
  assert(ann:command("give bread to bob") and bob:command("accept"))
  assert(ann:command("give lantern to bob") and bob:command("decline"))
  expect({ bob:count("bread"), bob:count("lantern") }, { 2, 1 })
end)

test("a gift opens no menu until one is asked for", function()
  local ann, bob = world.player("Ann"), world.player("Bob", world.place("town", 23, 10))
  assert(ann:command("give bread to bob"))
  expect(world.menu(bob).id, "class")
  assert(bob:command("gift") and bob:choose("Accept the loaf of bread from Ann"))
  expect(bob:count("bread"), 2)
end)
