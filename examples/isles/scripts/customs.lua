-- The customs officer reads passports, keeps pumpkins out, and lets a pearl leave only once it is declared.
realm.property("Declared")

local Customs = realm.property("Customs")
Customs.range = { on_arrived = 5 }

---@param traveller Object
---@return Object[] pearls those among it and all that it holds
local function undeclared(traveller)
  local pearls = {}
  for _, pearl in ipairs(realm.instances("pearl")) do
    if (pearl == traveller or traveller:holds(pearl)) and not pearl:get("Declared") then pearls[#pearls + 1] = pearl end
  end
  return pearls
end

-- Only what was made in another realm has a passport.
function Customs:on_arrived(traveller)
  if not traveller:get("Player") then return end
  local passport = traveller:passport()
  local greeting = passport and "A passport from " .. passport.realm .. ", and in good order." or "Good day, islander."
  self.object:say(greeting .. " The pearls are on the reef, to the east. Declare any that you take.")
end

-- These two are heard in the whole dungeon. A reason turns the traveller back, and its player reads it.
function Customs:on_entering_realm(traveller)
  if traveller.prototype == "pumpkin" or traveller:count("pumpkin") > 0 then
    return "pumpkins carry blight, so eat yours or leave it behind"
  end
end

function Customs:on_leaving_realm(traveller)
  if #undeclared(traveller) > 0 then
    return 'a pearl must be declared; go to the customs officer, and type "declare"'
  end
end

---@param traveller Object
function Customs:stamp(traveller)
  local pearls = undeclared(traveller)
  for _, pearl in ipairs(pearls) do pearl:add("Declared") end
  self.object:say(#pearls > 0 and "Stamped. Have a calm crossing." or "You have nothing to declare.")
end

function Customs:on_bumped(mover, obstacle)
  if obstacle == self.object and mover:get("Player") then self:stamp(mover) end
end

realm.command("declare", {
  help = "show your pearls to the customs officer", label = "Declare", gesture = "click",
  arguments = { { "thing", having = "Customs", after = "to", name = "officer" } },
}, function(player, officer)
  officer:get("Customs"):stamp(player)
end)
