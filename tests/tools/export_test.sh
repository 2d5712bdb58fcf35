#!/usr/bin/env bash
# realmctl export: a dungeon that is built from its export is the dungeon that was exported.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# standing DUNGEON prints what is on each cell, from the bottom up, with all fields and contents. It
# has "ID" for each minted id, and leaves out what spawners have made and how things came to be worn.
standing() {
  realmctl dump "$1" | jq --slurp --compact-output '
    (map(select(.parent)) | group_by(.parent) | INDEX(.[0].parent)) as $held
    | def whole: del(.parent, (.properties | .Spawner.offspring, .Spawner.waiting,
                                             .Equippable.starts_equipped))
                 + {contents: ($held[.id] // [] | map(whole))};
    map(select(.parent == null and .properties.Offspring == null) | whole)
    | sort_by(.at, .cell)[]' | sed -E 's/[0-9a-f-]{19}a11d-[0-9a-f]{12}/ID/g'
}

# round_trip DUNGEON... replaces their files by their exports, and boots the world anew.
round_trip() {
  local name
  stop_daemon
  for name; do
    standing "$name" >"${name//\//-}.before"
    rm -f "world/dungeons/$name.tmx"
    realmctl export "$name" "world/dungeons/$name.toml" --force 2>>notes
  done
  has "$(realmctl check)" 'no mistakes'
  rm -r world/state
  start_daemon
  stop_daemon
  for name; do
    standing "$name" | diff "${name//\//-}.before" -
    realmctl export "$name" 2>/dev/null | diff "world/dungeons/$name.toml" -
  done
}

# first DUNGEON PROTOTYPE prints the id of one.
first() {
  realmctl save >/dev/null
  realmctl dump "$1" | jq --raw-output --slurp "map(select(.prototype == \"$2\"))[0].id"
}

# is_in DUNGEON PROTOTYPE
is_in() { [[ $(first "$@") != null ]]; }

test_the_starters_dungeons_come_back_as_they_were_edited() {
  init_starter
  # Or no two dumps would agree.
  sed -i -E 's/every_ms = [0-9]+/every_ms = 3600000/; s/(Wander = \{)\}/\1 every_ms = 3600000 }/' \
    world/prototypes/*.toml
  start_daemon
  local goblin bag
  goblin=$(realmctl spawn goblin town:3,7)
  realmctl set "$goblin" Health.points=3 Wander=false 'Name.text=Grük "the\ bold"' \
    'Effects.active={rage={bonuses={attack=2}}}'
  realmctl spawn shield "$goblin"
  bag=$(realmctl spawn bag town:3,7)
  realmctl move "$(first town sword)" "$bag"
  realmctl spawn grass town:3,7
  realmctl spawn goblin town:4,7
  realmctl spawn wall town:-4,-2,-1 --count 2
  realmctl set "$(first town door)" Door.open=true
  realmctl set "$(first town shopkeeper)" 'Shop.prices={"odd thing"=2, key=9}'
  realmctl remove "$(first town bread)"
  realmctl move "$(first town rat)" caves/grotto:2,2
  round_trip town barrow caves/{upper,deep,grotto}

  has "$(<world/dungeons/town.toml)" $'\n"#" = "wall"\n'
  has "$(<world/dungeons/town.toml)" $'prototype = "bag"\nat = [3, 7]\ncontents = ["sword"]\n'
  has "$(<notes)" 'left out: what spawners have made'
  has "$(<notes)" 'will run again in a new dungeon: Crop:on_added'
  start_daemon
  same "$(fetch /images/tiles/cave.png)" 200
}

test_titles_bounds_and_far_places_come_back() {
  make_world
  echo 'title = "The Void"' >world/dungeons/void.toml
  echo 'bounds = [[-9, -8], [900000, 7]]' >world/dungeons/field.toml
  start_daemon
  local place
  for place in void:{-900000,-1,0,900000},{-70,900000},{0,3} field:-9,-8; do
    realmctl spawn wall "$place"
  done
  round_trip void field
  has "$(<world/dungeons/void.toml)" $'title = "The Void"\nbounded = false\n'
  has "$(<world/dungeons/field.toml)" 'bounds = [[-9, -8], [900000, 7]]'
  (($(wc -c <world/dungeons/void.toml) < 2000)) || fail 'it draws the blanks between far places'
}

test_gauges_and_what_is_worn_come_back() {
  make_world
  cat >world/prototypes/kit.toml <<'END'
plain.Health = {}
by_max.Health.max = 20
by_points.Health = { points = 5, remove_on_death = false }
ring = { Equippable = { slots = ["hand"], starts_equipped = true }, Wear.max = 9 }
knight = { Equipment = {}, Attributes = {}, contents = ["ring", "ring"] }
END
  start_daemon
  local prototype change
  for prototype in plain by_max by_points; do
    for change in Health={} Health.points=3 Health.max=40 'Health={points=7,max=7}'; do
      realmctl set "$(realmctl spawn $prototype hall:2,1)" "$change"
    done
  done
  realmctl set "$(realmctl spawn by_points hall:2,1)" Health.points=0
  realmctl spawn knight hall:2,1
  realmctl set "$(first hall ring)" Wear.points=0
  realmctl set "$(realmctl spawn ring "$(first hall knight)")" Equippable.starts_equipped=false
  round_trip hall
}

test_what_a_file_cannot_say_is_named() {
  make_world
  mkdir world/scripts
  cat >world/scripts/memory.lua <<'END'
local Memory = realm.property("Memory", { owner = false, mood = false, friend = "", log = {} })
function Memory:on_edited()
  self.owner, self.mood, self.friend = self.object, "glad", self.object.id
  self.log = { kept = { 1.5, "two", { true } }, home = self.object:cell(), [7] = 1, raw = "\xff" }
  self:after(3600000)
end
END
  start_daemon
  local coin
  coin=$(realmctl spawn coin hall:2,1)
  realmctl create nowhere
  realmctl set "$coin" Memory={} Portal.dungeon=nowhere
  realmctl set "$coin" Memory.mood=true
  realmctl export hall >hall.toml 2>notes
  has "$(<hall.toml)" $'\nMemory.log = { kept = [1.5, "two", [true]] }\n'
  local note
  for note in 'an object, in Memory.owner (at 2,1,0)' 'another kind than the default, in Memory.mood' \
    'an id that the realm minted, in Memory.friend' 'a place, in Memory.log' 'key is not text' \
    'not UTF-8' 'the timers of Memory' 'will refuse line' 'unknown dungeon "nowhere"' \
    'would double: what was made or brought in play (at 2,1,0)'; do
    has "$(<notes)" "$note"
  done
}

test_characters_are_left_out_with_what_they_carry() {
  make_world
  cat >>world/realm.toml <<'END'
listen.telnet = "127.0.0.1:0"
players = { prototype = "mouse", dungeon = "hall", at = [2, 1] }
END
  sed -i 's/Wander.every_ms = 2, //' world/prototypes/all.toml
  start_daemon
  local before address
  before=$(realmctl export hall)
  address=$(ask .listen.telnet status)
  exec 3<>"/dev/tcp/${address%:*}/${address#*:}"
  printf 'create ann secret\r\n' >&3
  eventually holds '.[0].dungeon == "hall"' accounts
  eventually is_in hall mouse
  same "$(realmctl export hall 2>notes)" "$before"
  has "$(<notes)" "left out: players' characters"
}

test_a_rebuild_that_adopts_doubles_nothing_and_later_edits_apply() {
  run_world
  local wall
  wall=$(realmctl spawn wall hall:2,2)
  realmctl spawn coin "$(realmctl spawn bag hall:3,2)" --count 2
  realmctl move "$(realmctl spawn coin under/cellar:1,0)" hall:2,1
  saved_ids >before
  realmctl export hall world/dungeons/hall.toml --force 2>notes
  has "$(<notes)" 'needs --adopt'
  same "$(ask '[.added, .removed, .skipped]' rebuild hall --adopt)" '[0,0,1]'
  same "$(ask .added rebuild hall)" 0
  saved_ids | diff before -
  echo '' >world/dungeons/hall.toml
  realmctl rebuild hall
  fails 1 'there is no object' realmctl locate "$wall"
  same "$(ask .prototype dump hall)" coin
}

test_a_rebuild_from_the_export_keeps_what_the_file_had_built() {
  run_world
  realmctl set "$chest" Name.text=sack
  realmctl move "$chest" hall:2,1
  realmctl remove "$(first hall coin)"
  realmctl export hall world/dungeons/hall.toml --force 2>notes
  same "$(<notes)" ''
  standing hall >before
  realmctl rebuild hall
  standing hall | diff before -
}

test_no_file_is_replaced_without_force() {
  make_world
  fails 1 'no saved state' realmctl export hall
  start_daemon
  echo precious >hall.toml
  fails 1 '--force replaces it' realmctl export hall hall.toml
  same "$(<hall.toml)" precious
  fails 1 'did you mean "hall"' realmctl export hal hall.toml --force
  fails 1 'is not a file' realmctl export hall world --force
  fails 1 'cannot write' realmctl export hall missing/hall.toml
  same "$(ask .file export hall hall.toml --force)" hall.toml
  same "$(<hall.toml)" "$(ask .toml export hall)"
}

run_test "$@"
