-- A Dealer pays half of what its Shop asks: at Sell on an item's menu, a drag onto it, or "sell bread" said aloud.
local things = require("lib.things")
local wares = require("lib.wares")

local Dealer = realm.property("Dealer")
Dealer.range = { on_said = 4 }

function Dealer:buy(customer, item, count)
  local shop = self.object:get("Shop")
  local price = (shop.prices[item.prototype] or 0) // 2 * count
  if price == 0 then return self.object:say("That is worth nothing to me.") end
  if #item:children() > 0 then return self.object:say("Empty it first.") end
  local text = ("%s sold %s for %s"):format(customer:name(), item:counted(count), things.coins(price))
  realm.emit("trade", { text = text, customer = customer:name(), sold = item.prototype, id = item.id, coins = price })
  local answer = "I give you " .. price .. " for " .. (count > 1 and item:counted(count) or "the " .. item.prototype)
  if count < things.count(item) then item:get("Stack").count = things.count(item) - count else item:remove() end
  things.pay(self.object, price, customer)
  customer:cue { sound = "assets/sounds/coins.wav" }
  customer:update_menu(shop:list(customer))
  self.object:say(answer .. ".")
end

function Dealer:on_said(speaker, text) wares.hear(self.object, "Dealer", "sell", speaker, text) end

realm.command("sell", {
  help = "sell in a shop, for half the price", label = "Sell", gesture = "drag",
  arguments = {
    { "carried", several = true },
    { "seen", having = "Dealer", range = 4, after = "to", name = "keeper" },
  },
}, function(player, lots, keeper)
  for item, count in pairs(lots) do keeper:get("Dealer"):buy(player, item, count) end
end)
