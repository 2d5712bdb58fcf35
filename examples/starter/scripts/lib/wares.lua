-- What shop.lua and sell.lua share. Prices are in coins, by prototype.
local things = require("lib.things")
local wares = {}

local NUMBERS = { two = 2, three = 3, four = 4, five = 5, six = 6, seven = 7, eight = 8, nine = 9, ten = 10 }

---Finds the ware and the count in "a key", "two arrows, please" or "arrow 5".
function wares.read(prices, order)
  local count = tonumber(order:match("%-?%d+") or "1")
  for word in order:lower():gmatch("%a+") do
    count = NUMBERS[word] or count
    local ware = prices[word] and word or word:match("(.+)s$")
    if prices[ware] then return ware, count end
  end
end

---What a keeper calls out.
function wares.cry(prices)
  local entries = {}
  for ware, price in pairs(prices) do entries[#entries + 1] = ware .. " " .. price end
  return "My prices: " .. table.concat(entries, ", ") .. ". Talk to me, or say buy or sell, and what."
end

---Makes so many of a ware in the customer's pack, or raises an error. It returns their name, as in "5 arrows".
function wares.hand_over(customer, ware, count, price)
  assert(#customer:children() < customer:get("Container").capacity, "Your pack is full.")
  local item = realm.spawn(ware, customer:cell())
  if item:get("Stack") then item:get("Stack").count = count end
  local name, made = item:counted(count), things.count(item)
  realm.emit("trade", { customer = customer:name(), bought = ware, id = item.id, coins = made * price })
  assert(customer:pick_up(item))
  if made < count then wares.hand_over(customer, ware, count - made, price) end
  return name
end

return wares
