-- Monsters are worth points to the player who slays them, in any dungeon. A service keeps the scores.
local Leaderboard = realm.property("Leaderboard", { scores = realm.store() })

function Leaderboard:on_message(topic, points, slayer_id)
  local slayer = topic == "kill" and realm.account(slayer_id)
  if slayer then self.scores:set(slayer.name, (self.scores:get(slayer.name) or 0) + points) end
end

function Leaderboard:on_question(_, reader)
  local account = realm.account(reader)
  return { best = self.scores:top(10), own = account and self.scores:get(account.name) or 0 }
end

local Bounty = realm.property("Bounty", { points = 1 })

function Bounty:on_died(victim, killer)
  if victim ~= self.object or not (killer and killer:get("Player")) then return end
  killer:leave_letter(realm.service("scores"), "kill", self.points)
  killer:cue { text = "+" .. self.points, color = "gold" }
end

local Herald = realm.property("Herald")

-- The reader is the question's value, so it comes back with the answer.
function Herald:on_talk(reader)
  self.object:ask(realm.service("scores"), "best", reader)
end

function Herald:on_answer(_, answer, reader)
  if not reader.exists then return end
  local menu = { title = "Heroes of the Hollow", picture = self.object, text = "Your score is " .. answer.own .. "." }
  for rank, entry in ipairs(answer.best) do menu[rank] = { entry.key, detail = tostring(entry.value) } end
  reader:menu(menu)
end

function Herald:on_unanswered()
  self.object:say("I have mislaid my scroll. Ask me later.")
end
