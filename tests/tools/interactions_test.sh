#!/usr/bin/env bash
# Interactions, as an admin starts them in a real daemon.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

points_of() { ask .properties.Health.points inspect "$1"; }

has_dummy() { realmctl save && dummy=$(realmctl dump | jq -er 'select(.prototype == "dummy").id'); }

test_the_starters_sword_bow_potion_and_lever_work_by_realmctl() {
  local hero dummy potion
  init_starter
  cat >world/prototypes/more.toml <<'END'
[fencer]
extends = "player"
contents = [{ prototype = "sword", Equippable.starts_equipped = true }]
[bowman]
extends = "player"
contents = [{ prototype = "bow", Equippable.starts_equipped = true }, "arrow"]
END
  start_daemon
  hero=$(realmctl spawn fencer town:20,12)
  realmctl save
  realmctl interact "$hero" use "$(realmctl dump | jq -r 'select(.prototype == "lever").id')"
  eventually has_dummy

  same "$(ask .interaction interact "$hero" primary "$dummy" --hold 900)" combo
  eventually holds '.properties.Health.points == 11' inspect "$dummy"
  realmctl interact "$(realmctl spawn bowman town:22,13)" shoot "$dummy" --hold 900
  eventually holds '.properties.Health.points == 3' inspect "$dummy"

  realmctl set "$hero" Health.points=1
  potion=$(realmctl spawn potion "$hero")
  realmctl interact "$hero" use "$potion"
  eventually holds '.properties.Health.points >= 7' inspect "$hero"
  fails 1 'no object' realmctl inspect "$potion"
  fails 1 'did you mean "shoot"' realmctl interact "$hero" shot
  fails 1 'cannot be used' realmctl interact "$hero" use "$dummy"
  fails 1 'only the realm writes' realmctl set "$hero" Chains.due=5
}

test_a_chain_outlasts_a_reload_a_transfer_and_a_kill() {
  local hero
  make_world
  mkdir world/interactions
  echo 'hero.Health = { points = 1, max = 99 }' >world/prototypes/hero.toml
  echo 'rest.steps = [{ do = "charge", stages = [{ steps = [{ do = "heal", amount = 5 }] }] }]' \
    >world/interactions/all.toml
  mkdir world/scripts
  echo 'realm.property("Cue").on_added = function(self) self.object:release() end' >world/scripts/cue.lua
  start_daemon
  hero=$(realmctl spawn hero hall:2,1)
  holds .running interact "$hero" rest --hold 600000
  fails 1 'busy' realmctl interact "$hero" rest
  echo 'rest.steps = [{ do = "heal", amount = 20 }]' >world/interactions/all.toml
  realmctl reload
  realmctl move "$hero" under/cellar:1,0
  kill_daemon
  start_daemon
  has "$(realmctl inspect "$hero")" 's1  rest (primary)'
  same "$(points_of "$hero")" 1
  realmctl set "$hero" 'Cue={}'
  same "$(points_of "$hero")" 6
  realmctl interact "$hero" rest
  same "$(points_of "$hero")" 26
}

test_a_script_that_breaks_fails_its_step() {
  local hero
  make_world
  mkdir world/{interactions,scripts}
  printf '%s\n' '[hero]' 'Health = { points = 1, max = 99 }' 'Judge = {}' >world/prototypes/hero.toml
  echo 'realm.property("Judge").on_interaction = function() error("bang") end' >world/scripts/judge.lua
  cat >world/interactions/all.toml <<'END'
pray.steps = [
  { do = "script", name = "worthy", else = [{ do = "heal", amount = 1 }] },
  { do = "heal", amount = 50 },
]
END
  start_daemon
  hero=$(realmctl spawn hero hall:2,1)
  realmctl interact "$hero" pray
  same "$(points_of "$hero")" 2
}

run_test "$@"
