-- Each test gets a fresh realm. Time passes only in world.wait, so until then nothing wanders.

local HOUR_MS = 60 * 60 * 1000

---@param x integer
---@param y integer
local function town(x, y) return world.place("town", x, y) end

---@param player Object
---@param text string
local function expect_told(player, text)
  local told = world.told(player)
  assert(told:find(text, 1, true), "was told: " .. told)
end

local function customer() return world.player("Ann", town(25, 4)) end

test("a new player buys a key, opens the gate and reaches the caves", function()
  local ann = world.player("Ann")
  assert(not ann:walk("s"))
  expect_told(ann, "The shop is north")
  assert(ann:walk_to(town(25, 6)))
  assert(not ann:walk("n")) -- The first step opens the door.
  assert(ann:walk("nn"))
  expect_told(ann, "key 3")
  ann:say("buy key")
  assert(ann:walk_to(town(44, 6)))
  expect_told(ann, "Keys are sold")
  assert(not ann:walk("n"))
  assert(ann:walk("nnne"))
  expect(ann:dungeon(), "caves/upper")
end)

test("the shop sells for coins", function()
  local ann = customer()
  ann:say("Buy bread, please")
  expect({ ann:count("coin"), ann:count("bread") }, { 8, 2 })
  expect_told(ann, "please\nshopkeeper says: One bread")
end)

test("the shop buys at half price, and only what one has", function()
  local ann = customer()
  ann:say("sell bread")
  ann:say("sell bread")
  expect({ ann:count("coin"), ann:count("bread") }, { 11, 0 })
  expect_told(ann, 'You carry no "bread"')
end)

test("the shop tells the bridge which item it has sold or bought", function()
  local ann = customer()
  world.spawn("coin", ann):get("Stack").count = 100
  ann:say("buy sword")
  local carried = ann:children()
  local id = carried[#carried].id
  ann:say("sell sword")
  local trades = world.emitted()
  expect(#trades, 2)
  for _, trade in ipairs(trades) do assert(trade.json:find(id, 1, true), trade.json) end
end)

test("the shop turns down the poor, the laden and the confused", function()
  local ann = customer()
  ann:say("buy sword")
  expect_told(ann, "you are short")
  ann:say("buy goblin")
  expect_told(ann, "My prices")
  ann:get("Container").capacity = #ann:children()
  ann:say("buy key")
  expect_told(ann, "pack is full")
  expect({ ann:count("coin"), ann:count("sword"), ann:count("key") }, { 10, 0, 0 })
end)

test("a trade that fails halfway gives the coins back", function()
  local ann, walls = customer(), #world.all("town", "wall")
  world.find("town", "shopkeeper"):get("Shop").prices = { wall = 1 }
  ann:say("buy wall")
  expect_told(ann, "cannot be carried")
  expect({ ann:count("coin"), #world.all("town", "wall") }, { 10, walls })
end)

test("the gate stays shut without a key, and there is no way round", function()
  local ann = world.player("Ann", town(44, 6))
  assert(not ann:walk("n"))
  assert(not ann:walk("n"))
  expect_told(ann, "locked")
  expect(ann:path_to(town(44, 3)), nil)
end)

test("the gate lets a friend follow, locks itself, and opens from the inside", function()
  for _, rat in ipairs(world.all("town", "rat")) do rat:remove() end
  local gate, ann = world.find("town", "gate"), world.player("Ann", town(44, 6))
  world.spawn("key", ann)
  ann:walk("n")
  assert(ann:walk("nnee"))
  local bob = world.player("Bob", town(44, 6))
  world.wait(30000)
  assert(bob:walk("nnn"))

  world.wait(10000)
  expect({ gate:get("Door").open, gate:get("Lock").locked }, { false, true })
  assert(bob:walk("ss"))
end)

test("a monster cannot pass the gate even while it is open", function()
  world.find("town", "gate"):get("Door").open = true
  local moved, _, property = world.spawn("goblin", town(44, 4)):walk("s")
  expect({ moved, property }, { false, "Ward" })
end)

test("a crop ripens in six hours, running or not, and again after the harvest", function()
  local vine = world.find("town", "pumpkin vine")
  local ann = world.player("Ann", vine:cell():offset(0, -1))
  assert(ann:walk("s"))
  expect_told(ann, "not ripe")
  for harvest = 1, 2 do
    world.restart(3 * HOUR_MS)
    world.restart(3 * HOUR_MS - 2000)
    expect(vine:get("Crop").ripe, false)
    world.wait(2000)
    expect(vine:get("Graphic").color, "orange")
    expect(vine:get("Sprite").x, vine:get("Crop").ripe_sprite_x)
    for _, villager in ipairs(world.all("town", "villager")) do villager:remove() end
    assert(ann:walk("nsns"))
    expect(ann:count("pumpkin"), harvest)
  end
end)

test("coins that are picked up join the player's stack", function()
  local ann = world.player("Ann")
  local things = #ann:children()
  assert(ann:pick_up(world.spawn("coin", ann:cell())))
  expect({ ann:count("coin"), #ann:children() }, { 11, things })
end)

test("players hear each other, and a bump does not hurt", function()
  local ann, bob = world.player("Ann"), world.player("Bob", town(23, 10))
  ann:say("hello")
  ann:walk("e")
  expect(world.told(bob), "Ann says: hello")
end)

test("a player eats what it carries, once", function()
  local ann = world.player("Ann")
  ann:damage(7)
  assert(ann:command("eat bread"))
  expect(ann:get("Health").points, 19)
  assert(not ann:command("eat bread"))
end)

test("with no name, a player eats whatever food it has", function()
  local ann = world.player("Ann")
  world.spawn("pumpkin", ann)
  assert(not ann:command("eat lantern"))
  assert(ann:command("eat") and ann:command("eat"))
  expect({ ann:command("eat") }, { false, "you have nothing to eat" })
end)

test("the town has music, and the upper caves have none", function()
  local ann = world.player("Ann")
  expect(world.cues(ann)[1].sound, "assets/sounds/town.wav")
  assert(ann:transfer("caves/upper", "entrance"))
  local cue = world.cues(ann)[1]
  expect({ cue.kind, cue.sound or "" }, { "music", "" })
end)
