-- A class to pick, once. The menu comes at each login until then, and does not keep the player from walking.
local CLASSES = {
  warrior = function(player)
    player:add("Sprite", { y = 72 }) -- its rows of assets/creatures.png
    player:set_attribute("attack", 3)
    player:add("Health", { max = 25 })
    player:heal(5)
  end,
  mage = function(player)
    player:add("Sprite", { y = 144 })
    player:add("Mana")
    player:tell('You learn two spells: "firebolt" and "mend".')
  end,
}

local Class = realm.property("Class", { name = "" })

function Class:ask()
  self.object:menu {
    id = "class", title = "Choose a class",
    text = 'Choose now, or later with "class". Then talk to the elder, just east of the square.',
    { "Warrior", detail = "more attack and health", picture = "sword", command = "class warrior" },
    { "Mage", detail = "mana and two spells", picture = { image = "assets/fire.png" }, command = "class mage" },
  }
end

function Class:on_login(player)
  if player == self.object and self.name == "" then self:ask() end
end

realm.command("class", {
  help = "become a warrior or a mage",
  arguments = { { "word", optional = true, name = "class" } },
}, function(player, word)
  local class = player:get("Class")
  if class.name ~= "" then return false, "you are a " .. class.name .. " already" end
  if not word then return class:ask() end
  class.name = word:lower()
  local train = CLASSES[class.name]
  if not train then return false, "you can be a warrior or a mage" end -- This undoes the change of name.
  player:update_menu { id = "class" }
  player:tell("You are a " .. class.name .. '. Your quest log, in "status", says what to do next.')
  train(player)
end)
