#!/usr/bin/env bash
# spawn, move, remove, set, inspect, locate and dump.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_dump_and_inspect_show_every_field_alike() {
  run_world
  local line
  line=$(realmctl dump hall | grep "^{\"id\":\"$chest")
  same "$(jq -c 'del(.id)' <<<"$line")" "$(jq -c . <<<'{
    "dungeon": "hall", "parent": null, "at": [1, 1, 0], "prototype": "bag",
    "properties": {"Container": {"capacity": 3}, "Graphic": {"glyph": "(", "color": ""}}}')"
  same "$(realmctl inspect "$chest" --json)" "$line"
  same "$(realmctl locate "$chest" --json)" "$line"
  same "$(ask "select(.parent == \"$chest\") | .at" dump)" $'null\nnull'
  same "$(realmctl locate "$chest")" 'at  hall:1,1,0'
  same "$(realmctl dump under/cellar | wc -l)" 2
  fails 1 'did you mean "hall"' realmctl dump hal
}

test_spawn_places_as_written() {
  run_world
  same "$(ask '.ids | unique | length' spawn coin "$chest" --count 10)" 10
  same "$(ask .at locate "$(realmctl spawn coin hall:0,0)")" '[0,0,0]'
  fails 1 'did you mean "coin"' realmctl spawn coyn hall:1,1
  fails 1 'limit' realmctl spawn coin hall:1,1 --count 99999999999
  fails 1 'limit' realmctl spawn coin hall:99999999999,1
  same "$(ask .objects status)" 26
}

test_a_refused_move_names_its_cause() {
  run_world
  fails 1 'Obstacle' realmctl move "$chest" hall:0,0
  fails 1 'outside the bounds' realmctl move "$chest" hall:9,9
  fails 1 'inside itself' realmctl move "$chest" "$(realmctl spawn bag "$chest")"
  same "$(ask '[.dungeon, .at]' locate "$chest")" '["hall",[1,1,0]]'
}

test_a_move_onto_a_portal_reports_the_arrival() {
  run_world
  same "$(ask '[.dungeon, .at]' move "$chest" hall:3,1)" '["under/cellar",[1,0,0]]'
  same "$(realmctl dump under/cellar | wc -l)" 5
}

test_remove_takes_the_contents_too() {
  run_world
  same "$(ask .removed remove "$chest")" 3
  fails 1 'there is no object' realmctl remove "$chest"
  same "$(realmctl dump | wc -l)" 12
}

test_set_makes_all_of_its_changes_or_none() {
  run_world
  realmctl set "$chest" 'Name.text=a "bag" = 袋' Container.capacity=0 Graphic=false 'Obstacle={}'
  fails 1 'did you mean "text"' realmctl set "$chest" Obstacle=false Name.txt=x
  fails 1 'capacity' realmctl set "$chest" Name.text=x Container.capacity=many
  same "$(ask .properties inspect "$chest")" \
    '{"Container":{"capacity":0},"Name":{"text":"a \"bag\" = 袋"},"Obstacle":{}}'
}

test_invalid_utf8_never_reaches_a_save() {
  run_world
  local before
  before=$(realmctl dump)
  fails 1 'UTF-8' realmctl set "$chest" $'Name.text=a\xffb'
  fails 1 'Name' realmctl set "$chest" $'Name={text="a\xc0\x80"}'
  fails 1 'UTF-8' realmctl create $'a\xed\xa0\x80'
  fails 1 '"\xff"' realmctl spawn $'\xff' hall:1,1
  fails 1 '"\xff"' realmctl move "$chest" $'\xff:1,1'
  stop_daemon
  same "$(realmctl dump)" "$before"
}

test_text_from_the_world_cannot_steer_the_terminal() {
  run_world
  realmctl set "$chest" $'Name.text=\e[2J'
  local shown
  shown=$(realmctl inspect "$chest" && realmctl locate "$(realmctl spawn coin "$chest")")
  has "$shown" '\x1b[2J'
  [[ $shown != *$'\e'* ]]
}

test_a_stack_of_50000_can_be_worked_on() {
  run_world
  realmctl spawn coin hall:2,1 --count 50000 >ids
  realmctl move "$(sed -n 25000p ids)" under/cellar:1,0
  realmctl remove "$(tail -n 1 ids)"
  same "$(ask .at move "$chest" hall:2,1)" '[2,1,0]'
  stop_daemon
  start_daemon
  same "$(ask 'map(.objects)' list)" '[50011,3]'
  same "$(realmctl dump hall | wc -l)" 50011
}

test_nesting_of_150_travels_and_outlasts_a_restart() {
  make_world
  local inner=$chest depth
  # Fifteen deep, since each run of realmctl takes time.
  for depth in {1..14}; do
    echo "doll$depth.contents = ['doll$((depth + 1))']"
  done >world/prototypes/dolls.toml
  echo 'doll15 = {}' >>world/prototypes/dolls.toml
  start_daemon
  for _ in {1..10}; do
    realmctl spawn doll1 "$inner" >/dev/null
    inner=$(realmctl dump hall | grep doll15 | tail -n 1 | cut -d '"' -f 4)
  done
  realmctl move "$chest" under/cellar:1,0
  stop_daemon
  start_daemon
  same "$(realmctl dump under/cellar | wc -l)" 155
  same "$(ask .dungeon locate "$inner")" under/cellar
  same "$(realmctl locate "$inner" | grep -c '^inside')" 150
}

run_test "$@"
