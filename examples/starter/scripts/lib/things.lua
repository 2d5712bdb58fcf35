-- What several scripts share. They get it with require("lib.things").
local things = {}

---@param object Object?
---@return string
function things.name(object)
  local name = object and object:get("Name")
  return name and name.text or "something"
end

---@param item Object
---@return integer count of its stack, or 1
function things.count(item)
  local stack = item:get("Stack")
  return stack and stack.count or 1
end

---How many of a prototype there are in a table of counts by item, such as a command gets for `several`.
---@param lots table<Object, integer>
---@param prototype string
---@return integer
function things.total(lots, prototype)
  local total = 0
  for item, count in pairs(lots) do
    if item.prototype == prototype then total = total + count end
  end
  return total
end

---Merges a stack into its like in the same holder now. The kit would do that once the handler is over.
---@param stack Object
function things.gather(stack)
  for _, other in ipairs(stack:place():objects("Stack")) do
    if stack:merge(other) and not stack.exists then return end
  end
end

---The nearest object with the property that no wall cuts off from the player.
---@param player Object
---@param range integer
---@param property string
---@return Object?
function things.nearest(player, range, property)
  for _, object in ipairs(player:cell():near(range, property)) do
    if player:can_hit(object) then return object end
  end
end

---@param count integer
---@return string
function things.coins(count)
  return count == 1 and "1 coin" or count .. " coins"
end

---Makes coins, and sends them as a parcel, which waits for one who is away or has no room.
---@param payer Object
---@param count integer
---@param payee Object|Id
function things.pay(payer, count, payee)
  local coins = realm.spawn("coin", payer:cell(), { Stack = { count = count } })
  assert(coins:deliver(payee, payer))
end

---@param players Object[]
---@param text string
function things.tell(players, text)
  for _, player in ipairs(players) do player:tell(text) end
end

return things
