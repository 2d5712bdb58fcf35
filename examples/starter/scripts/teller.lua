-- The counter of bank.lua: what a customer sees, and says to a teller.
local things = require("lib.things")
local MOST = 1000000 -- in one stack

local Teller = realm.property("Teller")
function Teller:on_talk(customer) customer:ask(realm.service("bank"), "balance") end

local Customer = realm.property("Customer")
function Customer:on_answer(topic, answer)
  if topic == "withdraw" then self.object:tell(answer) end
  if topic ~= "balance" then return end
  local purse = self.object:count("coin")
  self.object:menu {
    title = "Bank", picture = "coin", text = "You have " .. things.coins(answer) .. " in the bank.",
    { "Deposit", command = "deposit", amount = { most = math.max(purse, 1) }, disabled = purse == 0 },
    { "Withdraw", command = "withdraw", amount = { most = math.max(answer, 1) }, disabled = answer == 0 },
  }
end

function Customer:on_unanswered(_, _, target_id)
  if target_id == realm.service("bank") then self.object:tell("The bank is shut for now.") end
end

local TELLER = { "thing", having = "Teller", after = "at", name = "teller" }
local COINS = { "carried", several = true, optional = true, name = "coins" }

realm.command("deposit", {
  help = "put coins in the bank", arguments = { { "number", most = MOST, optional = true }, COINS, TELLER },
}, function(player, count, lots)
  if lots and things.total(lots, "coin") == 0 then return false, "the bank takes only coins" end
  count = count or lots and things.total(lots, "coin")
  if not count then return false, 'say how many, as in "deposit 5 coins" or "deposit all"' end
  local paid, why = player:spend("coin", count)
  if not paid then return false, why end
  things.pay(player, count, realm.service("bank"))
  player:tell("The teller takes " .. things.coins(count) .. ".")
end)

realm.command("withdraw", {
  help = "take coins out of the bank",
  arguments = { { "number", most = MOST }, { "word", optional = true, name = "coins" }, TELLER },
}, function(player, count, word)
  if word and not word:lower():match("^coins?$") then return false, "the bank has only coins" end
  player:ask(realm.service("bank"), "withdraw", count)
end)
