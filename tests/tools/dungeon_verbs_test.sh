#!/usr/bin/env bash
# list, create, start, stop, delete, map and top.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# on_terminal COMMAND TEXT runs it on a terminal until it has shown TEXT, and then presses q.
on_terminal() {
  rm -f screen
  { eventually grep -sqF "$2" screen && printf q; } |
    TERM=xterm NO_COLOR='' script --quiet --return --flush --command "$1" screen >/dev/null
}

test_a_stopped_dungeon_stays_stopped_and_can_be_read() {
  run_world
  realmctl stop hall
  fails 1 'hall is stopped' realmctl spawn coin hall:1,1
  fails 1 'hall is stopped' realmctl remove "$chest"
  fails 1 'stopped' realmctl move "$(realmctl spawn coin under/cellar:1,0)" hall:2,1
  stop_daemon
  start_daemon
  same "$(ask '.[0]' list)" '{"name":"hall","state":"stopped","objects":13}'
  same "$(ask .at inspect "$chest")" '[1,1,0]'
  realmctl start hall
  same "$(realmctl list)" 'DUNGEON       STATE    OBJECTS
hall          running       13
under/cellar  running        3'
}

test_create_builds_from_a_file_or_from_nothing() {
  run_world
  same "$(ask .objects create 'Deep: level 2.b')" 0
  same "$(ask .at locate "$(realmctl spawn coin 'Deep: level 2.b:-5,-6,-7')")" '[-5,-6,-7]'
  same "$(ask .objects create copy --from under/cellar)" 2
  fails 1 'already' realmctl create hall
  fails 1 'did you mean "hall"' realmctl create other --from hal
  fails 1 'dungeon name' realmctl create ../outside
  same "$(ask length list)" 4
}

test_delete_needs_a_stop_and_force_for_visitors() {
  run_world
  realmctl move "$chest" under/cellar:1,0
  fails 1 'stop it first' realmctl delete under/cellar
  realmctl stop under/cellar
  fails 1 '3 objects born elsewhere' realmctl delete under/cellar
  realmctl delete under/cellar --force
  fails 1 'there is no object' realmctl locate "$chest"
  stop_daemon
  start_daemon
  same "$(ask 'map(.name)' list)" '["hall"]'
  same "$(ask .objects create under/cellar)" 2
}

test_list_marks_a_private_dungeon_until_a_script_retires_it() {
  make_world
  mkdir world/scripts
  cat >world/scripts/host.lua <<'END'
local Host = realm.property("Host", { answer = "" })
function Host:on_added() assert(self.object:create_dungeon("den", "hall")) end
function Host:on_edited() assert(self.object:retire_dungeon("den", "under/cellar", { 1, 0 })) end
function Host:on_dungeon_answer(_, outcome) self.answer = outcome end
END
  start_daemon
  realmctl set "$chest" 'Host={}' >/dev/null
  eventually holds '.properties.Host.answer == "created"' inspect "$chest"
  same "$(ask '.[0]' list)" '{"name":"den","state":"running","objects":10,"private":true}'
  has "$(realmctl list)" 'den           running       10  private'
  realmctl move "$chest" den:1,1 >/dev/null
  realmctl set "$chest" Host.answer=asked >/dev/null
  eventually holds '.properties.Host.answer == "retired"' inspect "$chest"
  same "$(ask '[.dungeon, .at]' locate "$chest")" '["under/cellar",[1,0,0]]'
  realmctl save
  same "$(ask '[.dungeons, .objects]' verify)" '[2,15]'
}

test_map_draws_glyphs_and_colours_only_when_asked() {
  run_world
  same "$(realmctl map hall)" $'#####\n#( >#\n##   '
  same "$(ask '[.rows, .cropped]' map hall --at 3,1)" '[[">#","  "],true]'
  has "$(realmctl map hall --color)" $'\e[38;2;16;32;48m#'
  fails 1 'did you mean "hall"' realmctl map hell
}

test_a_watched_map_follows_changes_until_the_daemon_goes() {
  run_world
  realmctl map hall --watch >frames 2>stderr &
  local watcher=$! code=0
  eventually grep -sqF '#( >#' frames
  realmctl move "$chest" hall:2,1
  eventually grep -qF '# (>#' frames
  stop_daemon
  wait "$watcher" || code=$?
  same "$code" 1
}

test_live_views_give_the_terminal_back() {
  run_world
  on_terminal 'realmctl map hall --watch' 'q quits'
  has "$(<screen)" $'\e[38;2;16;32;48m#'
  has "$(<screen)" $'\e[?25h\e[?1049l'
  on_terminal 'realmctl top' under/cellar
  has "$(<screen)" $'\e[?25h\e[?1049l'
}

test_top_tells_busy_dungeons_from_idle_ones() {
  run_world
  realmctl create field
  realmctl spawn mouse field:0,0 --count 20 >/dev/null
  eventually holds 'map([.name, .moves_per_s > 0]) | .[0] == ["field", true] and
                    (.[1:] | all(.[1] | not))' top
}

run_test "$@"
