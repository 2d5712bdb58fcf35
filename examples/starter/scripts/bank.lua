-- One bank for the whole realm. Coins travel as parcels, so each is always in a pack, in the vault or on its way.
local things = require("lib.things")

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
