#!/usr/bin/env bash
# rebuild. The rules of the merge have their tests in tests/realm.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
hall=world/dungeons/hall.toml

test_an_edited_map_is_applied_durably_and_no_longer_reported() {
  run_world
  local visitor
  visitor=$(realmctl spawn coin under/cellar:1,0)
  realmctl move "$visitor" hall:2,1 >/dev/null
  stop_daemon
  sed -i 's/#  >#\\n##/# #>#\\n## ##/' "$hall"
  start_daemon
  eventually grep -qF 'realmctl rebuild hall' daemon.log

  local summary='[.added, .removed, .displaced, .unchanged]'
  same "$(ask "$summary" rebuild hall --dry-run)" '[3,0,1,13]'
  has "$(realmctl rebuild hall --dry-run)" 'hall would be rebuilt: 3 added, 0 removed'
  same "$(ask .at locate "$visitor")" '[2,1,0]'
  same "$(ask "$summary" rebuild hall)" '[3,0,1,13]'
  kill_daemon
  : >daemon.log
  start_daemon
  same "$(ask .at locate "$visitor")" '[1,1,0]'
  same "$(ask "$summary" rebuild hall)" '[0,0,0,16]'
  eventually grep -qF 'hall: rebuilt' daemon.log
  same "$(grep -c 'has changed' daemon.log)" 0
  realmctl verify
}

test_a_copy_follows_the_file_that_it_was_built_from() {
  run_world
  realmctl create copy --from under/cellar
  sed -i 's/< #/< ##/' world/dungeons/under/cellar.toml
  same "$(ask '[.added, .bounds_changed]' rebuild copy)" '[1,true]'
  same "$(ask 'map(.objects)' list)" '[3,13,2]'
}

test_refusals_say_why_and_change_nothing() {
  run_world
  fails 1 'did you mean "hall"' realmctl rebuild hell
  for i in {1..60}; do echo "legend.\"$i\" = 'ghost$i'"; done >>"$hall"
  fails 1 'has mistakes' realmctl rebuild hall
  (($(grep -cE "^$hall:[0-9]+:[0-9]+: " stderr) >= 60)) || fail "some mistakes are not listed"
  realmctl stop under/cellar
  fails 1 'start it first' realmctl rebuild under/cellar
  same "$(ask 'map(.objects)' list)" '[13,2]'
}

run_test "$@"
