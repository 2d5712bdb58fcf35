local function keep(x, y) return world.place("keep", x, y) end
local function wounds(object) return object:get("Health").max - object:get("Health").points end
local function dummy(cell) return world.spawn("dummy", cell, { Health = { max = 9000, points = 9000 } }) end
local function vault_door() return keep(3, 1):objects("Door")[1] end

local function armed(name, cell, weapon)
  local player = world.player(name, cell)
  assert(player:equip(world.spawn(weapon, player)))
  return player
end

-- Ann stands in the doorway of the vault, having come from the hall.
local function in_the_doorway()
  local ann = world.player("Ann", keep(4, 1))
  world.spawn("key", ann)
  ann:walk("w")
  assert(ann:walk("w"))
  return ann
end

local function lock_the_vault()
  vault_door():get("Door").open = false
  vault_door():get("Lock").locked = true
  expect(vault_door():get("Door").open, false)
end

test("nothing is reached or struck between two walls that meet at a corner", function()
  local ann = armed("Ann", keep(10, 6), "sword")
  local bread, victim = world.spawn("bread", keep(9, 7)), dummy(keep(9, 7))
  expect({ ann:can_reach(bread), ann:pick_up(bread) == true, ann:strike(victim) == true }, { false, false, false })
  for _, what in ipairs { "primary", "secondary" } do
    assert(ann:interact(what, victim))
    world.wait(1000)
  end
  expect(wounds(victim), 0)

  keep(9, 6):objects("Obstacle")[1]:remove()
  assert(ann:interact("primary", victim))
  world.wait(1000)
  assert(wounds(victim) > 0 and ann:can_reach(bread))
end)

test("nor does a command, a spell, an archer or a trade pass there", function()
  local ann = world.player("Ann", keep(10, 6))
  ann:add("Mana")
  for _, kind in ipairs { "teller", "courier", "shopkeeper", "dummy" } do world.spawn(kind, keep(9, 7)) end
  local bob = world.player("Bob", keep(9, 7))
  expect({ ann:can_see(bob), ann:can_hit(bob), ann:can_hit(keep(11, 5)) }, { true, false, true })
  for _, line in ipairs { "deposit 1", "mail bob bread saying hi", "buy key", "sell bread", "firebolt", "trade bob" } do
    assert(not ann:command(line), line)
  end
  expect(select(2, ann:command("talk to teller")), "a wall is between you and the bank teller")
  bob:log_out()
  world.spawn("goblin archer", keep(9, 7))
  assert(ann:walk("e") and ann:walk("w"))
  ann:heal(20)
  world.wait(8000)
  expect(wounds(ann), 0)
end)

test("nobody is shut in by one who keeps closing the door", function()
  local ann, bob = world.player("Ann", keep(7, 4)), world.player("Bob", keep(7, 2))
  local door = keep(7, 3):objects("Door")[1]
  ann:walk("n")
  expect(select(2, bob:close(door)), "Ann is holding it open")
  assert(ann:close(door) and ann:open(door))
  world.wait(3100)
  assert(bob:close(door))
end)

test("a name that is out of reach gives nothing to a neighbour whose name begins so", function()
  local ann = world.player("Ann", keep(5, 1))
  world.player("Bobby", keep(6, 1))
  world.player("Chester", keep(4, 1))
  world.player("Bob"):log_out()
  world.spawn("chest", keep(9, 1))
  assert(not ann:command("give 3 coins to bob") and not ann:command("give 3 coins to chest"))
  assert(ann:command("give 3 coins to bobb"))
  expect(ann:count("coin"), 7)
end)

test("a keeper does not repeat a player's words", function()
  local ann, bob = world.player("Ann", keep(5, 1)), world.player("Bob", keep(6, 1))
  world.spawn("shopkeeper", keep(7, 1))
  assert(ann:command("ignore bob") and bob:command("say sell your soul"))
  assert(world.told(bob):find('no "your soul"') and not world.told(ann):find("soul"))
end)

