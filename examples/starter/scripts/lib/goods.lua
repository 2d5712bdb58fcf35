-- For handing over what a player carries, in a trade or by mail.
local things = require("lib.things")
local goods = {}

---Adds a choice to the menu for each thing in the pack. It gives the command, with the thing and any amount.
function goods.add_choices(menu, player, command)
  for _, item in ipairs(player:children()) do
    local amount = things.count(item) > 1 and { most = things.count(item) } or nil
    menu[#menu + 1] = { item:counted(), picture = item, amount = amount, command = command .. " " .. item.id }
  end
  return menu
end

---Puts so many of an item on its owner's cell, and returns them. A stack splits there even if the pack is full.
function goods.set_down(item, count)
  local holder = item:parent()
  assert(item:move(item:cell()))
  if count >= things.count(item) then return item end
  local part = assert(item:split(count))
  assert(item:move(holder))
  return part
end

return goods
