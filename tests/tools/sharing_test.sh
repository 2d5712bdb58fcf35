#!/usr/bin/env bash
# Parcels, services, accounts and channels: against a daemon, and with the fake players of `test`.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

make_post_world() {
  make_world
  mkdir world/{scripts,tests}
  cat >>world/realm.toml <<'END'
players = { prototype = "hero", dungeon = "hall", at = [2, 1] }
services.bank = "vault"
listen.telnet = "127.0.0.1:0"
END
  cat >>world/prototypes/all.toml <<'END'
hero = { Hero = {}, Health.max = 5, Channels.joined = ["all"], contents = ["coin"] }
vault.Vault.balances = { heir = 7 }
END
  cat >world/scripts/post.lua <<'END'
local Vault = realm.property("Vault", { balances = realm.store() })
function Vault:on_delivered(coin, sender_id)
  local name = realm.account(sender_id).name
  self.balances:set(name, (self.balances:get(name) or 0) + 1)
  coin:remove()
end
function Vault:on_question(topic, name)
  assert(topic == "balance", "no such question")
  return self.balances:get(name) or false
end

local Hero = realm.property("Hero", { diary = "" })
function Hero:note(player, what) if player == self.object then self.diary = self.diary .. what .. " " end end
function Hero:on_first_entry(player) self:note(player, "first") end
function Hero:on_login(player) self:note(player, "in") end
function Hero:on_logout(player) self:note(player, "out") end
function Hero:on_message(topic) self.object:tell("letter: " .. topic) end
function Hero:on_delivered(item) self.object:tell("parcel: " .. item.prototype) end
function Hero:on_answer(_, answer, name) self.object:tell(name .. " has " .. tostring(answer)) end
function Hero:on_unanswered(topic, _, _, reached) self.object:tell(topic .. " unanswered " .. tostring(reached)) end
function Hero:on_speaking(_, text) return text == "rude" end

realm.command("post", { arguments = { "carried", "word" } }, function(player, item, name)
  local account = realm.account(name)
  if account then player:leave_letter(account.character, "hello") end
  assert(item:deliver(account and account.character or realm.service(name)))
  player:tell("posted")
end)
realm.command("sure", {}, function(player)
  player:menu { title = "Sure?", { "Say", command = "say", line = "What?" }, { "Stay", disabled = true } }
end)
realm.panel { { bar = "Health.points", label = "Life" }, { value = "Hero.diary", label = "Diary" } }
END
}

# passes <<<LUA
passes() {
  make_post_world
  cat >world/tests/it.lua
  has "$(realmctl test)" ' passed, 0 failed'
}

test_parcel_and_letter_wait_through_a_kill_for_a_player_who_is_away() {
  make_post_world
  start_daemon
  enters bob create
  leaves bob
  enters ann create
  types ann 'post coin BOB'
  eventually holds '.[0].state == "away"' parcels
  local coin
  coin=$(ask '.[0].id' parcels)
  has "$(realmctl parcels)" "$coin  coin"
  realmctl save
  same "$(realmctl dump | grep -c "^{\"id\":\"$coin")" 1
  kill_daemon
  start_daemon
  dial bob
  types bob 'login bob secret'
  reads bob 'letter: hello'
  eventually holds '. == []' parcels
  eventually holds '.dungeon == "hall"' locate "$coin"
  same "$(ask .parent locate "$coin")" "$(ask '.[] | select(.name == "bob").character' accounts)"
}

test_admin_releases_a_parcel_to_its_sender_a_holder_or_a_cell() {
  make_post_world
  start_daemon
  enters bob create
  leaves bob
  enters ann create
  local coin ann
  ann=$(ask '.[] | select(.name == "ann").character' accounts)
  types ann 'post coin bob'
  eventually holds 'length == 1' parcels
  coin=$(ask '.[0].id' parcels)
  fails 1 'is no parcel' realmctl release "$chest"
  fails 1 'there is no object' realmctl release "$coin" 00000000-0000-4000-8000-000000000009
  fails 1 'outside the bounds' realmctl release "$coin" hall:99,99
  realmctl release "$coin"
  eventually holds ".parent == \"$ann\"" locate "$coin"
  types ann 'post coin bob'
  eventually holds 'length == 1' parcels
  realmctl release "$coin" "$chest"
  eventually holds ".parent == \"$chest\"" locate "$coin"
  realmctl move "$coin" "$ann"
  types ann 'post coin bob'
  eventually holds 'length == 1' parcels
  realmctl release "$coin" hall:2,2
  same "$(ask .at locate "$coin")" '[2,2,0]'
}

test_service_is_hidden_from_list_and_shows_its_store() {
  make_post_world
  start_daemon
  same "$(ask 'map(.name)' list)" '["hall","under/cellar"]'
  local bank
  bank=$(ask '.[] | select(.name == "bank").id' services)
  enters ann create
  types ann 'post coin bank'
  eventually holds '.properties.Vault.balances == {"ann": 1, "heir": 7}' inspect "$bank"
  realmctl set "$bank" 'Vault.balances={bob=2}'
  stop_daemon
  same "$(ask .properties.Vault.balances dump @bank)" '{"ann":1,"bob":2,"heir":7}'
  has "$(realmctl export @bank)" 'ann = 1, bob = 2, heir = 7'
}

test_check_names_mistakes_in_services() {
  make_post_world
  printf 'services."a/b" = "vault"\nservices.mint = "valut"\nservices.shop = 3\n' >>world/realm.toml
  fails 1 'cannot name a service' realmctl check
  fails 1 'did you mean "vault"' realmctl check
  fails 1 'realm.toml:7:' realmctl check
}

