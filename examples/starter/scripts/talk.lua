-- A click on a Talker, a bump or "talk" raises the event "talk". Its other properties answer with a menu.
realm.event("talk")

local Talker = realm.property("Talker")

function Talker:on_bumped(mover, obstacle)
  if obstacle == self.object and mover:get("Player") then obstacle:raise("talk", mover) end
end

realm.command("talk", {
  help = "hear what somebody has to say", label = "Talk", gesture = "click",
  arguments = { { "thing", having = "Talker", after = "to", name = "person" } },
}, function(player, talker)
  talker:raise("talk", player)
end)
