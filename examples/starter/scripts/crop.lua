-- Ripens by the clock on the wall. A player who steps on it then harvests it, and it grows again.
local things = require("lib.things")

local HOUR_MS = 60 * 60 * 1000

---@class Crop: Property
---@field fruit string a prototype
---@field grows_ms integer
---@field ripe boolean
---@field color string
---@field ripe_color string
---@field sprite_x integer where its picture starts, if it has a Sprite
---@field ripe_sprite_x integer
local Crop = realm.property("Crop", {
  fruit = "", grows_ms = 6 * HOUR_MS, ripe = false, color = "#7bd45a", ripe_color = "gold",
  sprite_x = 0, ripe_sprite_x = 0,
})

function Crop:on_added()
  self:sow()
end

function Crop:show(color, x)
  self.object:get("Graphic").color = color
  local sprite = self.object:get("Sprite")
  if sprite then sprite.x = x end
end

function Crop:sow()
  self.ripe = false
  self:show(self.color, self.sprite_x)
  -- Every timer is saved. With `downtime`, it also runs on while the realm is down.
  self:after(self.grows_ms, "ripen", { downtime = true })
end

function Crop:on_timer()
  self.ripe = true
  self:show(self.ripe_color, self.ripe_sprite_x)
end

function Crop:on_moved(mover)
  if not mover:get("Player") then return end
  if not self.ripe then return mover:tell("The " .. things.name(self.object) .. " is not ripe yet.") end
  local fruit = realm.spawn(self.fruit, self.object:cell())
  local taken = mover:pick_up(fruit)
  mover:tell("You harvest a " .. things.name(fruit) .. (taken and "." or ", and leave it on the ground."))
  self:sow()
end
