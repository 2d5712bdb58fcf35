-- A property has saved fields, given here with their defaults, and handlers for events. Prototypes
-- and maps use it by name: Sign = { text = "Keep out" }.
--
-- The comments with three dashes are only for your editor.

---@class Sign: Property
---@field text string
local Sign = realm.property("Sign", { text = "" })

-- How many cells away a handler hears. One that is not named hears its own cell.
Sign.range = { on_moved = 1 }

function Sign:on_moved(mover, from)
  if from:distance(self.object) > 1 then self:show(mover) end
end

function Sign:on_bumped(mover)
  self:show(mover)
end

---@param reader Object
function Sign:show(reader)
  if reader:get("Player") then reader:tell("The sign says: " .. self.text) end
end
