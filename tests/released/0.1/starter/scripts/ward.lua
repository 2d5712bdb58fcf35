-- Keeps all creatures but players off its cell. On stairs it holds monsters in their own cave,
-- where their den counts them. If they could leave, it would replace them without end.

---@class Ward: Property
local Ward = realm.property("Ward", {})

-- Paths ask this, so a chaser goes round.
function Ward:on_blocks(mover, cell)
  return cell == self.object:place() and mover ~= nil and mover ~= self.object
    and mover:get("Obstacle") ~= nil and not mover:get("Player")
end

-- Returning true cancels the move.
function Ward:on_moving(mover, _, to, cause)
  return cause ~= "admin" and to ~= nil and self:on_blocks(mover, to)
end
