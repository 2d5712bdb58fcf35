---@param player Object
---@param text string
local function expect_told(player, text)
  local told = world.told(player)
  assert(told:find(text, 1, true), "was told: " .. told)
end

local function founder()
  local ann = world.player("Ann", world.place("town", 20, 6))
  assert(ann:command("talk"))
  assert(ann:choose("Found a guild"))
  assert(ann:answer("Owls"))
  return ann
end

test("a guild's channel reaches its members anywhere, and nobody else", function()
  local ann, eve = founder(), world.player("Eve")
  local bob = world.player("Bob", world.place("caves/upper", "entrance"))
  assert(ann:command("guild invite bob"))
  assert(bob:command("guild join"))
  world.restart()
  expect(world.panel(bob).Guild, "owls")
  assert(ann:command("chat owls hoot"))
  expect_told(bob, "[owls] Ann: hoot")
  expect(world.told(eve), "")

  assert(bob:command("guild leave"))
  assert(ann:command("chat owls anybody?"))
  expect(world.told(bob), "You leave the guild.")
end)

test("joining takes an invitation, which waits for an absent player and serves once", function()
  local ann, bob = founder(), world.player("Bob", world.place("town", 19, 6))
  assert(not bob:command("guild join"))
  assert(not bob:command("guild invite bob"))
  bob:log_out()
  assert(ann:command("guild invite bob"))
  bob:log_in()
  world.wait(1000)
  expect_told(bob, "Ann invites you to owls")
  assert(bob:command("talk"))
  assert(bob:choose("Join owls"))
  assert(bob:command("guild leave"))
  assert(not bob:command("guild join"))
end)

test("a guild's name is one word that nobody else has", function()
  founder()
  local bob = world.player("Bob")
  for _, name in ipairs { "OWLS", "all" } do
    assert(bob:command("guild found " .. name))
    expect_told(bob, "That name is taken.")
  end
  assert(not bob:command("guild found night owls"))
  expect(world.panel(bob).Guild, nil)
end)

test("all players share the channel of the realm", function()
  local ann, bob = world.player("Ann"), world.player("Bob", world.place("caves/upper", "entrance"))
  assert(ann:command("chat all hello"))
  expect_told(bob, "[all] Ann: hello")
end)

test("an invitation outlasts the account of whoever sent it", function()
  local bob = world.player("Bob")
  local stranger = world.spawn("sign", world.place("town", 20, 8)) -- It has no account either.
  stranger:leave_letter(bob, "invitation", "owls")
  assert(bob:command("guild join"))
  expect(world.panel(bob).Guild, "owls")
end)
