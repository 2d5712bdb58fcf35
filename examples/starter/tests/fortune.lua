-- Players give random commands, between logouts and restarts. However they fall, things come and go only by the
-- shop's prices, and no pack passes its capacity. `realmctl test --seed N fortune` tries other luck.
local COMMANDS = 1000 -- at least; it goes on until each of these has worked
local VERBS = { "take", "drop", "put", "give", "accept", "split", "sell", "deposit", "withdraw", "mail", "offer" }
local KINDS = { "coin", "arrow", "bread", "dagger", "lantern", "bag", "key", "shield" }
local NAMES = { "Ann", "Bob", "Bag" }

local function any(list) return list[math.random(#list)] end

local function has_all(set, keys)
  for _, key in ipairs(keys) do
    if not set[key] then return false end
  end
  return true
end

local WORDS = {
  NAME = function() return any(NAMES) end,
  NUMBER = function() return any { "1", "1", "2", "2", "3", "5", "0", "-1", "two", "40", "99999999999999999999" } end,
  KIND = function() return any(KINDS) end,
  HOLDER = function() return any { "bag", "bag", "2.bag", "chest", "chest", "box" } end,
  THING = function()
    return any { "KIND", "KIND", "KIND", "KINDs", "NUMBER KINDs", "NUMBER coins", "NUMBER arrows", "2.KIND", "a KIND",
      "all KINDs", "all", "box" }
  end,
}
local LINES = {
  "take THING", "take THING", "take all", "take THING from HOLDER", "drop THING", "put THING in HOLDER",
  "give THING to NAME", "give THING to NAME", "accept", "gift accept NAME", "gift decline", "split NUMBER coins",
  "split NUMBER arrows", "equip THING", "unequip THING", "open HOLDER", "lock box", "unlock box",
  "look THING", "inventory",
  "buy NUMBER KINDs", "say buy KIND", "sell THING", "say sell THING", "deposit NUMBER coins", "withdraw NUMBER",
  "mail NAME THING saying hello", "collect", "trade NAME", "trade NAME", "offer THING", "offer THING", "decline",
}

local function any_line()
  local line, changes = any(LINES), 1
  while changes > 0 do
    line, changes = line:gsub("%u%u+", function(word) return WORDS[word]() end)
  end
  return line
end

---Three players, with small packs and small quivers, within reach of each other and of all who deal in things.
local function set_the_scene()
  local square = world.place("town", "square")
  for _, kind in ipairs { "villager", "rat" } do
    for _, passer in ipairs(world.all("town", kind)) do passer:remove() end
  end
  for _, kind in ipairs { "shopkeeper", "teller", "courier", "chest" } do world.spawn(kind, square:offset(0, 1)) end
  local players = {}
  for i, name in ipairs(NAMES) do
    local player = world.player(name, square)
    player:get("Container").capacity = 8 + i
    world.spawn("coin", player, { Stack = { count = 200 } })
    world.spawn("arrow", player, { Stack = { count = 9, max = 12 } })
    world.spawn("bag", player)
    players[i] = player
  end
  local lock = { key = "iron", locked = false }
  world.spawn("key", players[1])
  world.spawn("bag", square, { Name = { text = "box" }, Lock = lock })
  return players
end

---How many there are of each kind, in the town and in the bank.
local function census()
  local counts = {}
  for _, kind in ipairs(KINDS) do
    counts[kind] = 0
    for _, item in ipairs(world.all("town", kind)) do
      local stack = item:get("Stack")
      counts[kind] = counts[kind] + (stack and stack.count or 1)
      local container = kind == "bag" and item:get("Container")
      assert(not container or #item:children() <= container.capacity, "a bag is overfull")
    end
  end
  for _, entry in ipairs(world.service("bank"):get("Vault").balances:range()) do
    counts.coin = counts.coin + entry.value
  end
  return counts
end

---Books what the shop says that it has bought and sold.
local function book_trades(counts, prices)
  local trades = 0
  for _, event in ipairs(world.emitted()) do
    local coins = tonumber(event.json:match('"coins":(%d+)'))
    local bought, sold = event.json:match('"bought":"(%a+)"'), event.json:match('"sold":"(%a+)"')
    if bought then counts.coin, counts[bought] = counts.coin - coins, counts[bought] + coins // prices[bought] end
    if sold then counts.coin, counts[sold] = counts.coin + coins, counts[sold] - coins // (prices[sold] // 2) end
    trades = trades + 1
  end
  return trades
end

test("fortune: random commands make and destroy nothing, and overfill no pack", function()
  local players = set_the_scene()
  local prices = world.find("town", "shopkeeper"):get("Shop").prices
  local expected, trades, obeyed = census(), 0, {}
  for turn = 1, 10 * COMMANDS do
    local player, line = any(players), any_line()
    if player:command(line) then obeyed[line:match("%a+")] = true end
    if line:find("^trade") then any(players):command("trade " .. player:name()) end
    local menu = world.menu(player)
    local agrees = menu and #menu > 0 and (menu.id == "collect" or menu.id == "trade" and math.random(4) == 1)
    if agrees then player:choose(1) end
    assert(#player:children() <= player:get("Container").capacity, line .. " has overfilled a pack")
    if turn % 20 == 0 then
      world.wait(turn % 100 == 0 and 30000 or 100)
      trades = trades + book_trades(expected, prices)
      -- Coins for a full pack without a purse wait off the map. With room for them they come, and are counted.
      for _, each in ipairs(players) do
        local pack = each:get("Container")
        assert(#each:children() <= pack.capacity, "a pack is overfull after turn " .. turn)
        pack.capacity = pack.capacity + 1
        world.wait(1100)
        pack.capacity = pack.capacity - 1
        if #each:children() > pack.capacity then assert(each:command("deposit all coins")) end
      end
      expect(census(), expected)
      if turn >= COMMANDS and trades > 10 and has_all(obeyed, VERBS) then return end
      if turn % 200 == 0 then world.restart() end
      player:log_out()
      player:log_in()
    end
  end
  error("even so many commands did not try everything")
end)
