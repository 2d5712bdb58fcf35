local Visitor = realm.property("Visitor", { mana = 10, class = "", quests = {} })
realm.property("Talker", {})
realm.property("Edible", {})

realm.panel {
  { bar = "Health.points", color = "red" },
  { bar = "Visitor.mana", max = 10, label = "Mana", color = "blue" },
  { value = "Visitor.class" },
  { effects = true },
  { log = "Visitor.quests" },
}

function Visitor:on_arrived(traveller)
  if traveller ~= self.object then return end
  traveller:music("assets/tune.wav")
  if self.class ~= "" then return end
  traveller:menu {
    title = "Who are you?",
    { "Juggler", command = "become juggler" },
    { "Mage", detail = "has spells", command = "become mage" },
    { "King", disabled = true },
  }
end

realm.command("become", { arguments = { "word" } }, function(player, class)
  player:get("Visitor").class = class
  player:get("Visitor").quests = { { title = "Say hello", text = "The elder is to the west." } }
end)

local function stall(text)
  local menu = { id = "stall", title = "Stall", text = text }
  for number = 1, 30 do
    menu[number] = { "Prize " .. number, detail = number .. " coins", picture = "apple",
                     command = "buy " .. number, keep = true }
  end
  menu[29] = { "Apples", picture = "apple", command = "buy", keep = true, amount = { most = 12, usual = 3 } }
  return menu
end

realm.command("talk", { label = "Talk", gesture = "click", arguments = { { "thing", having = "Talker" } } },
  function(player, elder)
    player:get("Visitor").quests = { { title = "Say hello", done = true }, { title = "Win a prize" } }
    player:menu {
      title = "Elder", text = "Welcome, <i>stranger</i>.", picture = elder,
      { "Show me the stall", command = "stall" },
      { "Sign the book", command = "sign", line = "What will you write?" },
      { "Leave for ever", command = "sign farewell", confirm = "Are you sure?" },
    }
  end)

realm.command("stall", {}, function(player) player:menu(stall("Take your pick.")) end)

realm.command("buy", { arguments = { "number" } }, function(player, number)
  player:update_menu(stall("You chose " .. number .. "."))
end)

realm.command("sign", { label = "Sign", key = "g", arguments = { "text" } }, function(player, text)
  player:tell("You write: " .. text)
end)

realm.command("zap", {
  label = "Zap", key = "1", icon = "*", cooldown_ms = 3000, arguments = { { "seen", having = "Health", range = 5 } },
}, function(player, foe)
  player:get("Visitor").mana = player:get("Visitor").mana - 2
  foe:place():cue { from = player, picture = { glyph = "✶", color = "orange" }, burst = true, color = "orange",
                    text = "Crackle!", sound = "assets/zap.wav" }
  foe:damage(7, player)
end)

realm.command("hurry", { label = "Hurry", key = "h", icon = "assets/apple.svg" }, function(player)
  player:apply_effect("haste", 90000)
  player:cue { sound = "assets/whoosh.wav", text = "Whoosh!" }
end)

realm.command("eat", { label = "Eat", arguments = { { "carried", having = "Edible" } } }, function(player)
  player:tell("Crunch.")
end)

realm.command("show", { label = "Show", gesture = "drag", arguments = { "carried", { "thing", after = "to" } } },
  function(player, item, other)
    player:tell(("You show the %s to %s."):format(item:get("Name").text, other:get("Name").text))
  end)

realm.command("bet", { label = "Bet", arguments = { "player", "number" } }, function(player, other, stake)
  other:tell(("%s bets you %d."):format(player:get("Name").text, stake))
end)

realm.command("banish", { label = "Banish", role = "admin", arguments = { "player" } }, function(_, other)
  other:tell("Begone!")
end)
