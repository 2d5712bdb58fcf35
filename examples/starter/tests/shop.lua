---@param player Object
---@param text string
local function expect_told(player, text)
  local told = world.told(player)
  assert(told:find(text, 1, true), "was told: " .. told)
end

local function customer() return world.player("Ann", world.place("town", 25, 4)) end

test("the shop's list has prices, takes an amount, and follows the purse", function()
  local ann = customer()
  assert(ann:command("talk"))
  local menu = world.menu(ann)
  expect({ #menu, menu[1].label, menu[1].detail, menu[9].disabled }, { 9, "Arrow", "1 coin", true })
  assert(ann:choose("Arrow"))
  assert(ann:answer(7))
  expect({ ann:count("arrow"), world.menu(ann).text }, { 7, "You have 3 coins." })
  assert(not ann:choose("Potion"))
end)

test("an order may be said or typed, with an article or an amount", function()
  for name, prefix in pairs { Ann = "say ", Bob = "" } do
    local player = world.player(name, world.place("town", 25, 4))
    for _, order in ipairs { "buy a key", "buy 5 arrows", "buy a loaf of bread" } do
      assert(player:command(prefix .. order))
    end
    expect({ player:count("key"), player:count("arrow"), player:count("bread"), player:count("coin") }, { 1, 5, 2, 0 })
    expect_told(player, "5 arrows for 5 coins")
  end
end)

test("an amount is sold whole or not at all", function()
  local ann = customer()
  for _, count in ipairs { "0", "-2", "100", "99999999999999999999" } do
    ann:say("buy " .. count .. " arrows")
    expect_told(ann, "from 1 to 99")
    ann:command("buy arrow " .. count)
    expect_told(ann, "from 1 to 99")
  end
  ann:get("Container").capacity = #ann:children() + 2
  ann:command("buy 3 bread")
  expect({ ann:count("coin"), ann:count("bread"), #world.emitted() }, { 10, 1, 0 })
  ann:command("buy two loaves of bread")
  expect({ ann:count("coin"), ann:count("bread") }, { 6, 3 })
end)

test("the command sells a thing for half its price, if the shop deals in it", function()
  local ann = customer()
  assert(ann:command("sell dagger to shopkeeper"))
  assert(ann:command("sell lantern"))
  expect_told(ann, "worth nothing")
  expect({ ann:count("coin"), ann:count("dagger"), ann:count("lantern") }, { 12, 0, 1 })
end)

test("away from the shop, nothing is bought or sold", function()
  local ann = world.player("Ann")
  expect({ ann:command("buy key") }, { false, "there is no shop here" })
  assert(not ann:command("sell bread"))
end)

test("a number may be a word, and one that is not understood buys nothing", function()
  local ann = customer()
  world.spawn("coin", ann, { Stack = { count = 90 } })
  assert(ann:command("buy twenty arrows"))
  assert(ann:command("say buy twenty-one arrows"))
  assert(ann:command("buy umpteen arrows"))
  assert(ann:command("buy two hundred arrows"))
  expect({ ann:count("arrow"), ann:count("coin") }, { 41, 59 })
end)

test("an amount is sold, said or typed, and a spare goes before what is wielded", function()
  local ann = customer()
  world.find("town", "shopkeeper"):get("Shop").prices = { arrow = 2, bread = 2, dagger = 4 }
  world.spawn("arrow", ann, { Stack = { count = 5 } })
  for _, ware in ipairs { "bread", "bread", "dagger" } do world.spawn(ware, ann) end
  assert(ann:command("sell 2 arrows"))
  assert(ann:command("say Sell 2 bread, please"))
  assert(ann:command("say sell dagger"))
  expect({ ann:count("arrow"), ann:count("bread"), ann:count("dagger"), ann:count("coin") }, { 3, 1, 1, 16 })
  assert(ann:equipped_in("hand"))
  expect({ ann:command("sell 4 arrows") }, { false, "there are only 3 arrows" })
end)

test("a full pack buys what joins a stack in it", function()
  local ann = customer()
  world.spawn("arrow", ann)
  ann:get("Container").capacity = #ann:children()
  assert(ann:command("buy 3 arrows"))
  expect({ ann:count("arrow"), #ann:children() }, { 4, 5 })
end)

test("what is in a locked box is not spent, sold or eaten", function()
  local ann = customer()
  local box = world.spawn("bag", ann, { Lock = { key = "brass" } })
  for _, item in ipairs(ann:children()) do item:move(box) end
  for _, line in ipairs { "buy key", "sell bread", "say sell bread", "sell all", "eat", "eat bread" } do
    ann:command(line)
  end
  assert(ann:damage(15))
  expect({ box:count("coin"), box:count("bread"), #ann:children() }, { 10, 1, 1 })
end)