test("an offer is void once its bag has changed, and lapses while its taker is away", function()
  local ann, bob = world.player("Ann", keep(5, 1)), world.player("Bob", keep(6, 1))
  world.spawn("bag", bob)
  assert(bob:command("give bag to ann") and bob:command("put coins in bag"))
  assert(select(2, ann:command("gift accept")):find("has changed"))
  assert(bob:command("take coins from bag"))
  ann:log_out()
  world.wait(31000)
  ann:log_in()
  assert(select(2, ann:command("gift accept")):find("no"))
  expect(bob:count("bag"), 1)
end)

test("creatures that meet at a corner bar no reach", function()
  local ann = world.player("Ann", keep(8, 1))
  dummy(keep(9, 1))
  dummy(keep(8, 2))
  assert(ann:pick_up(world.spawn("bread", keep(9, 2))))
end)

test("an arrow flies over water, but not through a corner", function()
  local ann = armed("Ann", keep(11, 5), "bow")
  world.spawn("arrow", ann, { Stack = { count = 5 } })
  local function shoot(victim)
    assert(ann:interact("primary", victim, 1000))
    world.wait(2000)
    return wounds(victim)
  end
  local sealed = dummy(keep(9, 7))
  assert(ann:can_see(sealed))
  expect(shoot(sealed), 0)
  assert(ann:move(keep(5, 2)))
  expect(shoot(dummy(keep(9, 2))), 8)
end)

test("a weapon that is taken up in mid-swing lends a fist no force", function()
  local ann, victim = world.player("Ann", keep(8, 1)), dummy(keep(9, 1))
  local sword = world.spawn("sword", ann)
  assert(ann:unequip(ann:equipped_in("hand")))
  assert(ann:command("attack"))
  assert(ann:equip(sword))
  world.wait(1000)
  expect(wounds(victim), 0)
end)

test("one who logs out in a doorway that is then locked comes back on the side it came from", function()
  local ann = in_the_doorway()
  ann:log_out()
  lock_the_vault()
  ann:log_in()
  expect(ann:cell(), keep(4, 1))

  ann:walk("w")
  assert(ann:walk("wwe"))
  ann:log_out()
  lock_the_vault()
  ann:log_in()
  expect(ann:cell(), keep(2, 1))
end)

test("one who is sent onto a locked door lands outside", function()
  local ann = world.player("Ann")
  assert(ann:transfer("keep", { 3, 1 }))
  expect(ann:cell(), keep(4, 1))
end)

test("a traveller to a full dead end does not land beyond its walls", function()
  for x = 1, 3 do dummy(keep(x, 6)) end
  local function send()
    local traveller = world.spawn("dummy", world.place("town", 15, 6))
    assert(traveller:transfer("keep", { 1, 6 }))
    return traveller:cell()
  end
  expect({ send(), send() }, { keep(4, 6), keep(1, 6) })
end)

test("logging in does not get one past a guard", function()
  local ann, other = world.player("Ann", keep(1, 6)), dummy(keep(4, 6))
  dummy(keep(2, 6))
  ann:log_out()
  assert(other:move(keep(1, 6)))
  ann:log_in()
  expect(ann:cell(), keep(1, 6))
end)

test("one whose cell was walled comes out through the new walls, or else at the start", function()
  local ann = world.player("Ann", keep(1, 6))
  local function wall_in(from, to)
    ann:log_out()
    for x = from, to do world.spawn("wall", keep(x, 6)) end
    ann:log_in()
    return ann:cell()
  end
  expect(wall_in(1, 3), keep(4, 6))
  expect(wall_in(4, 4), world.place("town", 22, 10))
end)

