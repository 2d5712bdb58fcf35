-- The courier keeps all mail but coins until it is asked for, so that nobody can fill a stranger's pack.
realm.property("Postmark", { from = "", to = "", sender = "" }) -- two ids, and a name
local MOST_LISTED = 20

local function may_have(player, parcel)
  local mark = parcel:get("Postmark")
  return mark and (mark.to == player.id or mark.from == player.id)
end

local function list(courier, player)
  local menu = { id = "collect", title = "Mail", picture = courier }
  local kept = courier:children()
  for i = #kept, 1, -1 do -- The latest comes first, so that what is unwanted can be left.
    if #menu < MOST_LISTED and may_have(player, kept[i]) then
      local detail, command = "from " .. kept[i]:get("Postmark").sender, "collect " .. kept[i].id
      menu[#menu + 1] = { kept[i]:counted(), detail = detail, picture = kept[i], command = command, keep = true }
    end
  end
  menu.text = #menu > 0 and "What will you take?" or "I have nothing for you."
  return menu
end

realm.command("collect", {
  help = "fetch your mail, or take back what you have sent",
  arguments = { { "word", optional = true, name = "id" }, { "thing", having = "Courier", after = "from" } },
}, function(player, id, courier)
  for _, parcel in ipairs(courier:children()) do
    if parcel.id == id and may_have(player, parcel) then
      parcel:remove("Postmark")
      player:tell("You receive " .. parcel:counted() .. ".")
      if not parcel:move(player) then return false, "your pack is full" end
    end
  end
  player:menu(list(courier, player))
end)
