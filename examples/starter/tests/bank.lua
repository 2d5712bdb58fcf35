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

local function customer() return world.player("Ann", world.place("town", 22, 7)) end

---@param player Object
---@return integer[] coins in its pack, and in the bank
local function wealth(player)
  return { player:count("coin"), world.service("bank"):get("Vault").balances:get(player.id) or 0 }
end

test("coins that are paid in in town can be drawn in the caves", function()
  local ann = customer()
  assert(ann:command("talk"))
  assert(ann:choose("Deposit"))
  assert(ann:answer(7))
  expect_told(ann, "You have 7 coins in the bank.")
  world.restart()
  assert(ann:transfer("caves/upper", { 2, 2 }))
  assert(ann:command("talk"))
  assert(ann:choose("Withdraw"))
  assert(ann:answer(6))
  expect({ wealth(ann), #ann:children() }, { { 9, 1 }, 4 })
end)

test("one moves only the coins that one has, and only at a teller", function()
  local ann = customer()
  assert(not ann:command("deposit 11"))
  assert(ann:command("deposit 4"))
  assert(ann:command("withdraw 5"))
  expect_told(ann, "more than you have")
  assert(ann:move(world.place("town", "square")))
  assert(not ann:command("withdraw 1"))
  expect(wealth(ann), { 6, 4 })
end)

test("coins are named as people do, and join the purse in a full pack", function()
  local ann = customer()
  fill_pack(ann)
  assert(ann:command("deposit 5 coins"))
  assert(ann:command("withdraw two coins"))
  assert(not ann:command("deposit 1 bread"))
  expect({ wealth(ann), #ann:children() }, { { 7, 3 }, 20 })
end)

test("coins wait for room in a full pack, through a logout, a crash and a journey", function()
  local ann = customer()
  assert(ann:command("deposit all"))
  fill_pack(ann)
  assert(ann:command("withdraw 10"))
  expect(wealth(ann), { 0, 0 })
  ann:log_out()
  world.wait(2000)
  world.crash()
  ann:log_in()
  assert(ann:transfer("caves/upper", "entrance"))
  assert(ann:spend("lantern", 1))
  world.wait(1000)
  expect(wealth(ann), { 10, 0 })
end)

test("whenever the realm crashes, no coin is lost or doubled", function()
  local ann = customer()
  assert(ann:command("deposit 5"))
  world.restart()
  for delay_ms = 0, 1200, 100 do
    assert(ann:command(delay_ms % 200 == 0 and "deposit 1" or "withdraw 1"))
    world.wait(delay_ms)
    world.crash()
    world.wait(1000)
    expect(wealth(ann)[1] + wealth(ann)[2], 10)
  end
end)
