-- Yes and no to a trade. Outside one they answer a gift, since that is what a player will try.
local offers = require("lib.offers")
local things = require("lib.things")
local GIVER = { "text", optional = true, name = "giver" }

realm.command("accept", {
  help = "take a gift; a trade's menu gives it too", arguments = { { "number", optional = true }, GIVER },
}, function(player, round, giver)
  local own = player:get("Trader")
  if not round and not own:other() then return player:command("gift accept " .. (giver or "")) end
  if not round then return false, "pick Accept on the trade's menu" end
  if not own:other() or round ~= own.round then return false, "those offers no longer stand" end
  own.accepted = true
  if not own:other().accepted then return things.tell({ player, own.partner }, player:name() .. " accepts.") end
  local done, why = realm.try(offers.swap, own, own:other())
  own:stop(done and "The trade is done." or "The trade is off: " .. why .. ".")
end)

realm.command("decline", { help = "call a trade off, or refuse a gift", arguments = { GIVER } }, function(player, giver)
  local own = player:get("Trader")
  if own.partner and not giver then return own:stop() end
  return player:command("gift decline " .. (giver or ""))
end)
