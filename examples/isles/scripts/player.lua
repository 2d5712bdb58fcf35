-- Fights what it walks into, and wakes on the quay when it dies. A guest lives by these rules too.
local Player = realm.property("Player")
Player.range = { on_bumped = 1, on_hurt = 1, on_died = 1 }

function Player:on_bumped(mover, obstacle)
  if mover == self.object and obstacle:get("Health") and not obstacle:get("Player") then
    mover:interact("primary", obstacle)
  end
end

function Player:on_hurt(victim, amount, attacker)
  if victim == self.object then
    victim:tell(("You are pinched for %d, and have %d left."):format(amount, victim:get("Health").points))
  elseif attacker == self.object then
    attacker:tell(("You hit %s for %d."):format(victim:the(), amount))
  end
end

-- A guest that was destroyed would begin anew at home, without its quest or its pack.
function Player:on_died(victim, killer)
  if victim == self.object then
    assert(victim:revive())
    victim:tell("All goes dark. The tide washes you up on the quay, with all that you carried.")
    victim:transfer("harbour", "quay")
  elseif killer == self.object then
    killer:tell("You have slain " .. victim:the() .. ".")
  end
end

realm.panel {
  { bar = "Health.points", color = "#e05555" },
  { count = "doubloon", label = "Doubloons" },
  { count = "pearl", label = "Pearls" },
  { attribute = "attack", label = "Attack" },
  { attribute = "defense", label = "Defense" },
}
