-- Plays each dungeon's tune to its player. Music is not saved, so it starts anew at each arrival and login.
local TUNES = {
  town = "assets/sounds/town.wav",
  ["caves/deep"] = "assets/sounds/cave.wav",
  ["caves/grotto"] = "assets/sounds/cave.wav",
}

local Music = realm.property("Music")

function Music:play(player)
  if player == self.object then player:music(TUNES[realm.dungeon()]) end
end

function Music:on_arrived(traveller) self:play(traveller) end
function Music:on_login(player) self:play(player) end
