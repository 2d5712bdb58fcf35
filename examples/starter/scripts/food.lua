-- Whoever carries it eats it at the command "eat", or when a wound leaves them with half of their health or less.
local things = require("lib.things")

---@class Food: Property
---@field heals integer
local Food = realm.property("Food", { heals = 1 })

-- What is in a locked box is carried, but out of reach.
local function has(eater, food) return eater:holds(food) and eater:can_reach(food) end

-- What is carried hears all that happens on its holder's cell.
function Food:on_hurt(victim)
  local health = victim:get("Health")
  if has(victim, self.object) and health.points * 2 <= health.max then self:feed(victim) end
end

---@param eater Object
function Food:feed(eater)
  assert(eater:heal(self.heals))
  eater:tell("You eat your " .. things.name(self.object) .. ", and feel better.")
  eater:cell():cue { sound = "assets/sounds/eat.wav" }
  self.object:remove()
end

---@param eater Object
---@return Object?
local function any_food(eater)
  for _, food in ipairs(realm.objects("Food")) do
    if has(eater, food) then return food end
  end
end

-- The label puts Eat on the menu of all that has Food.
realm.command("eat", {
  help = "eat something that you carry, to heal", label = "Eat",
  arguments = { { "carried", having = "Food", optional = true, name = "food" } },
}, function(player, food)
  food = food or any_food(player)
  if not food then return false, "you have nothing to eat" end
  food:get("Food"):feed(player)
end)
