-- A private dungeon for each party. An Entrance outside creates it, and a Warden inside retires it.
--
-- A crash can lose a request or its answer, but not a timer. So both ask again on a timer, and
-- neither has to remember what it has asked.

---@class Entrance: Property
---@field template string a dungeon file
---@field to string a Marker in it
local Entrance = realm.property("Entrance", { template = "", to = "way in" })

local RETRY_MS = 3000

---The player who stands here, and the name of its dungeon. One with no party has its own.
---@return Object? player
---@return string name
function Entrance:guest()
  local player = self.object:cell():objects("Player")[1]
  if not player then return nil, "" end
  local party = player:get("Party").id
  return player, self.template .. "/" .. (party ~= "" and party or player.id)
end

function Entrance:ask()
  local player, name = self:guest()
  if not player then return end
  assert(self.object:create_dungeon(name, self.template)) -- This does no harm if it is there.
  self:after(RETRY_MS, "ask")
end

function Entrance:on_moved(mover)
  if mover:get("Player") then self:ask() end
end

function Entrance:on_timer()
  self:ask()
end

function Entrance:on_dungeon_answer(name, outcome)
  local player, wanted = self:guest()
  if not player or name ~= wanted then return end
  if outcome == "created" then
    player:transfer(name, self.to)
  else
    player:tell("The way is shut for now.")
  end
end

---@class Warden: Property
---@field template string
---@field empty_ms integer how long the dungeon outlasts its last player
---@field dungeon string where all that visitors left behind is sent
---@field to string a Marker there
local Warden = realm.property("Warden", { template = "", empty_ms = 5 * 60 * 1000, dungeon = "", to = "" })
Warden.range = { on_departed = "dungeon" }

-- Starts the wait afresh, but only in a party's copy: the template itself must stay.
function Warden:wait()
  if realm.dungeon():find(self.template .. "/", 1, true) == 1 then self:every(self.empty_ms, "retire") end
end

function Warden:on_added() self:wait() end
function Warden:on_departed() self:wait() end

function Warden:on_timer()
  if #realm.objects("Player") == 0 then
    assert(self.object:retire_dungeon(realm.dungeon(), self.dungeon, self.to))
  end
end
