-- Mana, and two spells for those who have it. A refusal undoes the whole command: its cost and its cooldown too.
local Mana = realm.property("Mana", { points = 20, max = 20, regain_ms = 2000 })

function Mana:spend(cost)
  if self.points < cost then return false, ("that takes %d mana, and you have %d"):format(cost, self.points) end
  self:every(self.regain_ms, "regain")
  self.points = self.points - cost
  return true
end

function Mana:on_timer()
  self.points = math.min(self.points + 1, self.max)
  if self.points == self.max then self:cancel("regain") end
end

realm.command("firebolt", {
  help = "burn a foe, for 5 mana", label = "Firebolt",
  needs = "Mana", cooldown_ms = 2000, key = "1", icon = "assets/fire.png",
  arguments = { { "seen", having = "Health", range = 6, after = "at", name = "foe" } },
}, function(player, foe)
  if foe:get("Player") then return false, "you cannot burn another player" end
  local paid, why = player:get("Mana"):spend(5)
  if not paid then return false, why end
  foe:cell():cue {
    from = player, picture = { image = "assets/fire.png", glyph = "*" }, burst = true, color = "orange",
    sound = "assets/sounds/fire.wav", told = player:name() .. " hurls a bolt of fire.",
  }
  return foe:damage(6, player, "fire")
end)

realm.command("mend", {
  help = "heal yourself or a friend, for 8 mana", label = "Mend",
  needs = "Mana", cooldown_ms = 6000, key = "2", icon = "assets/mend.png",
  arguments = { { "player", range = 6, optional = true } },
}, function(player, friend)
  friend = friend or player
  local health = friend:get("Health")
  local healed = math.min(8, health.max - health.points)
  if healed == 0 then return false, "there is no wound to mend" end
  local paid, why = player:get("Mana"):spend(8)
  if not paid then return false, why end
  friend:cell():cue {
    text = "+" .. healed, burst = true, color = "#7bd45a",
    sound = "assets/sounds/mend.wav", told = friend:name() .. " is mended by " .. healed .. ".",
  }
  return friend:heal(healed)
end)
