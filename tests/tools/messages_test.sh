#!/usr/bin/env bash
# A world's messages.toml, from the command line to the player.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_the_built_in_texts_need_no_world_and_pass_check() {
  realmctl messages >all.toml
  make_world
  mv all.toml world/messages.toml
  has "$(realmctl check)" 'no mistakes'
}

run_test "$@"
