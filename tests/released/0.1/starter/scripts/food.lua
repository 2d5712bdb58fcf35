-- Whoever carries it eats it at the command "eat", or when a wound leaves them with half of their health or less.
local things = require("lib.things")

---@class Food: Property
---@field heals integer
local Food = realm.property("Food", { heals = 1 })

-- What is carried hears all that happens on its holder's cell.
function Food:on_hurt(victim)
  local health = victim:get("Health")
  if victim:holds(self.object) and health.points * 2 <= health.max then self:feed(victim) end
end

-- Returning true says that the command has been dealt with.
function Food:on_command(player, verb, text)
  if not player:holds(self.object) then return end
  local name = things.name(self.object)
  if verb == "help" then player:tell(("  %-28sheal %d"):format("eat " .. name, self.heals)) end
  if verb ~= "eat" or not name:find(text:lower(), 1, true) then return end
  self:feed(player)
  return true
end

---@param eater Object
function Food:feed(eater)
  assert(eater:heal(self.heals))
  eater:tell("You eat your " .. things.name(self.object) .. ", and feel better.")
  self.object:remove()
end
