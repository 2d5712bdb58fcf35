-- Sends a thing and a few words to any player. Both wait for one who is away. Menus ask for what the line lacks.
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
  }
end

local function post(sender, addressee, item, count, words)
  local parcel = goods.set_down(item, count)
  local contents = parcel:counted()
  assert(parcel:deliver(addressee.character, sender))
  local letter = { title = ("Mail from %s, with %s"):format(sender:name(), contents), text = words }
  sender:leave_letter(addressee.character, "mail", letter)
  sender:tell(("The courier takes %s for %s."):format(contents, addressee.name))
end

realm.command("mail", {
  help = "have a courier take a thing to any player",
  arguments = {
    { "word", name = "name" },
    { "carried", optional = true },
    { "number", optional = true },
    { "text", optional = true, after = "saying" },
  },
}, function(player, name, item, count, words)
  local addressee = realm.account(name)
  if #player:cell():near(1, "Courier") == 0 then return false, "there is no courier within reach" end
  if not addressee then return false, ('nobody is called "%s"'):format(name) end
  if addressee.character == player.id then return false, "that is you" end
  if words and not item then return false, 'name a thing that you carry, as in "mail bob bread saying hello"' end
  if item and (count or 1) > things.count(item) then return false, "you have only " .. item:counted() end
  local title, command = "Mail to " .. addressee.name, "mail " .. addressee.name
  if not item then
    player:menu(goods.add_choices({ title = title, text = "What will you send?" }, player, command))
  elseif not words then
    command = ("%s %s %d saying"):format(command, item.id, count or 1)
    player:menu { title = title, text = "Add a few words.", line = true, command = command }
  else
    post(player, addressee, item, count or 1, words)
  end
end)
