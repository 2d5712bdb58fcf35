-- A guild is a channel whose name a service has granted. One gets in by founding it, or by invitation.
local Guilds = realm.property("Guilds", { founders = realm.store() })

function Guilds:on_question(_, name, asker_id)
  if not self.founders:get(name) then self.founders:set(name, asker_id) end
  return name ~= "all" and self.founders:get(name) == asker_id
end

local Member = realm.property("Member", { guild = "", invited_to = "" })

function Member:change(guild)
  if self.guild ~= "" then self.object:leave_channel(self.guild) end
  if guild ~= "" then assert(self.object:join_channel(guild)) end
  self.guild, self.invited_to = guild, ""
  self.object:tell(guild == "" and "You leave the guild." or ('You join %s. Try "chat %s hello".'):format(guild, guild))
end

function Member:on_answer(topic, granted, name)
  if topic == "found" and granted then self:change(name) end
  if topic == "found" and not granted then self.object:tell("That name is taken.") end
end

function Member:on_message(topic, guild, host_id)
  if topic ~= "invitation" then return end
  self.invited_to = guild
  local host = realm.account(host_id) or { name = "Someone" } -- The letter may have outlasted the account.
  self.object:tell(host.name .. " invites you to " .. guild .. ". See the guildmaster to join.")
end

local Guildmaster = realm.property("Guildmaster")
function Guildmaster:on_talk(player)
  local guild, invited_to = player:get("Member").guild, player:get("Member").invited_to
  player:menu {
    title = "Guilds", text = guild == "" and "You are in no guild." or "You are of the guild " .. guild .. ".",
    invited_to ~= "" and { "Join " .. invited_to, command = "guild join" },
    guild == "" and { "Found a guild", command = "guild found", line = "Name it, in one word." },
    guild ~= "" and { "Talk to the guild", command = "chat " .. guild, line = "What will you say?" },
    guild ~= "" and { "Invite a player", command = "guild invite", line = "Whom?" },
    guild ~= "" and { "Leave", command = "guild leave", confirm = "Leave " .. guild .. "?" },
  }
end

realm.command("guild", {
  help = "found NAME, invite NAME, join or leave", arguments = { "word", { "text", optional = true, name = "name" } },
}, function(player, deed, name)
  local member, guest = player:get("Member"), name and realm.account(name)
  if deed == "join" and member.invited_to ~= "" then return member:change(member.invited_to) end
  if deed == "join" then return false, "you have no invitation" end
  if deed == "found" then
    if not (name and name:match("^%a+$") and #name <= 20) then return false, "name it with up to 20 letters" end
    return player:ask(realm.service("guilds"), "found", name:lower())
  end
  if member.guild == "" then return false, "you are in no guild" end
  if deed == "leave" then return member:change("") end
  if deed ~= "invite" or not guest then return false, 'say "guild invite" and the name of a player' end
  if not player:utter(member.guild, guest.character) then return false, "you are muted, or they ignore you" end
  player:leave_letter(guest.character, "invitation", member.guild)
  player:tell("You invite " .. guest.name .. ".")
end)
