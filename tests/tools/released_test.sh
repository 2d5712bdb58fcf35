#!/usr/bin/env bash
# Worlds that were written for earlier releases.
released=$(cd "$(dirname "$0")/../released" && pwd)
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_the_starter_of_0_1_passes_its_content_tests() {
  cp -r "$released/0.1/starter" world
  realmctl check
  local seed
  for seed in 1 2 3; do realmctl test --seed "$seed" 2>>daemon.log; done
}

test_the_starter_of_0_1_boots_without_a_warning_and_restarts_whole() {
  cp -r "$released/0.1/starter" world
  sed -i -E 's/"127.0.0.1:[0-9]+"/"127.0.0.1:0"/' world/realm.toml
  start_daemon
  local key
  key=$(realmctl spawn key town:20,7)
  realmctl move "$key" caves/deep:5,2
  stop_daemon
  start_daemon
  same "$(ask .dungeon inspect "$key")" caves/deep
  stop_daemon
  realmctl verify
  same "$(grep -cE 'warning|error' daemon.log || true)" 0
}

run_test "$@"
