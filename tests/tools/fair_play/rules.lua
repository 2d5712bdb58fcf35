local Lava = realm.property("Lava")
function Lava:on_moved(mover) mover:damage(5) end

-- Holds off every blow within one cell.
local Shrine = realm.property("Shrine")
Shrine.range = { on_hurting = 1 }
function Shrine:on_hurting() return true end

local Heavy = realm.property("Heavy")
function Heavy:on_moving(mover) return mover == self.object end
