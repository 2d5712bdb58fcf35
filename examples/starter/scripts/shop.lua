-- A keeper who answers "buy bread" and "sell bread", and pays half of what it asks.
--
-- A trade is all or nothing, because a handler that fails is undone. What a customer may well get
-- wrong is checked first and answered politely; every later step is an assert.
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
  if verb == "buy" then
    self:answer(self:sell_to(speaker, ware, price))
  else
    self:answer(self:buy_from(speaker, ware, price // 2))
  end
end

-- Said at once, an answer could reach listeners before the question. A letter to itself comes after.
---@param text string
function Shop:answer(text)
  self.object:send(self.object, "answer", text)
end

function Shop:on_message(topic, text)
  if topic == "answer" then self.object:say(text) end
end

function Shop:offer()
  local wares = {}
  for ware, price in pairs(self.prices) do wares[#wares + 1] = ware .. " " .. price end
  self:answer("My prices: " .. table.concat(wares, ", ") .. ". Say buy or sell, and what.")
end

---@param customer Object
---@param ware string
---@param price integer
---@return string answer
function Shop:sell_to(customer, ware, price)
  if customer:count("coin") < price then return "That is " .. price .. " coins, and you are short." end
  if #customer:children() >= customer:get("Container").capacity then return "Your pack is full." end
  assert(customer:spend("coin", price))
  assert(customer:pick_up(realm.spawn(ware, customer:cell())))
  return "One " .. ware .. " for " .. price .. " coins. Thank you!"
end

---@param customer Object
---@param ware string
---@param price integer
---@return string answer
function Shop:buy_from(customer, ware, price)
  if price == 0 then return "That is worth nothing to me." end
  if not customer:spend(ware, 1) then return "You have no " .. ware .. " to sell." end
  local coins = realm.spawn("coin", customer)
  coins:get("Stack").count = price
  things.gather(coins)
  return "I give you " .. price .. " for the " .. ware .. "."
end
