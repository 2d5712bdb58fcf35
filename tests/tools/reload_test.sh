#!/usr/bin/env bash
# reload, and realmd --watch.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
prototypes=world/prototypes/all.toml

# bag_has FIELD VALUE
bag_has() { [[ $(ask ".properties.$1" inspect "$chest") == "$2" ]]; }

logged() { grep -qF -- "$1" daemon.log; }

test_an_edit_reaches_running_objects_and_the_save() {
  run_world
  realmctl set "$chest" 'Graphic.glyph=&' >/dev/null
  sed -i 's/glyph = "(", Container.capacity = 3/glyph = ")", Container.capacity = 9/' "$prototypes"
  echo 'gem = {}' >world/prototypes/more.toml
  same "$(ask '[.dungeons, .prototypes]' reload)" '[2,5]'
  bag_has Container.capacity 9
  bag_has Graphic.glyph '&'
  realmctl spawn gem hall:2,1 >/dev/null
  kill_daemon
  same "$(realmctl dump | jq "select(.id == \"$chest\").properties.Container.capacity")" 9
  realmctl verify
}

test_every_mistake_is_listed_and_nothing_changes() {
  run_world
  sed -i 's/capacity = 3/capacity = 9/' "$prototypes"
  for i in {1..60}; do echo "thing$i = { Graphic.colour$i = 1 }"; done >world/prototypes/bad.toml
  fails 1 'nothing was reloaded' realmctl reload
  same "$(grep -cE '^world/prototypes/bad.toml:[0-9]+:[0-9]+: ' stderr)" 60
  bag_has Container.capacity 3
}

test_a_broken_map_is_not_in_the_way_nor_a_broken_prototype_of_a_map() {
  run_world
  echo 'nonsense' >>world/dungeons/hall.toml
  realmctl reload
  echo 'nonsense' >>"$prototypes"
  realmctl create copy --from under/cellar
  fails 1 'world/dungeons/hall.toml:5:' realmctl create other --from hall
}

test_a_prototype_in_use_cannot_be_removed() {
  run_world
  local mouse
  mouse=$(realmctl spawn mouse hall:2,1)
  sed -i '/^mouse/d' "$prototypes"
  fails 1 "\"mouse\" has 1 object, such as $mouse" realmctl reload
  realmctl remove "$mouse"
  realmctl reload
  fails 1 'there is no prototype "mouse"' realmctl spawn mouse hall:2,1
}

test_reloads_among_travellers_and_admins_lose_nothing() {
  run_world
  release_mice
  realmctl save
  local ids setter
  ids=$(saved_ids)
  for i in {1..40}; do realmctl set "$chest" "Name.text=n$i" >/dev/null; done &
  setter=$!
  for i in {1..20}; do
    sed -i -E "s/capacity = [0-9]+/capacity = $i/" "$prototypes"
    realmctl reload >/dev/null
    bag_has Container.capacity "$i"
  done
  wait "$setter"
  stop_daemon
  same "$(saved_ids)" "$ids"
}

test_watch_follows_saves_by_rename_and_into_new_folders() {
  make_world
  start_daemon_with world --watch
  sed -i 's/capacity = 3/capacity = 4/' "$prototypes"
  eventually bag_has Container.capacity 4
  mkdir -p world/prototypes/new/deep
  echo 'gem = { Nmae = {} }' >world/prototypes/new/deep/gem.toml
  eventually logged 'world/prototypes/new/deep/gem.toml:1:9: '
  echo 'gem = {}' >world/prototypes/new/deep/gem.toml
  eventually realmctl spawn gem hall:2,1 2>/dev/null
  logged 'reloaded scripts and prototypes'
  stop_daemon
}

test_watch_says_what_a_saved_map_calls_for() {
  make_world
  start_daemon_with world --watch
  echo '# A comment.' >>world/dungeons/under/cellar.toml
  eventually logged 'realmctl rebuild under/cellar'
  touch world/dungeons/attic.toml
  eventually logged 'realmctl create attic'
  same "$(grep -c 'reloaded\|rebuild hall' daemon.log)" 0
}

