-- Two players swap things. All stays in their packs until both have accepted the same round of offers.
local offers = require("lib.offers")

local Trader = realm.property("Trader", { partner = false, offer = {}, round = 0, accepted = false })

function Trader:other() -- There is another side once each has named the other.
  local other = realm.find(self.partner) and self.partner:get("Trader")
  if other and other.partner == self.object then return other end
end

function Trader:new_round()
  for _, side in ipairs { self, self:other() } do
    side.round, side.accepted = side.round + 1, false
    side.object:menu(offers.menu(side, side:other()))
  end
end

function Trader:stop(why)
  if not self.partner then return end
  for _, side in ipairs { self, self:other() } do
    side.partner, side.offer = false, {}
    side.object:update_menu { id = "trade" }
    side.object:tell(why or "The trade is off.")
  end
end

function Trader:on_moving(mover) if mover == self.object then self:stop() end end
function Trader:on_logout(player) if player == self.object then self:stop() end end

realm.command("trade", {
  help = "swap things with a player", label = "Trade", arguments = { { "player", range = 3, after = "with" } },
}, function(player, partner)
  local own = player:get("Trader")
  if own.partner ~= partner then own:stop() end
  own.partner = partner
  if own:other() then return own:new_round() end
  player:tell("You ask " .. partner:name() .. " to trade.")
  partner:tell(('%s asks to trade. Pick Trade on their menu, or type "trade %s".'):format(player:name(), player:name()))
end)

realm.command("offer", {
  help = "add to your side of a trade", arguments = { { "carried", several = true } },
}, function(player, lots)
  local own = player:get("Trader")
  if not own:other() then return false, "you are not trading" end
  for item, count in pairs(lots) do own.offer[item] = count end
  own:new_round()
end)
