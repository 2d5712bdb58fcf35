#!/usr/bin/env bash
# What a newcomer meets first: init, check, help and mistakes in usage.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_the_starter_world_comes_alive() {
  init_starter
  local objects
  objects=$(ask .objects check)
  same "$(ask '[.dungeons, .warnings]' check)" '[5,0]'
  start_daemon
  # The dens add three monsters, with seven things between them, and there are three services.
  eventually holds ".healthy and .objects == $objects + 13" status
  same "$(ask 'map(.name)' list)" '["barrow","caves/deep","caves/grotto","caves/upper","town"]'
  same "$(ask .levels map caves/deep)" '[-1,0]'
  eventually holds 'all((.moves_per_s > 0) == (.name | test("^(town|caves)")))' top
}

test_all_stairs_of_the_starter_world_lead_somewhere() {
  init_starter
  # A creature could step in the way.
  sed -i -E '/^(Wander|Spawner)/d' world/prototypes/creatures.toml
  sed -i '/^"o"/s/count = 1/count = 0/' world/dungeons/caves/deep.toml
  start_daemon
  local as_place='"\(.dungeon):\(.at | join(","))"' coin stairs place arrival
  stairs=$(ask "select(.properties.Portal) | $as_place" dump)
  same "$(wc -l <<<"$stairs")" 9
  for place in $stairs; do
    coin=$(realmctl spawn coin "${place%:*}:1,1")
    arrival=$(ask "$as_place" move "$coin" "$place")
    [[ $arrival != "$place" ]] || fail "the stairs at $place lead nowhere"
  done
  stop_daemon
  same "$(grep -c warning daemon.log || true)" 0
}

test_init_leaves_a_folder_in_use_alone() {
  mkdir world
  echo mine >world/realm.toml
  fails 1 'not an empty folder' realmctl init world
  same "$(cat world/*)" mine
}

test_check_lists_every_mistake_and_writes_nothing() {
  make_world
  same "$(ask '[.dungeons, .objects]' check)" '[2,15]'
  printf '[[object]]\nprototype = "wal"\nat = [0, 0]\nNmae.text = "x"\n' >world/dungeons/bad.toml
  fails 1 'bad.toml:2:13: ' realmctl check
  has "$(<stderr)" 'bad.toml:4:1: '
  has "$(<stderr)" 'did you mean "wall"'
  fails 1 'bad.toml:2:13: ' realmd world
  [[ ! -e world/state ]]
}

test_wrong_usage_exits_with_2() {
  fails 2 'Usage:' realmctl
  fails 2 'did you mean "list"' realmctl lst
  fails 2 'PLACE is required' realmctl spawn coin
  fails 2 'is no cell' realmctl spawn coin hall:1
  fails 2 'is no count' realmctl spawn coin hall:1,1 --count 0
  fails 2 'is no object id' realmctl inspect 42
  fails 2 '--loud' realmctl list --loud
  fails 2 'DIR is required' realmd
}

test_every_verb_has_examples() {
  local verb verbs
  verbs=$(realmctl --help | sed -n 's/^  \([a-z]\+\) .*/\1/p')
  has "$verbs" restore
  for verb in $verbs; do has "$(realmctl "$verb" --help)" $'Examples:\n  realmctl '; done
}

test_a_missing_world_or_daemon_is_named() {
  fails 1 'there is no such folder' realmctl status
  make_world
  fails 1 'no daemon is running world' realmctl status
  fails 1 'no saved state' realmctl dump
  start_daemon
  kill_daemon
  fails 1 'no daemon is running world' realmctl list --json
  same "$(<stdout)" ''
}

test_the_world_is_the_option_or_the_variable_or_the_current_folder() {
  make_world
  same "$(REALM_WORLD=elsewhere ask .dungeons -w world check)" 2
  same "$(REALM_WORLD=elsewhere ask .dungeons check -w world)" 2
  same "$(cd world && unset REALM_WORLD && ask .dungeons check)" 2
}

test_output_that_cannot_be_written_is_a_failure() {
  run_world
  fails 1 'cannot write the output' bash -c 'realmctl dump >/dev/full'
}

run_test "$@"
