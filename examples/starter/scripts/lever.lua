-- Makes something beside it, when the `script` step of "pull" in interactions/things.toml calls.

---@class Lever: Property
---@field makes string a prototype
---@field offset integer[] the step from the lever to where that appears
local Lever = realm.property("Lever", { makes = "dummy", offset = { 0, 1 } })

-- Returning true makes the step fail.
function Lever:on_interaction(name)
  if name ~= "pull" then return end
  local spot = self.object:cell():offset(self.offset[1], self.offset[2])
  if #spot:near(0, "Obstacle") > 0 then return true end
  realm.spawn(self.makes, spot)
  self.object:cell():cue { sound = "assets/sounds/lever.wav" }
end
