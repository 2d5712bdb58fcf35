-- Sends things and a few words to any player, here or away. Menus ask for what the line lacks.
local goods = require("lib.goods")
local things = require("lib.things")

local Mailbox = realm.property("Mailbox", { letters = {} })

function Mailbox:on_message(topic, letter)
  if topic ~= "mail" then return end
  self.object:tell(letter.title .. ": " .. letter.text)
  self.letters = { letter, table.unpack(self.letters, 1, math.min(#self.letters, 9)) } -- The panel shows the last ten.
end

local Courier = realm.property("Courier")

function Courier:on_talk(player)
  player:menu {
    title = "Mail", picture = self.object, text = "I carry things to any player, here or away.",
    { "Send something", command = "mail", line = "Whom is it for?" },
    { "Collect", command = "collect" },
  }
end

local function post(sender, courier, addressee, item, count, words)
  local parcel = goods.set_down(item, count)
  local letter = { title = ("Mail from %s, with %s"):format(sender:name(), parcel:counted()), text = words }
  sender:tell(("The courier takes %s for %s."):format(parcel:counted(), addressee.name))
  sender:leave_letter(addressee.character, "mail", letter)
  if parcel.prototype == "coin" then return assert(parcel:deliver(addressee.character, sender)) end
  parcel:add("Postmark", { from = sender.id, to = addressee.character, sender = sender:name() })
  assert(parcel:move(courier))
  sender:leave_letter(addressee.character, "notice", "The courier keeps it until you collect it.")
end

realm.command("mail", {
  help = "have a courier take a thing to any player",
  arguments = {
    { "word", name = "name" },
    { "carried", optional = true, several = true },
    { "text", optional = true, after = "saying" },
  },
}, function(player, name, lots, words)
  local addressee, courier = realm.account(name), things.nearest(player, 1, "Courier")
  if not courier then return false, "there is no courier within reach" end
  if not addressee then return false, ('nobody is called "%s"'):format(name) end
  if addressee.character == player.id then return false, "that is you" end
  if words and not lots then return false, 'name a thing that you carry, as in "mail bob bread saying hello"' end
  local menu = { title = "Mail to " .. addressee.name, text = "What will you send?" }
  if not lots then return player:menu(goods.add_choices(menu, player, "mail " .. addressee.name)) end
  local first, amount = next(lots)
  if not words and not next(lots, first) then
    local command = ("mail %s %s %d saying"):format(addressee.name, first.id, amount)
    return player:menu { title = menu.title, text = "Add a few words.", line = true, command = command }
  end
  local note, why = player:utter(words or "(no words)", addressee.character) -- A note is speech, so mutes apply.
  if not note then return false, why end
  for item, count in pairs(lots) do post(player, courier, addressee, item, count, note) end
end)