# write_meter HANDLERS [FIELDS] saves a script whose Meter has a timer of an hour.
write_meter() {
  mkdir -p world/scripts
  cat >world/scripts/meter.lua <<END
local Meter = realm.property("Meter", { ${2:-count = 0, unit = "m"} })
function Meter:on_added() self:every(3600000, "hour") end
$1
END
}

# Runs a world in which the chest is a Meter that counts 1 for each of its moves.
run_metered_world() {
  make_world
  write_meter 'function Meter:on_moved() self.count = self.count + 1 end'
  start_daemon_with world "$@"
  realmctl set "$chest" 'Meter={}' >/dev/null
  realmctl move "$chest" hall:2,1 >/dev/null
  bag_has Meter.count 1
}

test_new_handlers_and_defaults_take_over_and_fields_and_timers_stay() {
  run_metered_world
  write_meter 'function Meter:on_moved() self.count = self.count + 10 end'
  realmctl reload
  realmctl move "$chest" hall:1,1 >/dev/null
  bag_has Meter.count 11
  write_meter '' 'count = 5, unit = "km", fresh = true'
  realmctl reload
  realmctl move "$chest" hall:2,1 >/dev/null
  same "$(ask .properties.Meter inspect "$chest" | jq -cS .)" '{"count":11,"fresh":true,"unit":"km"}'
  same "$(realmctl inspect "$chest" | grep -c hour)" 1
}

test_a_broken_script_leaves_the_old_one_running() {
  run_metered_world
  write_meter 'function Meter:on_moved() self.count = = 10 end'
  echo 'realm.property("Fine")' >world/scripts/fine.lua
  fails 1 'world/scripts/meter.lua:3:' realmctl reload
  fails 1 Fine realmctl set "$chest" 'Fine={}'
  realmctl move "$chest" hall:1,1 >/dev/null
  bag_has Meter.count 2
}

test_fields_migrate_once_in_running_and_stopped_dungeons() {
  run_metered_world
  local sleeper
  sleeper=$(realmctl spawn coin under/cellar:1,0)
  realmctl set "$sleeper" Meter.count=7 >/dev/null
  realmctl stop under/cellar
  write_meter 'Meter.migrate = { count = function(self, n) self.cents = self.cents + 100 * n end }' \
    'cents = 0'
  realmctl reload
  kill_daemon
  same "$(realmctl dump hall | jq "select(.id == \"$chest\").properties.Meter.cents")" 100
  start_daemon
  realmctl reload
  realmctl start under/cellar
  bag_has Meter.cents 100
  same "$(ask .properties.Meter.cents inspect "$sleeper")" 700
}

test_watch_follows_a_scripts_folder_that_goes_and_comes() {
  run_metered_world --watch
  rm -r world/scripts
  eventually logged 'reloaded scripts'
  realmctl move "$chest" hall:1,1 >/dev/null
  bag_has Meter.count 1
  write_meter 'function Meter:on_moved() self.count = self.count + 10 end' 'count = 0, unit = "km"'
  eventually bag_has Meter.unit km
  realmctl move "$chest" hall:2,1 >/dev/null
  bag_has Meter.count 11
}

test_scripted_travellers_cross_reloads_that_change_their_fields() {
  make_world
  local handler='function Meter:on_arrived() self.count = self.count + 1 end' ids
  write_meter "$handler"
  sed -i 's/^mouse = { /&Meter = {}, /' "$prototypes"
  start_daemon
  release_mice
  realmctl save
  ids=$(saved_ids)
  for i in {1..15}; do
    write_meter "function Meter:on_moved() self.f$i = self.f$i + 1 end
      Meter.migrate = { f$((i - 1)) = 'f$i' }" "f$i = 0"
    realmctl reload >/dev/null
  done
  stop_daemon
  same "$(saved_ids)" "$ids"
  same "$(grep -c error daemon.log)" 0
  realmctl verify
}

run_test "$@"
