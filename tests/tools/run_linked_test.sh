#!/usr/bin/env bash
# What `./run linked` starts, played as a newcomer would.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/linked.sh
source "$(dirname "$0")/linked.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)
start=$root/tools/linked/start.sh
bin=$(realpath "$1")
script=
export {REALM,ISLES}_{HTTP,TELNET}=127.0.0.1:0 REALM_STATUS=127.0.0.1:0
dungeon_of=([hollow]=town [isles]=harbour)
at_exit+=(end_script)

end_script() {
  if [[ -n $script ]]; then interrupt_script || true; fi
  [[ ! -f said ]] || tail -n 30 said >>daemon.log
}

has_said() {
  kill -0 "$script" || fail "it has ended"
  grep -qF "$1" said
}

# It gets a process group and a SIGINT of its own, as it would from a terminal.
start_script() {
  : >said
  env --default-signal=INT setsid "$start" "$bin" . >>said 2>&1 &
  script=$!
  eventually has_said 'are up'
  await_open
}

interrupt_script() {
  local process=$script
  script=
  kill -INT -- "-$process"
  wait "$process"
}

# goes WORLD ID PLACE
goes() { at "$1" quietly realmctl move "$2" "$3"; }

# removes WORLD PROTOTYPE... takes away all of those, so that none gets in the way.
removes() {
  local prototype id
  for prototype in "${@:2}"; do
    for id in $(objects_of "$1" | jq --raw-output ".[] | select(.prototype == \"$prototype\").id"); do
      at "$1" quietly realmctl remove "$id"
    done
  done
}

# belongings ID prints what a trip must not change about that character.
belongings() {
  objects_of hollow | jq --compact-output --sort-keys "[
    (.[] | select(.id == \"$1\").properties | .Name, .Class, .Quest, .Member, .Channels, .Equipment, .Mana.max),
    (map(select(.parent == \"$1\" and .prototype != \"pearl\") | {id, prototype, properties}) | sort_by(.id))]"
}

test_the_isles_pass_their_own_checks() {
  same "$(at "$root/examples/isles" ask .warnings check)" 0
  at "$root/examples/isles" realmctl test
}

test_a_seasoned_character_fetches_a_pearl_and_is_the_same_at_home() {
  local ann guest before ware pearl
  start_script
  removes hollow villager
  removes isles 'crab hole' crab
  joins ann
  ann=$(character_of ann)
  says ann 'class mage' 'You are a mage.'
  types ann e
  says ann 'answer yes' 'Quest: Buy an iron key'
  says ann 'guild found gulls' 'You join gulls.'
  realmctl set "$(makes hollow coin "$ann")" Stack.count=100
  goes hollow "$ann" town:25,4
  for ware in key sword shield bow arrow potion pumpkin; do says ann "buy $ware" 'Thank you!'; done
  types ann 'equip sword'
  says ann 'equip shield' shield
  makes hollow bag "$ann"
  goes hollow "$ann" town:12,12
  makes hollow dummy town:13,12
  says ann attack 'You hit the straw dummy'
  says ann firebolt 'hurls a bolt of fire'

  says ann w 'You cannot cross to isles: pumpkins carry blight'
  says ann 'eat pumpkin' 'You eat your pumpkin'
  before=$(belongings "$ann")
  types ann e w
  follows_abroad ann harbour
  guest=$(visitor isles "$ann")
  says ann inventory cutlass

  pearl=$(objects_of isles | jq --raw-output 'map(select(.prototype == "pearl"))[0].id')
  goes isles "$guest" "harbour:$(at isles ask '.at | join(",")' locate "$pearl")"
  says ann 'get pearl' pearl
  goes isles "$guest" harbour:20,4
  makes isles crab harbour:21,4
  says ann attack 'You hit the crab for 5.'
  at isles realmctl set "$guest" Health.points=1
  reads ann 'The tide washes you up on the quay'
  types ann w w w w
  says ann w 'You cannot cross to hollow: a pearl must be declared'
  types ann e e e
  says ann declare 'Stamped.'
  types ann w w w
  follows_home ann town

  same "$(belongings "$ann")" "$before"
  same "$(ask '[.prototype, .parent]' inspect "$(visitor hollow "$pearl")")" "[\"pearl\",\"$ann\"]"
  says ann 'chat gulls ahoy' ahoy
  realmctl set "$ann" Health.points=15
  says ann mend 'ann is mended by 5.'
  eventually is_settled
  verify_both
}

test_an_islander_visits_the_town_and_both_worlds_are_kept_between_runs() {
  local process processes
  start_script
  fails 1 already "$start" "$bin" .
  has "$(<said)" "telnet $(ask '.listen.telnet | sub(":"; " ")' status)"
  removes hollow villager
  at isles dial bo
  says bo 'create bo secret' '[harbour '
  types bo w
  follows_abroad bo town
  says bo 'class warrior' 'You are a warrior.'

  processes=$(cat ./*.pid)
  interrupt_script
  for process in $processes; do
    eventually test ! -e "/proc/$process/cwd"
  done
  ! grep 'ended with status' said || fail "a realm did not end cleanly"

  start_script
  at isles dial bo
  types bo 'login bo secret'
  follows_abroad bo town
  says bo class 'a warrior already'
  types bo w
  follows_home bo harbour
  interrupt_script
}

test_a_port_that_is_taken_is_named_and_nothing_is_left_running() {
  local taken
  REALM_WORLD=world
  init_starter
  start_daemon
  taken=$(ask .listen.http status)
  REALM_HTTP=$taken fails 1 "${taken#*:}" "$start" "$bin" .
  has "$(<stderr)" 'hollow did not start'
  has "$(<stderr)" 'set REALM_HTTP'
  fails 1 '' at isles realmctl status
  [[ ! -e isles.pid && ! -e sidecar.pid ]]
}

run_test "$@"
