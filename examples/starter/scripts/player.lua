-- Fights what it walks into, reads its notices, and wakes at home when it dies.
local things = require("lib.things")

---@class Player: Property
---@field home string a dungeon
---@field bed string a Marker there
local Player = realm.property("Player", { home = "town", bed = "square" })
Player.range = { on_bumped = 1, on_hurt = 1, on_died = 1 }

function Player:on_bumped(mover, obstacle)
  if mover == self.object and obstacle:get("Health") and not obstacle:get("Player") then
    mover:interact("primary", obstacle)
  end
end

function Player:on_delivered(item)
  self.object:tell("You receive " .. item:counted() .. ".")
end

-- `tell` reaches only this dungeon. From elsewhere, scripts leave a letter with the topic "notice".
function Player:on_message(topic, text)
  if topic == "notice" then self.object:tell(text) end
end

function Player:on_hurt(victim, amount, attacker, kind)
  if victim == self.object then
    local verb = kind == "arrow" and "shoots" or "hits"
    local who = attacker and "The " .. things.name(attacker) or "Something"
    victim:tell(("%s %s you for %d. You have %d left."):format(who, verb, amount, victim:get("Health").points))
  elseif attacker == self.object then
    self.object:tell(("You hit the %s for %d."):format(things.name(victim), amount))
  end
end

function Player:on_died(victim, killer)
  if victim == self.object then
    assert(victim:revive())
    victim:tell("All goes dark. You wake in town, with all that you carried.")
    victim:transfer(self.home, self.bed)
  elseif killer == self.object then
    self.object:tell("The " .. things.name(victim) .. " dies.")
  end
end
