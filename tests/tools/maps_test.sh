#!/usr/bin/env bash
# The world of docs/tiled.md.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)

copy_example() {
  cp -r "$root/examples/tiled" world
  sed -i -E 's/:(4000|8080)"/:0"/' world/realm.toml
}

arrives() {
  dial ann
  types ann 'create ann secret'
  reads ann '[meadow '
}

test_the_example_passes_its_tests_and_the_page_quotes_it() {
  copy_example
  has "$(realmctl check)" 'no mistakes'
  realmctl test
  has "$(<"$root/docs/tiled.md")" "$(<world/tiled.toml)"
  has "$(<"$root/docs/tiled.md")" "$(<world/tiled.lua)"
}

test_check_prints_a_rule_on_lines_of_its_own() {
  copy_example
  rm world/tiled.toml
  has "$(realmctl check 2>&1)" $'in 3 maps; put this in tiled.toml:\n    [[rule]]\n    layer = "Collision"\n'
}

test_telnet_shows_the_ground_ahead_and_a_rebuild_renews_it() {
  copy_example
  sed -i 's/^at = .*/at = [17, 6]/; s/^sight = .*/sight = 9/' world/realm.toml
  start_daemon
  arrives
  types ann look
  reads ann '.........@........#'

  printf '[[rule]]\nmap = "shore"\nlayer = "Ground"\nGraphic.glyph = "s"\n' >>world/tiled.toml
  realmctl rebuild meadow
  types ann look
  reads ann '.........@sssssssss'
  types ann se
  reads ann '[shore 0,7]'
}

test_a_player_is_told_when_the_neighbour_has_no_room_or_is_stopped() {
  copy_example
  sed -i 's/^at = .*/at = [17, 6]/' world/realm.toml
  start_daemon
  realmctl spawn creature shore:0,6
  arrives
  types ann e
  reads ann 'Something over there is in the way.'
  eventually holds '.dungeon == "meadow" and .at == [17, 6, 0]' inspect "$(character_of ann)"
  realmctl stop shore
  types ann ne
  reads ann 'Something over there is in the way.'
}

test_an_export_keeps_the_light_and_the_neighbours() {
  copy_example
  run_world
  has "$(realmctl export cellar 2>/dev/null)" $'light = "dark"\ntile_size = 16'
  realmctl export shore world/dungeons/copy.toml
  has "$(<world/dungeons/copy.toml)" $'[[neighbour]]\ndungeon = "meadow"\nat = [-18, 0]'
  has "$(realmctl check 2>&1)" 'nobody can walk back'
}

run_test "$@"
