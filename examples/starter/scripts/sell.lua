-- A Dealer pays half of what its Shop asks: at Sell on an item's menu, a drag onto it, or "sell bread" said aloud.
local things = require("lib.things")
local wares = require("lib.wares")

local Dealer = realm.property("Dealer")
Dealer.range = { on_said = 4 }

function Dealer:buy(customer, item)
  local shop = self.object:get("Shop")
  local price = (shop.prices[item.prototype] or 0) // 2 * things.count(item)
  if price == 0 then return self.object:say("That is worth nothing to me.") end
  if #item:children() > 0 then return self.object:say("Empty it first.") end
  realm.emit("trade", { customer = customer:name(), sold = item.prototype, id = item.id, coins = price })
  local answer = "I give you " .. price .. " for the " .. item.prototype .. "."
  item:remove()
  things.gather(realm.spawn("coin", customer, { Stack = { count = price } }))
  customer:cue { sound = "assets/sounds/coins.wav" }
  customer:update_menu(shop:list(customer))
  self.object:say(answer)
end

function Dealer:on_said(speaker, text)
  local order = text:lower():match("^%s*sell%f[%A]%s*(.*)")
  if not order or not speaker:get("Player") then return end
  local prices = self.object:get("Shop").prices
  local ware = wares.read(prices, order)
  if not ware then return self.object:say(wares.cry(prices)) end
  for _, item in ipairs(realm.instances(ware)) do
    if speaker:holds(item) and speaker:can_reach(item) then return self:buy(speaker, item) end
  end
  self.object:say("You have no " .. ware .. " to sell.")
end

realm.command("sell", {
  help = "sell in a shop, for half the price", label = "Sell", gesture = "drag",
  arguments = { "carried", { "seen", having = "Dealer", range = 4, after = "to", name = "keeper" } },
}, function(player, item, keeper)
  keeper:get("Dealer"):buy(player, item)
end)
