-- The elder's quest. Its log, which the panel shows, always says what to do next.
local things = require("lib.things")
local STEPS = {
  meet = "Talk to the elder, just east of the square.",
  key = "Buy an iron key in the shop, north of the square.",
  hunt = "Open the gate in the north-east, go down to the caves, and slay two goblins.",
  more = "Slay one more goblin.",
  report = "Go back to the elder for your reward.",
  done = "The elder has paid you 25 coins.",
}
local AFTER_A_KILL = { key = "more", hunt = "more", more = "report" }

local function log_of(step) return { { title = "Goblin trouble", text = STEPS[step], done = step == "done" } } end

local Quest = realm.property("Quest", { step = "meet", log = log_of("meet") })
Quest.range = { on_died = 12 }

function Quest:advance(step)
  self.step, self.log = step, log_of(step)
  self.object:tell("Quest: " .. STEPS[step])
  self.object:cue { burst = true, color = "gold", sound = "assets/sounds/chime.wav" }
end

function Quest:look_for_key()
  if self.step == "key" and self.object:count("key") > 0 then self:advance("hunt") end
end
Quest.on_moved, Quest.on_delivered = Quest.look_for_key, Quest.look_for_key

function Quest:on_died(victim, killer)
  local step = AFTER_A_KILL[self.step]
  if step and killer == self.object and victim:name():find("goblin") then self:advance(step) end
end

local Elder = realm.property("Elder")

function Elder:on_talk(player)
  local step = player:get("Quest").step
  local lines = { meet = "Goblins raid us. Will you help?", report = "Well done!", done = "We sleep soundly now." }
  player:menu {
    title = "Elder", picture = self.object, text = lines[step] or STEPS[step],
    step == "meet" and { "Gladly", command = "answer yes" },
    step == "report" and { "Take the reward", detail = "25 coins", picture = "coin", command = "answer reward" },
    player:get("Class").name == "" and { "Choose a class", command = "class" },
    { "Farewell" },
  }
end

realm.command("answer", {
  help = 'say "yes" or "reward" to the elder', arguments = { "word", { "thing", having = "Elder", after = "to" } },
}, function(player, word, elder)
  local quest = player:get("Quest")
  if word == "yes" and quest.step == "meet" then return quest:advance(player:count("key") > 0 and "hunt" or "key") end
  if word ~= "reward" or quest.step ~= "report" then return false, "the elder has not asked you that" end
  things.pay(elder, 25, player)
  quest:advance("done")
end)
