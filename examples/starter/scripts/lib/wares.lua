-- What shop.lua and sell.lua share. Prices are in coins, by prototype.
local things = require("lib.things")
local wares = {}

-- Any other word before a ware may be a number, such as "dozen", so it is not passed over.
local FILLERS = " a an the me some more of loaf loaves iron "

---Finds the ware, and any number in digits, in "the iron key", "arrows, please" or "arrow 5".
function wares.read(prices, order)
  for word in order:lower():gmatch("%a+") do
    local ware = prices[word] and word or word:match("(.+)s$")
    if prices[ware] then return ware, tonumber(order:match("%-?%d+") or "") end
    if not FILLERS:find(" " .. word .. " ", 1, true) then return end
  end
end

---Takes words that begin with the verb for that command. Of the keepers with the property, the nearest answers.
function wares.hear(keeper, property, verb, speaker, text)
  local first, order = text:match("^%s*(%a+)%s*(.-)[%s.!?]*$")
  if not first or first:lower() ~= verb or not speaker:get("Player") then return end
  if things.nearest(speaker, 4, property) ~= keeper then return end
  if order == "" then return keeper:say(wares.cry(keeper:get("Shop").prices)) end
  local done, why = speaker:command(verb .. " " .. order:gsub(",? please$", ""))
  -- A refusal can quote the speaker, so said aloud it would put those words in the keeper's mouth.
  if not done then speaker:tell(why:gsub("^%l", string.upper) .. ".") end
end

---What a keeper calls out.
function wares.cry(prices)
  local entries = {}
  for ware, price in pairs(prices) do entries[#entries + 1] = ware .. " " .. price end
  return "My prices: " .. table.concat(entries, ", ") .. ". Talk to me, or say buy or sell, and what."
end

---Makes so many of a ware in the customer's pack, or raises an error. It returns their name, as in "5 arrows".
function wares.hand_over(customer, ware, count, price)
  local item = realm.spawn(ware, customer:cell())
  if item:get("Stack") then item:get("Stack").count = count end
  local name, made = item:counted(count), things.count(item)
  local text = ("%s bought %s for %s"):format(customer:name(), item:counted(), things.coins(made * price))
  realm.emit("trade", { text = text, customer = customer:name(), bought = ware, id = item.id, coins = made * price })
  assert(item:get("Portable"), "That cannot be carried.")
  assert(customer:pick_up(item), "Your pack is full.")
  if made < count then wares.hand_over(customer, ware, count - made, price) end
  return name
end

return wares
