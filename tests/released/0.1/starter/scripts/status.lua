-- What this game adds to the status page of realm-sidecar. None of it runs without a [bridge].
local things = require("lib.things")

-- A board is read in its dungeon, this often.
realm.board("richest in town", "town", 2000, function()
  local rows = {}
  for _, player in ipairs(realm.objects("Player")) do
    rows[#rows + 1] = { name = things.name(player), purse = player:count("coin") }
  end
  table.sort(rows, function(a, b) return a.purse > b.purse end)
  return table.move(rows, 1, 10, 1, {})
end)

-- A sweep polls what has no event of its own, and each change becomes one.
realm.sweep("sky", "town", 10000, function()
  local date = realm.date()
  return { night = date.night, moon = date.moon }
end)

-- realm-sidecar send gift '{"prototype": "potion"}' leaves one on the square.
realm.bridge_command("gift", "town", function(args)
  return { id = realm.spawn(args.prototype, assert(realm.landmark("square"))).id }
end)
