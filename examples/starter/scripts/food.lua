-- Whoever carries it eats it when a wound leaves them with half of their health or less.
local things = require("lib.things")

---@class Food: Property
---@field heals integer
local Food = realm.property("Food", { heals = 1 })

-- What is carried hears all that happens on its holder's cell.
function Food:on_hurt(victim)
  local health = victim:get("Health")
  if not victim:holds(self.object) or health.points * 2 > health.max then return end
  assert(victim:heal(self.heals))
  victim:tell("You eat your " .. things.name(self.object) .. ", and feel better.")
  self.object:remove()
end
