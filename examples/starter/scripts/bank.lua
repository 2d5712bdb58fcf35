-- One bank for the whole realm. Coins travel as parcels, so each is always in a pack, in the vault or on its way.
local things = require("lib.things")
local MOST = 1000000 -- in one stack

local Vault = realm.property("Vault", { balances = realm.store() })

function Vault:book(customer_id, change)
  local balance = (self.balances:get(customer_id) or 0) + change
  self.balances:set(customer_id, balance)
  self.object:leave_letter(customer_id, "notice", "You have " .. things.coins(balance) .. " in the bank.")
end

function Vault:on_delivered(coins, customer_id)
  if coins.prototype ~= "coin" then return end
  self:book(customer_id, things.count(coins))
  coins:remove()
end

function Vault:on_question(topic, count, customer_id)
  local balance = self.balances:get(customer_id) or 0
  if topic == "balance" then return balance end
  if topic ~= "withdraw" then return end
  if count > balance then return "That is more than you have in the bank." end
  self:book(customer_id, -count)
  things.pay(self.object, count, customer_id)
  return "The bank sends you " .. things.coins(count) .. ". If your pack is full, make room."
end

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

local AT_A_TELLER = { { "number", most = MOST }, { "thing", having = "Teller", after = "at", name = "teller" } }

realm.command("deposit", { help = "put coins in the bank", arguments = AT_A_TELLER }, function(player, count)
  local paid, why = player:spend("coin", count)
  if not paid then return false, why end
  things.pay(player, count, realm.service("bank"))
  player:tell("The teller takes " .. things.coins(count) .. ".")
end)

realm.command("withdraw", { help = "take coins out of the bank", arguments = AT_A_TELLER }, function(player, count)
  player:ask(realm.service("bank"), "withdraw", count)
end)
