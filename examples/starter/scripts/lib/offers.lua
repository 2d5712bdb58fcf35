-- Shows and swaps the offers of trade.lua. A side is a Trader, and its offer a table of counts, by item.
local goods = require("lib.goods")
local things = require("lib.things")
local offers = {}

local function describe(offer)
  local names = {}
  for item, count in pairs(offer) do
    if item.exists then names[#names + 1] = item:counted(count) end
  end
  return #names > 0 and table.concat(names, ", ") or "nothing"
end

function offers.menu(own, other)
  local menu = {
    id = "trade", title = "Trade with " .. other.object:name(),
    text = "You give " .. describe(own.offer) .. ". You get " .. describe(other.offer) .. ".",
    { "Accept", detail = "to get " .. describe(other.offer), command = "accept " .. own.round, keep = true },
    { "Decline", command = "decline" },
  }
  return goods.add_choices(menu, own.object, "offer")
end

---Raises an error unless all is as it was offered, and fits. All is set down first, so that two full packs can swap.
function offers.swap(one, other)
  local text = "%s gave %s to %s for %s"
  text = text:format(one.object:name(), describe(one.offer), other.object:name(), describe(other.offer))
  realm.emit("trade", { text = text })
  local takers = {}
  for _, side in ipairs { one, other } do
    for item, count in pairs(side.offer) do
      local is_at_hand = side.object:holds(item) and side.object:can_reach(item)
      assert(is_at_hand and things.count(item) >= count, "something offered is gone")
      assert(#item:children() == 0, "a bag must be empty") -- What is in it could have changed unseen.
      takers[goods.set_down(item, count)] = side.partner
    end
  end
  for item, taker in pairs(takers) do
    assert(item:move(taker), taker:name() .. " has no room")
    if item:get("Stack") then things.gather(item) end -- That frees its place for the next.
  end
end

return offers
