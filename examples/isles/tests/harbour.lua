-- A content test has one realm, so these stop at the ferry. tests/tools/run_linked_test.sh goes across.

---@param player Object
---@param words string
local function expect_told(player, words)
  local told = world.told(player)
  assert(told:find(words, 1, true), "it was told: " .. told)
end

test("a pearl can be fetched from the reef, and another grows", function()
  local ann = world.player("Ann")
  world.wait(1000)
  for _, crab in ipairs(world.all("harbour", "crab")) do crab:remove() end
  local pearl = world.find("harbour", "pearl")
  assert(ann:walk_to(pearl:cell()))
  assert(ann:pick_up(pearl))
  assert(ann:walk_to(world.place("harbour", "quay")))
  world.wait(60000)
  expect(#world.all("harbour", "pearl"), 2)
end)

test("a pearl may leave only once it is declared, even in a bag", function()
  local ann = world.player("Ann")
  world.spawn("pearl", world.spawn("bag", ann))
  ann:walk("w")
  expect_told(ann, "a pearl must be declared")
  assert(not ann:command("declare"))

  assert(ann:walk("eeee"))
  assert(ann:command("declare"))
  expect_told(ann, "Stamped.")
  ann:walk("wwww")
  world.wait(1000)
  expect_told(ann, "hollow cannot be reached")
end)

test("a crab that is walked into is fought, and leaves doubloons", function()
  local ann = world.player("Ann", world.place("harbour", 20, 4))
  local crab = world.spawn("crab", world.place("harbour", 21, 4))
  for _ = 1, 3 do
    ann:walk("e")
    world.wait(500)
  end
  assert(not crab.exists)
  assert(ann:command("get doubloons"))
  expect(ann:count("doubloon"), 8)
end)

test("one who dies wakes on the quay, whole and with the pack", function()
  local ann = world.player("Ann", world.place("harbour", 20, 4))
  assert(ann:damage(100))
  expect({ ann:cell(), ann:get("Health").points, ann:count("doubloon") }, { world.place("harbour", "quay"), 20, 5 })
end)
