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

run_test "$@"
