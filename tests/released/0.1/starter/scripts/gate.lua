-- For a Door with a Lock, which see to the key. This locks it again once the players have passed,
-- and opens it from the inside, so that a friend without a key is never shut in.

---@class Gate: Property
---@field open_ms integer
---@field inside integer[] the step from the gate to the cell where it needs no key
local Gate = realm.property("Gate", { open_ms = 10000, inside = { 0, -1 } })
Gate.range = { on_moved = 1 }

function Gate:on_moved(mover, _, to)
  if mover:get("Player") and to == self.object:cell():offset(self.inside[1], self.inside[2]) then
    self.object:get("Lock").locked = false
    mover:open(self.object)
  end
end

function Gate:on_opened(door)
  if door == self.object then self:every(self.open_ms, "shut") end
end

function Gate:on_timer()
  if #self.object:cell():near(1, "Player") > 0 then return end
  local door = self.object:get("Door")
  door.open = false
  if door.open then return end -- Something lies in the doorway.
  self.object:get("Lock").locked = true
  self:cancel("shut")
end
