-- Shoots the nearest player that it can see. Moves wake it, so it has no timer while it is alone.

local SIGHT = 6

---@class Archer: Property
---@field damage integer
---@field every_ms integer
---@field aiming boolean
local Archer = realm.property("Archer", { damage = 2, every_ms = 2000, aiming = false })
Archer.range = { on_moved = SIGHT, on_arrived = SIGHT, on_opened = SIGHT }

---@return Object?
function Archer:target()
  for _, player in ipairs(self.object:cell():near(SIGHT, "Player")) do
    if self.object:can_see(player, SIGHT) and self.object:can_hit(player) then return player end
  end
end

function Archer:look()
  local target = not self.aiming and self:target()
  if not target then return end
  target:tell("You hear a bow being drawn.")
  self.aiming = true
  self:every(self.every_ms, "shoot")
end

function Archer:on_moved(mover)
  if mover == self.object or mover:get("Player") then self:look() end
end

function Archer:on_arrived() self:look() end
function Archer:on_opened() self:look() end

function Archer:on_timer()
  local target = self:target()
  if target then
    target:damage(self.damage, self.object, "arrow")
  else
    self.aiming = false
    self:cancel("shoot")
  end
end
