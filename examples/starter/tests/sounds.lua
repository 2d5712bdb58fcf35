local function sounds(player)
  local names = {}
  for _, cue in ipairs(world.cues(player)) do
    if cue.kind ~= "music" then names[#names + 1] = (cue.sound or ""):match("(%w+)%.wav$") end
  end
  return names
end

test("a bystander hears a blow, a hit and a death, once each", function()
  local ann = world.player("Ann", world.place("town", 19, 13))
  local bob = world.player("Bob", world.place("town", 18, 12))
  world.spawn("dummy", world.place("town", 19, 12)):get("Health").points = 1
  sounds(bob)
  assert(ann:command("attack"))
  world.wait(500)
  expect(sounds(bob), { "swing", "hit", "death" })
end)

test("a bow sounds as it is loosed", function()
  local ann = world.player("Ann")
  world.spawn("arrow", ann)
  assert(ann:equip(world.spawn("bow", ann)) and ann:command("hold attack"))
  world.wait(400)
  expect(sounds(ann), {})
  assert(ann:command("release"))
  world.wait(100)
  expect(sounds(ann), { "bow" })
end)