test("leaving resets neither a cooldown nor an effect", function()
  local ann = armed("Ann", keep(8, 1), "sword")
  assert(ann:apply_effect("poison", 9000))
  assert(ann:command("special"))
  world.wait(1000)
  ann:log_out()
  world.wait(60000)
  ann:log_in()
  expect({ ann:has_effect("poison"), ann:can_interact("secondary") == true }, { true, false })
end)

test("a spawner makes nothing beyond a corner", function()
  world.spawn("", keep(9, 7), { Spawner = { prototype = "bread", count = 20 } })
  world.wait(100)
  expect(#keep(9, 7):objects("Portable"), 20)
end)

test("a spawner puts nothing where its kind is kept out", function()
  world.spawn("", keep(9, 7), { Ward = {}, Spawner = { prototype = "goblin", count = 1 } })
  world.wait(100)
  expect(#keep(9, 7):objects("Health"), 0)
end)

test("an idle player changes places once, and is then walked past", function()
  local ann, bob = world.player("Ann", keep(1, 6)), world.player("Bob", keep(2, 6))
  assert(ann:walk("e"))
  expect({ ann:cell(), bob:cell() }, { keep(2, 6), keep(1, 6) })
  assert(world.told(bob):find("Ann changes places with you"))
  world.wait(60000)
  assert(ann:walk("w"))
  expect({ ann:cell(), bob:cell() }, { keep(1, 6), keep(1, 6) })
end)

test("a player who walks, fights or is at work is not moved", function()
  local ann, bob = world.player("Ann", keep(1, 6)), world.player("Bob", keep(3, 6))
  for _, deed in ipairs {
    function() return bob:walk("w") end,
    function() return bob:damage(1) end,
    function() return bob:interact("use", world.spawn("potion", bob)) end,
  } do
    world.wait(10000)
    assert(deed())
    assert(ann:walk("ew"))
    expect(bob:cell(), keep(2, 6))
  end
end)

test("nobody is pushed through a portal, onto a hazard, out of a shelter or past a lock", function()
  local ann, bob = world.player("Ann", keep(1, 6)), world.player("Bob", keep(2, 6))
  for _, trap in ipairs {
    { keep(1, 6), { Portal = { dungeon = "town", to = "square" } } },
    { keep(1, 6), { Lava = {} } },
    { keep(3, 6), { Shrine = {} } },
    { keep(2, 6), { Door = { open = true }, Lock = { locked = false } } },
  } do
    local thing = world.spawn("", trap[1], trap[2])
    assert(ann:walk("e"))
    expect({ bob:cell(), wounds(bob) }, { keep(2, 6), 0 })
    thing:remove()
    assert(ann:walk("w"))
  end
end)

test("a player who stands on the stairs or at their end does not block them", function()
  local ann = world.player("Ann", keep(1, 6))
  world.player("Bob", keep(2, 6))
  world.player("Eve", keep(9, 1))
  world.spawn("", keep(2, 6), { Portal = { at = { 9, 1 } } })
  ann:walk("e")
  expect(ann:cell(), keep(9, 1))
end)

test("a door that closes sweeps out what was dropped in it", function()
  local ann = in_the_doorway()
  local bag = world.spawn("bag", ann)
  assert(ann:drop(bag))
  assert(ann:walk("w"))
  assert(ann:close(vault_door()))
  expect(bag:cell(), keep(2, 1))

  assert(ann:open(vault_door()))
  assert(bag:move(keep(3, 1)))
  lock_the_vault()
  expect(bag:cell(), keep(4, 1))
end)

test("a player steps over what it could lift, even with a full pack", function()
  local ann = world.player("Ann", keep(1, 6))
  ann:get("Container").capacity = #ann:children()
  local crate = world.spawn("item", keep(2, 6), { Obstacle = {} })
  world.spawn("item", keep(3, 6), { Obstacle = {}, Heavy = {} })
  assert(ann:walk("e"))
  assert(not ann:walk("e"))
  expect({ crate:place(), ann:get("Container").capacity }, { keep(2, 6), #ann:children() })
end)
