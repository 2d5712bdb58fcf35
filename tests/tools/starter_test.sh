#!/usr/bin/env bash
# The game that `realmctl init` writes.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_its_content_tests_pass_whatever_the_luck() {
  realmctl init world
  local seed
  for seed in 1 2 3; do realmctl test --seed "$seed" 2>>daemon.log; done
  # A content test cannot read the log. One of them asks for this refusal.
  same "$(grep -v 'no dungeon file "missing-on-purpose"' daemon.log || true)" ''
}

test_it_comes_ready_for_an_editor() {
  realmctl init world
  same "$(jq -r '."runtime.version"' world/.luarc.json)" 'Lua 5.4'
  same "$(head -n 1 world/annotations/realmkeep.lua)" '---@meta'
}

test_a_goblin_can_be_sent_from_town_to_the_caves_as_the_readme_shows() {
  init_starter
  start_daemon
  same "$(ask .dungeon move "$(realmctl spawn goblin town:20,7)" caves/deep:5,2)" caves/deep
  stop_daemon
  same "$(grep -cE 'warning|error' daemon.log || true)" 0
}

run_test "$@"