test_scripts_hear_of_logins_and_know_who_is_online() {
  passes <<'END'
local ann = world.player("Ann")
local function account() return world.realm("hall").account("aNN") end
expect(account(), { name = "Ann", character = ann.id, role = "player", online = true })
expect(world.realm("hall").account("nobody"), nil)
ann:log_out()
expect({ ann.exists, account().online }, { false, false })
ann:log_in()
world.restart()
expect(world.panel(ann).Diary, "first in out in out in ")
ann:set_role("builder")
expect(world.realm("hall").account(ann), { name = "Ann", character = ann.id, role = "builder", online = true })
ann:damage(5)
world.wait(1000)
expect(world.panel(ann).Diary, "in ")
END
}

test_channel_reaches_its_members_once_wherever_they_are() {
  passes <<'END'
local ann, bob = world.player("Ann"), world.player("Bob", world.place("under/cellar", 1, 0))
assert(ann:join_channel("Owls"))
assert(ann:command("chat owls hoot"))
assert(ann:command("chat all hello"))
expect(ann:command("chat all rude"), false)
expect(world.told(ann), "[Owls] Ann: hoot\n[all] Ann: hello")
expect(world.told(bob), "[all] Ann: hello")
expect({ bob:command("chat owls me too") }, { false, "you are not on the channel owls" })
world.restart()
assert(ann:leave_channel("all"))
bob:log_out()
for _, channel in ipairs { "all", "Owls" } do assert(world.service("bank"):say_on(channel, "closing")) end
bob:log_in()
expect({ world.told(ann), world.told(bob) }, { "[Owls] vault: closing", "" })
END
}

test_a_neighbour_hears_of_a_parcel_that_a_move_would_merge_away() {
  make_post_world
  cat >>world/scripts/post.lua <<'END'
function Hero:on_moved(mover, _, to) if to.holder == self.object then mover:remove() end end
END
  cat >world/tests/it.lua <<'END'
local ann, bob = world.player("Ann"), world.player("Bob")
assert(ann:children()[1]:deliver(bob))
expect({ world.told(bob), #bob:children() }, { "parcel: coin", 1 })
END
  has "$(realmctl test)" ' passed, 0 failed'
}

test_a_test_cannot_read_a_player_who_is_out_and_can_read_what_a_cue_tells() {
  passes <<'END'
local ann = world.player("Ann")
ann:cell():cue { text = "Splash", told = "Something splashes." }
expect(world.cues(ann)[1].told, "Something splashes.")
ann:log_out()
expect(ann.exists, false)
assert(select(2, pcall(function() return ann:count("coin") end)):find("Ann is logged out"))
END
}

test_asker_hears_the_answer_or_that_there_is_none() {
  passes <<'END'
local ann, bank = world.player("Ann"), world.service("bank")
ann:ask(bank, "balance", "heir")
ann:ask(bank, "balance", "Ann")
ann:ask(bank, "loan")
expect(world.told(ann), "heir has 7\nAnn has false\nloan unanswered true")
expect(#world.failures(), 1)
assert(ann:command("post coin bank"))
expect(bank:get("Vault").balances:top(), { { key = "heir", value = 7 }, { key = "Ann", value = 1 } })
END
}

test_fake_player_has_menus_roles_and_cues_as_a_person_has() {
  passes <<'END'
local ann, twin = world.player("Ann"), world.player("Ann", world.place("hall", 1, 1))
expect({ twin:get("Name").text, twin:cell().x }, { "Ann", 1 })
expect(world.menu(ann), nil)
assert(ann:command("sure"))
expect({ world.menu(ann).title, #world.menu(ann), world.menu(ann)[2].disabled }, { "Sure?", 2, true })
expect(ann:choose("Stay"), false)
expect(select(2, pcall(ann.choose, ann, "Go")), 'the menu has no choice "Go", only ["Say","Stay"]')
assert(ann:choose(1))
assert(ann:answer("well"))
expect({ world.told(twin), world.menu(ann) }, { "Ann says: well" })

expect(ann:command("spawn coin"), false)
ann:set_role("builder")
assert(ann:command("spawn coin"))
assert(ann:command("who"))
assert(world.told(ann):find("Ann, Ann2"))

twin:damage(2, ann)
local cue = world.cues(ann)[1]
expect({ cue.kind, cue.amount, cue.subject }, { "hurt", 2, twin.id })
expect(world.panel(twin).Life.value, 3)
expect(select(3, ann:walk("n")), "Obstacle")
assert(ann:command("quit"))
expect(select(2, pcall(ann.command, ann, "look")):match("Ann is logged out"), "Ann is logged out")
END
}

test_command_that_overruns_gets_a_short_budget_next_time() {
  make_post_world
  echo 'realm.command("spin", {}, function() while true do end end)' >world/scripts/spin.lua
  cat >world/tests/it.lua <<'END'
local ann = world.player("Ann")
for _ = 1, 2 do expect(ann:command("spin"), false) end
assert(world.failures()[2]:find("overran a moment ago"))
END
  has "$(realmctl test)" '1 passed'
}

test_private_dungeon_goes_by_its_file_and_a_choice_can_name_one_thing() {
  make_post_world
  cat >world/scripts/delve.lua <<'END'
realm.command("dig", {}, function(player) player:create_dungeon("delve/" .. player.id, "under/cellar") end)
realm.command("delve", {}, function(player) return player:transfer("delve/" .. player.id, { 1, 0 }) end)
END
  start_daemon
  enters ann create
  types ann dig
  eventually holds 'length == 3' list
  types ann delve
  reads ann '[under/cellar 1,0]'
  local ann second
  ann=$(ask '.[0].character' accounts)
  second=$(realmctl spawn coin "$ann")
  types ann "post $second bank"
  reads ann posted
  eventually fails 1 'there is no object' realmctl locate "$second"
}

run_test "$@"
