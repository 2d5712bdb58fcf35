#!/usr/bin/env bash
# realm-load's scenarios, at sizes that take a moment. None of this judges a speed.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# figure FILTER SCENARIO...
figure() { realm-load "${@:2}" --json | jq --raw-output "$1"; }

test_wander_gives_the_checksum_of_its_peer() {
  same "$(figure .checksum wander --side 256 --wanderers 10000 --rounds 100)" 5754577e36168591
}

test_wander_in_lua_gives_the_checksum_of_its_peer() {
  same "$(figure .checksum wander --lua --rounds 2)" fdee51ebadd3fa07
}

test_every_task_makes_all_its_hops() {
  same "$(figure '.tasks_per_s > 0' hop --hops 20)" true
}

test_a_killed_daemon_loses_and_doubles_nothing() {
  same "$(figure .kills_survived crash --kills 20)" 20
}

test_a_seed_gives_the_same_figures_again() {
  local first
  first=$(figure . simulate --seed 5 --seeds 30)
  has "$first" '"seeds_passed": 30'
  same "$(figure . simulate --seed 5 --seeds 30)" "$first"
}

test_world_runs_a_copy_and_names_what_is_costly() {
  make_world
  echo 'object = [{ prototype = "mouse", Name.text = "Pip", at = [0, 0] }]' >world/dungeons/nest.toml
  same "$(figure '[.objects, .moves_per_s > 0, .objects_rewritten > 0, .costliest_dungeons[0].name]
                  | join(" ")' world world --seconds 0.3 --rewrite 18)" '18 true true nest'
  [[ ! -e world/state ]] || fail "it wrote in the world itself"
}

test_bridge_pairs_a_realm_in_trouble_with_one_that_has_none() {
  same "$(figure '[.pairs[] | select(.ratio > 0 and .emitted > 0).sidecar] | join(" ")' \
    bridge --pairs 1 --seconds 1.1)" 'absent wedged killed'
}

test_a_throng_sees_and_hears_each_other_in_either_version() {
  local version
  for version in 1 2; do
    same "$(figure '.walk_moves_seen_per_player_s > 0 and .talk_texts_per_player_s > 0' \
      throng --bots 6 --seconds 2 --protocol "$version")" true
  done
}

test_mistakes_are_named() {
  fails 1 'has no realm.toml' realm-load world nowhere
  fails 1 'fit neither' realm-load wander --side 4 --wanderers 100
  fails 2 'not in range' realm-load soak --dungeons 1
}

run_test "$@"
