---@param player Object
---@param prototype string
local function slay(player, prototype)
  assert(world.spawn(prototype, player:cell():offset(-1, 0)):damage(100, player))
end

test("the herald ranks the kills of all dungeons, the best first", function()
  local ann = world.player("Ann", world.place("town", 30, 6))
  local bob = world.player("Bob", world.place("caves/upper", "entrance"))
  slay(ann, "rat")
  slay(ann, "goblin")
  slay(ann, "dummy")
  slay(bob, "wight")
  bob:log_out()
  world.restart()
  assert(ann:command("talk"))
  local menu = world.menu(ann)
  expect({ menu[1].label, menu[1].detail, menu[2].label, menu.text }, { "Bob", "10", "Ann", "Your score is 4." })
end)

test("the herald names ten at most", function()
  for rank = 1, 12 do world.service("scores"):get("Leaderboard").scores:set("hero" .. rank, rank) end
  local ann = world.player("Ann", world.place("town", 30, 6))
  assert(ann:command("talk"))
  expect({ #world.menu(ann), world.menu(ann)[10].label }, { 10, "hero3" })
end)
