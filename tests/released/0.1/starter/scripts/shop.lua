-- A keeper who answers "buy bread" and "sell bread", and pays half of what it asks.
local things = require("lib.things")

---@class Shop: Property
---@field prices table<string, integer> in coins, by prototype
local Shop = realm.property("Shop", { prices = {} })
Shop.range = { on_said = 4, on_moved = 1 }

function Shop:on_moved(mover, from)
  if mover:get("Player") and from:distance(self.object) > 1 then self:offer() end
end

function Shop:on_bumped(mover)
  if mover:get("Player") then self:offer() end
end

function Shop:on_said(speaker, text)
  if not speaker:get("Player") then return end
  local verb, ware = text:lower():match("^%s*(%a+)%s*(%a*)")
  if verb ~= "buy" and verb ~= "sell" then return end
  local price = self.prices[ware]
  if not price then return self:offer() end
  -- A trade is all or nothing: at an assert that fails, realm.try undoes the steps before it.
  local _, answer = realm.try(verb == "buy" and self.sell or self.buy, speaker, ware, price)
  self.object:say(answer)
end

function Shop:offer()
  local wares = {}
  for ware, price in pairs(self.prices) do wares[#wares + 1] = ware .. " " .. price end
  self.object:say("My prices: " .. table.concat(wares, ", ") .. ". Say buy or sell, and what.")
end

---@param customer Object
---@param ware string
---@param price integer
---@return string answer
function Shop.sell(customer, ware, price)
  assert(customer:spend("coin", price), "That is " .. price .. " coins, and you are short.")
  assert(#customer:children() < customer:get("Container").capacity, "Your pack is full.")
  local item = realm.spawn(ware, customer:cell())
  assert(customer:pick_up(item))
  realm.emit("trade", { customer = things.name(customer), bought = ware, id = item.id, coins = price })
  return "One " .. ware .. " for " .. price .. " coins. Thank you!"
end

---@param customer Object
---@param ware string
---@param asking integer
---@return string answer
function Shop.buy(customer, ware, asking)
  local price = asking // 2
  assert(price > 0, "That is worth nothing to me.")
  local wares = realm.instances(ware)
  assert(customer:spend(ware, 1), "You have no " .. ware .. " to sell.")
  local id = things.id_of_gone(wares) -- for `realmctl trace`
  local coins = realm.spawn("coin", customer)
  coins:get("Stack").count = price
  things.gather(coins)
  realm.emit("trade", { customer = things.name(customer), sold = ware, id = id, coins = price })
  return "I give you " .. price .. " for the " .. ware .. "."
end
