#!/usr/bin/env bash
# People who play the starter world over telnet, and the verbs for their accounts.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

run_starter() {
  init_starter
  sed -i 's/^\[players\]/&\nstep_ms = 0/' world/realm.toml
  printf '[limits]\ncommands_per_second = 1000\n' >>world/realm.toml
  start_daemon
}

# walks WHO STEPS
walks() {
  local i
  for ((i = 0; i < ${#2}; ++i)); do types "$1" "${2:i:1}"; done
}

is_idle() { [[ $(realmctl inspect "$(character_of "$1")") != *'(primary)'* ]]; }

test_a_person_tries_the_lever_the_sword_the_bow_and_the_potion() {
  init_starter
  sed -i -E 's/^("[vr]" = \["[a-z]+"), "[a-z]+"\]/\1]/' world/dungeons/town.toml
  start_daemon
  joins ann
  types ann w w 'take '{sword,bow,arrow,potion}' from rack' 'use lever'
  reads ann 'The lever clanks'
  types ann e s s w 'equip sword' 'look sword' attack attack
  reads ann 'attack: Slash - attack damage; combo: attack + 1 damage'
  reads ann 'You hit the straw dummy for 6'
  eventually is_idle ann
  types ann 'equip bow' 'hold attack dummy'
  sleep 1.2 # A charge is made of time.
  types ann release
  reads ann 'You hit the straw dummy for'
  types ann 'use potion'
  reads ann 'Warmth spreads through you.'
}

test_two_people_meet_talk_open_the_gate_and_enter_the_caves() {
  init_starter
  # Or the townsfolk and the rats could stand in the way.
  sed -i -E 's/^("[vr]" = \["[a-z]+"), "[a-z]+"\]/\1]/' world/dungeons/town.toml
  start_daemon
  joins ann
  types ann e
  reads ann '[town 23,10]'
  joins bob
  types bob 'say Well met' who
  reads ann 'bob says: Well met'
  reads bob 'Playing (2): ann, bob.'

  walks ann eennnnnnn
  types ann 'say buy key'
  reads ann 'One key for 3 coins'
  walks ann sssseeeeeeeeeeeeeeeeeeenn
  types ann 'open gate'
  reads ann 'You open the iron gate.'
  walks bob eeennneeeeeeeeeeeeeeeeee
  walks ann nnne
  reads ann '[caves/upper '
  walks bob ennnne
  reads bob '[caves/upper '
  types ann 'whisper bob It is dark'
  reads bob 'ann whispers: It is dark'
  stop_daemon
  reads ann 'The realm is shutting down.'
  same "$(realmctl dump | jq -sc 'map(select(.prototype == "player").dungeon)')" '[null,null]'
}

test_a_password_can_be_typed_unseen() {
  run_starter
  dial ann
  types ann 'create ann' 'two words' 'two words'
  reads ann 'Password: '
  has "$line" $'\xff\xfb\x01'
  reads ann 'Welcome, ann.'
  has "$line" $'\xff\xfc\x01'
  dial again
  types again 'login ANN two words'
  reads again 'Welcome, ann.'
  reads ann 'taken over'
  same "$(grep -c 'two words' daemon.log world/state/realm.db* | grep -vc ':0$' || true)" 0
}

test_what_a_player_writes_stays_text() {
  run_starter
  joins ann
  joins bob
  types ann $'say \e[2J\xc2\x9b\xfe!'
  reads bob 'ann says'
  same "$line" $'ann says: \\x1b[2J\\xc2\\x9b\\xfe!\r'
  types ann "say $(printf '%03000d' 0)"
  reads ann 'That line is too long'
}

test_a_character_outlives_a_kill_with_its_things() {
  run_starter
  joins ann
  types ann 'drop lantern' 'take lantern' 'drop bread'
  reads ann 'You drop the loaf of bread.'
  realmctl save
  kill_daemon
  start_daemon
  eventually holds '.[0].dungeon == null' accounts
  dial ann
  types ann 'login ann secret' inventory
  reads ann 'You carry:'
  reads ann lantern
  same "$(ask .dungeon locate "$(character_of ann)")" town
  realmctl verify
}

test_an_operator_lists_kicks_bans_and_resets() {
  run_starter
  joins ann
  same "$(ask '.[] | [.name, .role, .playing, .dungeon]' accounts)" '["ann","player",true,"town"]'
  realmctl role ann builder
  types ann 'teleport caves/deep:5,2'
  reads ann '[caves/deep '
  realmctl kick ANN
  reads ann 'An admin has sent you away.'
  fails 1 'ann is not playing' realmctl kick ann
  fails 1 'did you mean "ann"' realmctl ban anne
  fails 1 'is no role' realmctl role ann king
  fails 1 'a password needs' realmctl password ann --stdin <<<abc

  local password
  password=$(realmctl password ann)
  realmctl ban ann
  kill_daemon
  start_daemon
  dial ann
  types ann 'login ann secret' "login ann $password"
  reads ann 'the password is wrong'
  reads ann 'This account is banned.'
  realmctl unban ann
  types ann "login ann $password"
  reads ann '[caves/deep '
}

test_a_script_adds_a_command_while_people_play() {
  run_starter
  joins ann
  cat >world/scripts/dance.lua <<'END'
local Dance = realm.property("Dance", {})
function Dance:on_command(player, verb, text, role)
  if verb ~= "dance" then return end
  player:tell(("A %s dances %s."):format(role, text))
  return true
end
END
  realmctl reload
  realmctl set "$(character_of ann)" 'Dance={}'
  types ann 'Dance a jig'
  reads ann 'A player dances a jig.'
}

test_a_port_that_is_taken_is_named() {
  run_starter
  realmctl init second
  sed -i "s/127.0.0.1:4000/$(ask .listen.telnet status)/; s/:8080/:0/" second/realm.toml
  fails 1 'listen.telnet in realm.toml: cannot listen on 127.0.0.1:' realmd second
}

test_bots_play_over_both_transports() {
  local transport
  for transport in --udp --deaf=1; do
    same "$(realm-load players --bots 4 --seconds 1 "$transport" --json | jq '.answers_per_s > 0')" true
  done
}

run_test "$@"
