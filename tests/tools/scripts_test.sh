#!/usr/bin/env bash
# Scripts in a real daemon, and `realmctl test`.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

make_scripted_world() {
  make_world
  mkdir world/scripts world/tests
  cat >world/scripts/bell.lua <<'END'
local Bell = realm.property("Bell", { rings = 0, pitch = 0.5, heard = {}, motto = "" })
function Bell:on_added() self:every(20, "ring") end
function Bell:on_timer() self.rings = self.rings + 1 end
function Bell:on_moving(mover, _, to)
  if to == self.object:place() and mover:get("Thief") then mover:tell("Barred.") return true end
end
function Bell:on_moved(mover) self.object:send(mover.id, "heard", { by = self.object }) end
function Bell:on_message(topic, value) self.heard[topic] = value realm.emit("bell", { topic = topic }) end
realm.property("Thief")

local Faulty = realm.property("Faulty", { calls = 0 })
function Faulty:on_added() self:every(1) end
function Faulty:on_timer() self.calls = self.calls + 1 error("out of order") end
local Endless = realm.property("Endless")
function Endless:on_added() self:every(1) end
function Endless:on_timer() while true do end end
END
  cat >world/prototypes/scripted.toml <<'END'
bell.Bell = { pitch = 2, heard = { b = [1, "x"], a = true } }
thief.Thief = {}
penny.Stack.count = 10
faulty.Faulty = {}
endless.Endless = {}
END
}

test_fields_are_set_saved_and_carried_along() {
  make_scripted_world
  start_daemon
  local bell thief
  bell=$(realmctl spawn bell hall:2,1)
  thief=$(realmctl spawn thief hall:1,1)
  fails 1 'cancelled by Bell' realmctl move "$thief" hall:2,1
  fails 1 'expected a number' realmctl set "$bell" Bell.rings=many
  fails 1 'is set whole' realmctl set "$bell" Bell.heard.c=3
  realmctl set "$bell" Bell.rings=1000 Bell.motto=12 >/dev/null
  realmctl move "$bell" under/cellar:1,0 >/dev/null
  eventually holds '.properties.Bell.rings > 1000' inspect "$bell"
  stop_daemon
  same "$(realmctl dump under/cellar | jq --compact-output '.properties.Bell // empty | .rings |= . > 1000')" \
    '{"heard":{"a":true,"b":[1,"x"]},"motto":"12","pitch":2,"rings":true}'
}

test_handlers_that_always_fail_neither_flood_the_log_nor_stop_play() {
  make_scripted_world
  start_daemon
  local bell faulty
  faulty=$(realmctl spawn faulty hall:1,1)
  realmctl spawn faulty under/cellar:1,0 --count 20 >/dev/null
  realmctl spawn endless hall:1,1 --count 20 >/dev/null
  bell=$(realmctl spawn bell hall:2,1)
  eventually holds '.properties.Bell.rings > 10' inspect "$bell"
  holds '.properties.Faulty.calls == 0' inspect "$faulty"
  stop_daemon
  eventually grep -q saved daemon.log
  same "$(grep -c 'scripts/bell.lua:13: out of order' daemon.log)" 1
  same "$(grep -c 'scripts/bell.lua:16: it ran past its time budget' daemon.log)" 1
}

test_a_rebuild_keeps_a_stack_that_a_visitor_has_added_to() {
  make_scripted_world
  echo 'object = [{ prototype = "penny", at = [0, 0] }]' >world/dungeons/well.toml
  echo 'local Giver = realm.property("Giver")
    function Giver:on_added()
      local place = self.object:place()
      assert(realm.spawn("penny", place):merge(place:objects("Stack")[1]))
    end' >world/scripts/giver.lua
  echo 'giver.Giver = {}' >world/prototypes/giver.toml
  start_daemon
  realmctl spawn giver well:0,0 >/dev/null
  echo 'bounded = false' >world/dungeons/well.toml
  same "$(ask '[.removed, .taken]' rebuild well)" '[0,1]'
  same "$(realmctl dump well | jq '.properties.Stack.count // empty')" 20
}

test_a_dungeon_that_is_sent_too_much_admits_no_travellers_until_it_is_emptied() {
  make_scripted_world
  cat >world/scripts/ship.lua <<'END'
local Ship = realm.property("Ship", { why = "" })
function Ship:on_added() self:every(1) end
function Ship:on_timer()
  local cargo = realm.spawn("coin", self.object)
  cargo:get("Name").text = ("x"):rep(250000)
  local sent, why = cargo:transfer("under/cellar", { 1, 0 })
  if not sent then cargo:remove() self.why = why self:cancel() end
end

local Broom = realm.property("Broom", { sweeps = false })
function Broom:on_edited()
  for _, thing in ipairs(realm.objects()) do
    if thing.prototype == "coin" then thing:remove() end
  end
end
END
  printf 'ship.Ship = {}\nbroom.Broom = {}\n' >world/prototypes/ship.toml
  start_daemon
  eventually holds '.properties.Ship.why | contains("limit of 4000000 objects or 256 MiB")' \
    inspect "$(realmctl spawn ship hall:1,1)"

  # The commit that empties it comes right after another, and is the last thing that it does.
  eventually holds .healthy status
  local broom
  broom=$(realmctl spawn broom under/cellar:1,0)
  realmctl set "$broom" Broom.sweeps=true
  eventually realmctl move "$chest" under/cellar:1,0 2>/dev/null
}

