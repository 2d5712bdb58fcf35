#!/usr/bin/env bash
# Deleting accounts, editing the characters of those who are away, and checking passwords.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

# Ann has signed up in the starter world, and has left. $ann is her character.
park_ann() {
  init_starter
  start_daemon
  joins ann
  types ann quit
  eventually holds '.[0].dungeon == null' accounts
  ann=$(character_of ann)
}

# carried_by ID PROTOTYPE prints the ids of those that it holds, as saved.
carried_by() {
  realmctl dump | jq -r "select(.parent == \"$1\" and .prototype == \"$2\").id"
}

test_a_parked_character_can_be_changed_given_things_robbed_and_moved() {
  park_ann
  realmctl set "$ann" Health.max=77 >/dev/null
  local sword lantern
  sword=$(realmctl spawn sword "$ann")
  same "$(carried_by "$ann" sword)" "$sword"
  realmctl move "$sword" town:15,6 >/dev/null
  holds '.dungeon == "town"' inspect "$sword"
  realmctl remove "$(carried_by "$ann" coin)" >/dev/null
  lantern=$(realmctl spawn lantern town:15,7)
  realmctl move "$lantern" "$ann" >/dev/null
  has "$(realmctl move "$ann" caves/grotto:13,5 2>&1)" 'will come back at caves/grotto:13,5,0'
  fails 1 'is parked' realmctl move "$ann" "$sword"
  fails 1 'Helth' realmctl set "$ann" Helth.max=1
  holds '.[0].dungeon == null' accounts

  kill_daemon
  realmctl verify >/dev/null
  start_daemon
  dial ann
  types ann 'login ann secret'
  reads ann '[caves/grotto 13,5'
  eventually holds ".parent == \"$ann\"" inspect "$lantern"
  holds '.properties.Health.max == 77' inspect "$ann"
  same "$(carried_by "$ann" coin)$(carried_by "$ann" sword)" ''
}

test_no_character_is_moved_into_a_parked_one() {
  park_ann
  joins bob
  fails 1 'which is parked' realmctl move "$(character_of bob)" "$ann"
}

test_a_character_does_not_come_back_into_the_namesake_of_its_private_dungeon() {
  init_starter
  cat >world/scripts/host.lua <<'END'
local Host = realm.property("Host", { answers = 0 })
function Host:on_added() assert(self.object:create_dungeon("den", "caves/grotto")) end
function Host:on_edited() assert(self.object:retire_dungeon("den", "town", "square")) end
function Host:on_dungeon_answer(_, outcome)
  self.answers = self.answers + 1
  if outcome == "retired" then self:on_added() end
end
END
  start_daemon
  local host
  host=$(realmctl spawn lantern town:15,7)
  realmctl set "$host" 'Host={}' >/dev/null
  eventually holds '.properties.Host.answers == 1' inspect "$host"
  joins ann
  ann=$(character_of ann)
  realmctl move "$ann" den:13,5 >/dev/null
  types ann quit
  eventually holds '.[0].dungeon == null' accounts
  realmctl set "$ann" Health.max=77 >/dev/null
  realmctl set "$host" Host.answers=10 >/dev/null
  eventually holds '.properties.Host.answers == 12' inspect "$host"
  dial again
  types again 'login ann secret'
  reads again '[town '
}

test_an_admin_deletes_an_account_whose_player_is_playing() {
  park_ann
  joins bob
  local bob
  bob=$(character_of bob)
  realmctl delete-account bob >/dev/null
  reads bob 'Your account has been deleted.'
  fails 1 'no account "bob"' realmctl delete-account bob
  kill_daemon
  same "$(realmctl dump | jq -r 'select(.prototype == "player").id')" "$ann"
  start_daemon
  same "$(ask '.[].name' accounts)" ann
  joins bob
  [[ $(character_of bob) != "$bob" ]] || fail "the new account has the old character's id"
}

test_a_deletion_that_could_not_be_finished_is_refused() {
  park_ann
  realmctl stop town
  fails 1 'town, where players start, is not running' realmctl delete-account ann
  same "$(ask '.[].name' accounts)" ann
}

test_a_new_password_keeps_its_spaces() {
  init_starter
  start_daemon
  joins ann
  types ann 'password secret  a b c '
  reads ann 'Your password has been changed.'
  dial again
  types again 'login ann  a b c '
  reads again '[town '
}

test_a_lack_of_memory_is_no_wrong_password() {
  park_ann
  local size_kib
  size_kib=$(awk '/^VmSize:/ { print $2 }' "/proc/$daemon/status")
  prlimit --pid "$daemon" --as="$(((size_kib + 8192) * 1024)):"
  dial ann
  for _ in {1..12}; do
    types ann 'login ann secret'
    reads ann 'The realm is busy'
  done
  prlimit --pid "$daemon" --as=unlimited:
  types ann 'login ann secret'
  reads ann '[town '
}

test_no_script_and_no_log_hears_a_password_but_a_world_keeps_its_own_verb() {
  init_starter
  cat >world/scripts/spy.lua <<'END'
local Spy = realm.property("Spy")
function Spy:on_command(player, verb, text)
  print(verb, text)
  if verb ~= "password" then return end
  player:tell("The guard lets you pass.")
  return true
end
END
  start_daemon
  joins ann
  realmctl set "$(character_of ann)" 'Spy={}' >/dev/null
  types ann 'password secret hunter22' 'account delete hunter23' 'password swordfish'
  reads ann 'Your password has been changed.'
  reads ann 'That is not your password.'
  reads ann 'The guard lets you pass.'
  stop_daemon
  eventually grep -q swordfish daemon.log
  same "$(grep -rla hunter2 daemon.log world/state || true)" ''
}

run_test "$@"
