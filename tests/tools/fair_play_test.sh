#!/usr/bin/env bash
# Walls, manners, stalled timers and rebuilt spawners.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

files=$(cd "$(dirname "$0")/fair_play" && pwd)

make_keep() {
  init_starter
  cp "$files/keep.toml" world/dungeons/
  cp "$files/rules.lua" world/scripts/
  cp "$files/fair_play.lua" world/tests/
}

test_the_rules_hold_in_the_starter() {
  make_keep
  realmctl test fair_play
}

test_without_the_settings_players_and_things_bar_the_way() {
  make_keep
  sed -i '/^swap_places/d; /^clear_doorways/d' world/realm.toml
  cat >world/tests/plain.lua <<'END'
local ann = world.player("Ann", world.place("keep", 7, 2))
local door = world.place("keep", 7, 3):objects("Door")[1]
assert(ann:open(door))
world.spawn("item", door:cell(), { Obstacle = {} })
world.player("Bob", world.place("keep", 8, 2))
assert(not ann:walk("s") and not ann:walk("e") and not ann:close(door))
END
  realmctl test plain.lua
}

# write_mill CHECK
write_mill() {
  cat >world/scripts/mill.lua <<END
local Mill = realm.property("Mill", { turns = 0, most = 2 })
function Mill:on_added() self:after(1, "turn") end
function Mill:on_timer()
  self:after(1, "turn")
  self.turns = self.turns + 1
  $1
end
END
}

test_a_stalled_timer_is_reported_saved_carried_and_resumed() {
  local mill
  make_world
  mkdir world/scripts
  echo 'mill.Mill = {}' >world/prototypes/mill.toml
  write_mill 'assert(self.turns <= self.most)'
  start_daemon
  mill=$(realmctl spawn mill hall:1,1)
  eventually holds '.healthy | not' status
  has "$(ask '.problems[0]' status)" "hall has stalled timers, whose handlers failed: Mill \"turn\" of mill $mill"
  has "$(realmctl inspect "$mill")" 'Mill turn, stalled'

  realmctl move "$mill" under/cellar:1,0 >/dev/null
  stop_daemon
  start_daemon
  eventually holds '.problems | length == 1 and (.[0] | contains("under/cellar"))' status
  realmctl set "$mill" Mill.most=5 >/dev/null
  same "$(ask .timers resume hall)" 0
  same "$(ask .timers resume)" 1
  eventually holds '.properties.Mill.turns == 5' inspect "$mill"
  eventually holds '.healthy | not' status
  fails 1 'did you mean' realmctl resume hal

  write_mill ''
  realmctl reload
  eventually holds '.properties.Mill.turns > 5' inspect "$mill"
  holds .healthy status
}

# has_coins COUNT
has_coins() {
  realmctl save
  [[ $(realmctl dump | jq -s '[.[] | select(.properties.Offspring)] | length') == "$1" ]]
}

test_a_spawner_keeps_its_brood_however_it_is_rebuilt() {
  local count=3 edit spawner
  make_world
  cat >world/prototypes/dens.toml <<'END'
den.Spawner = { prototype = "coin", count = 3, every_ms = 1 }
lair.extends = "den"
END
  echo 'object = [{ prototype = "den", at = [5, 5] }]' >world/dungeons/pit.toml
  start_daemon
  eventually has_coins 3
  for edit in 'object = [{ prototype = "den", at = [6, 5], Spawner.count = 4 }]' \
    'object = [{ prototype = "lair", at = [9, 9], Spawner.count = 5 }]' \
    'cell = [{ at = [1, 1], Spawner = { prototype = "coin", count = 6, every_ms = 1 } }]'; do
    echo "$edit" >world/dungeons/pit.toml
    realmctl rebuild pit
    count=$((count + 1))
    eventually has_coins "$count"
  done
  spawner=$(realmctl dump | jq -rs '[.[].properties.Offspring.spawner // empty] | unique | join(" ")')
  same "$(ask '.properties.Spawner.offspring | length' inspect "$spawner")" 6
}

test_a_rebuild_puts_nobody_beyond_an_old_wall() {
  local coin
  make_world
  printf '%s\n' 'legend."#" = "wall"' 'layer = [{ map = "#####\n#   #\n#####\n#    \n#####" }]' \
    >world/dungeons/keep.toml
  start_daemon
  coin=$(realmctl spawn coin keep:1,3)
  sed -i 's/#    /#### /' world/dungeons/keep.toml
  same "$(ask .displaced rebuild keep)" 1
  same "$(ask .at locate "$coin")" '[4,3,0]'
}

run_test "$@"