test_a_mistake_in_a_script_stops_the_boot_and_writes_nothing() {
  make_scripted_world
  echo 'function Bell:on_tick(' >>world/scripts/bell.lua
  fails 1 'world/scripts/bell.lua:18:1: ' realmctl check
  fails 1 'world/scripts/bell.lua:18:1: ' realmd world
  [[ ! -e world/state ]] || fail "state was written"
}

test_content_tests_play_in_a_simulated_realm() {
  make_scripted_world
  cat >world/tests/bell.lua <<'END'
test("a bell bars thieves", function()
  local bell = world.spawn("bell", world.place("hall", 2, 1))
  local ann = world.player("Ann", world.place("hall", 1, 1))
  ann:add("Thief")
  local moved, _, property, by = ann:walk("e")
  expect({ moved, property, by, world.told(ann) }, { false, "Bell", bell, "Barred." })
  ann:remove("Thief")
  assert(ann:walk_to(world.place("hall", 3, 1)))
  expect(ann:place(), world.place("under/cellar", 1, 0))
end)

test("time passes, and a crash loses the last of it", function()
  expect(world.all("hall", "bell"), {})
  local bell = world.spawn("bell", world.place("hall", 1, 1)):get("Bell")
  world.wait(60 * 1000)
  world.restart(60 * 60 * 1000)
  expect(bell.rings, 3000)
  bell.motto = "unsaved"
  world.crash()
  expect(bell.motto, "")
  bell.object:send(bell.object, "ping", 7)
  expect(bell.heard.ping, 7)
  expect(world.emitted(), { { kind = "bell", json = '{"topic":"ping"}' } })
end)

test("a private dungeon comes and goes", function()
  local ann = world.player("Ann", world.place("hall", 1, 1))
  assert(ann:create_dungeon("lair", "under/cellar"))
  world.wait(1000)
  assert(ann:transfer("lair", { 1, 0 }))
  expect(ann:dungeon(), "lair")
  assert(world.spawn("penny", ann):split(3):move(ann:place()))
  assert(ann:retire_dungeon("lair", "hall", { 2, 1 }))
  world.wait(1000)
  expect(#world.all("hall", "penny"), 2)
  expect({ ann:transfer("lair", { 1, 0 }) }, { false, 'there is no dungeon "lair"' })
  expect({ ann:dungeon(), world.dungeons() }, { "hall", { "hall", "under/cellar" } })
end)

test("a failure can be expected", function()
  world.spawn("faulty", world.place("hall", 1, 1))
  world.wait(1)
  assert(world.failures()[1]:find("bell.lua:13: out of order"))
end)
END
  has "$(realmctl test)" '4 passed, 0 failed'
  same "$(ask .passed test thieves)" 1
  fails 1 'no test has "thiefs"' realmctl test thiefs
  [[ ! -e world/state ]] || fail "state was written"
}

test_a_failed_content_test_is_named_by_file_and_line() {
  make_scripted_world
  cat >world/tests/a.lua <<'END'
test("sums", function()
  expect({ 1 + 1 }, { 3 })
end)
test("handlers", function() world.spawn("faulty", world.place("hall", 1, 1)) world.wait(5) end)
test("names", function()
  world.find("hall", "bel")
end)
test("loops", function() while true do end end)
test("fine", function() print("hello") end)
END
  printf '\nassert(false)\n' >world/tests/b.lua
  printf '\n\nif\n' >world/tests/c.lua
  fails 1 '6 tests failed' realmctl test
  has "$(<stderr)" 'world/tests/a.lua:2:1: expected [3], got [2]'
  has "$(<stderr)" 'world/scripts/bell.lua:13:1: out of order'
  has "$(<stderr)" 'world/tests/a.lua:6:1: there is no prototype "bel"; did you mean "bell"'
  has "$(<stderr)" 'world/tests/a.lua:8:1: it ran past its time budget'
  has "$(<stderr)" 'world/tests/b.lua:2:1: assertion failed'
  has "$(<stderr)" 'world/tests/c.lua:4:1: '
  has "$(<stdout)" 'tests/a.lua:9: hello'
}

run_test "$@"
