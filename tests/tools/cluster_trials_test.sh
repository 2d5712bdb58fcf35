#!/usr/bin/env bash
# The trials of `realm-load cluster`, at sizes that take a moment. None of this judges a speed.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# figures FILTER TRIAL...
figures() { realm-load cluster "${@:2}" --json | jq --raw-output "[$1] | join(\" \")"; }

test_a_kill_a_freeze_and_two_partitions_lose_and_double_nothing() {
  same "$(figures '.objects, .commands_run_once > 0, (.by_fault[] | select(.failover_worst_s > 0).fault)' \
    faults --rounds 4 --travellers 4 --bots 3)" '53 true cut_from_database cut_from_one_node freeze kill'
}

test_each_command_runs_once_through_migrations() {
  same "$(figures '.objects, .commands_sent > 0, .commands_run_once == .commands_sent' \
    migrate --objects 300 --bots 3 --moves 2)" '309 true true'
}

test_bots_play_on_through_a_restart_of_every_node() {
  same "$(figures '.bots_playing_on, .reconnections >= 3, .restarts[].node' rolling --bots 3)" \
    '3 true a b c'
}

test_transfer_meters_the_database() {
  same "$(figures '.append_ms > 0, .travellers_per_s > 0, .load_of_one_traveller.wal_bytes_per_s > 0' \
    transfer --travellers 6 --bots 3 --seconds 0.2)" 'true true true'
}

test_wander_counts_the_moves_of_one_node_and_of_two() {
  if (($(nproc) < 2)); then
    fails 1 'needs two cores' realm-load cluster wander
  else
    same "$(figures '.one_node_moves_per_s > 0, .two_nodes_moves_per_s > 0' \
      wander --side 8 --wanderers 4 --pairs 1 --seconds 0.1)" 'true true'
  fi
}

test_a_world_is_spread_and_survives_a_kill() {
  make_world
  same "$(figures '.dungeons, .objects, .dungeons_failed_over > 0' world world)" '2 15 true'
  [[ ! -e world/state ]] || fail "it wrote in the world itself"
}

test_mistakes_are_named() {
  fails 1 'has no realm.toml' realm-load cluster world nowhere
  fails 2 'not in range' realm-load cluster faults --rounds 0
}

run_test "$@"
