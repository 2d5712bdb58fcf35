-- A keeper who shows its wares, and sells them at "buy 5 arrows", whether that is said aloud or given as a command.
local things = require("lib.things")
local wares = require("lib.wares")

local Shop = realm.property("Shop", { prices = {} }) -- in coins, by prototype
Shop.range = { on_said = 4, on_moved = 1 }

function Shop:list(customer)
  local purse = customer:count("coin")
  local menu = { id = "shop", title = "Shop", picture = self.object, text = "You have " .. things.coins(purse) .. "." }
  for ware, price in pairs(self.prices) do
    menu[#menu + 1] = {
      (ware:gsub("^%l", string.upper)), detail = things.coins(price), picture = ware, command = "buy " .. ware,
      amount = { most = math.max(1, math.min(purse // price, 99)) }, disabled = purse < price, keep = true,
    }
  end
  return menu
end

function Shop:on_talk(customer) customer:menu(self:list(customer)) end

function Shop:on_moved(mover, from)
  if mover:get("Player") and from:distance(self.object) > 1 then self.object:say(wares.cry(self.prices)) end
end

function Shop:on_said(speaker, text) wares.hear(self.object, "Shop", "buy", speaker, text) end

function Shop:serve(customer, order, count)
  local ware, digits = wares.read(self.prices, order)
  if not ware then return self.object:say(wares.cry(self.prices)) end
  -- A sale is all or nothing: at an assert that fails, realm.try undoes the steps before it.
  local _, answer = realm.try(self.sell, customer, ware, count or digits or 1, self.prices[ware])
  customer:update_menu(self:list(customer))
  self.object:say(answer)
end

function Shop.sell(customer, ware, count, price)
  assert(count >= 1 and count <= 99, "I sell from 1 to 99 at a time.")
  local cost = things.coins(count * price)
  assert(customer:spend("coin", count * price), "That is " .. cost .. ", and you are short.")
  local sold = wares.hand_over(customer, ware, count, price)
  customer:cue { sound = "assets/sounds/coins.wav" }
  return (count == 1 and "One " .. ware or sold) .. " for " .. cost .. ". Thank you!"
end

realm.command("buy", {
  help = 'buy in a shop, as in "buy 5 arrows"',
  arguments = { { "number", optional = true, most = 99 }, { "text", optional = true, name = "ware" } },
}, function(player, count, order)
  local keeper = things.nearest(player, 4, "Shop")
  if not keeper then return false, "there is no shop here" end
  if not order then return keeper:get("Shop"):on_talk(player) end
  keeper:get("Shop"):serve(player, order, count)
end)
