-- Plays the sounds of what its player does and suffers, for all who can see it.

-- By the name of a `script` step in interactions/.
local STEPS = {
  swing = "assets/sounds/swing.wav",
  loose = "assets/sounds/bow.wav",
  gulp = "assets/sounds/drink.wav",
}

---@class Sounds: Property
local Sounds = realm.property("Sounds")
Sounds.range = { on_hurt = 8, on_died = 8, on_opened = 1 } -- An arrow flies eight cells.

function Sounds:on_interaction(name, actor)
  if STEPS[name] then actor:cell():cue { sound = STEPS[name] } end
end

function Sounds:on_hurt(victim, _, attacker)
  if victim == self.object or attacker == self.object then victim:cell():cue { sound = "assets/sounds/hit.wav" } end
end

function Sounds:on_died(victim, killer)
  if victim == self.object or killer == self.object then victim:cell():cue { sound = "assets/sounds/death.wav" } end
end

function Sounds:on_opened(door, actor)
  if actor == self.object then door:cell():cue { sound = "assets/sounds/door.wav" } end
end
