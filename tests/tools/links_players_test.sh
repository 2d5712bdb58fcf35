#!/usr/bin/env bash
# Players who cross between two linked realms, over telnet.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/linked.sh
source "$(dirname "$0")/linked.sh"

# The id of ann's character at home.
ann=

# tries WORLD LINE ANSWER types that on a new connection.
tries() {
  at "$1" dial stranger
  says stranger "$2" "$3"
}

# logs_in WHO does so at home, and reads nothing.
logs_in() {
  dial "$1"
  types "$1" "login $1 secret"
}

run_with_ann_at_home() {
  run_linked_realms
  enters ann create
  ann=$(character_of ann)
}

run_with_ann_abroad() {
  run_with_ann_at_home
  types ann w
  follows_abroad ann
  eventually is_settled
}

ann_gets_there_once_isles_is_back() {
  start_realms isles
  calls hollow isles
  await_open
  logs_in ann
  follows_abroad ann
  same "$(stands_in hollow "$ann")" isles
}

guest() { at isles character_of ann@hollow; }

# pack_of WORLD ID prints the prototypes of what it holds.
pack_of() { objects_of "$1" | jq --raw-output "map(select(.parent == \"$2\").prototype) | sort | join(\" \")"; }

test_a_player_crosses_with_a_pass_that_works_once_and_comes_home() {
  run_with_ann_at_home
  says ann w 'our character is in isles'
  follows ann
  tries isles 'pass 00000000000000000000' 'used, out of date or false'
  tries hollow "pass $pass" 'used, out of date or false'
  says ann "pass $pass" 'Welcome, ann@hollow'
  reads ann '[quay 1,0]'
  tries isles "pass $pass" 'used, out of date or false'
  same "$(at isles ask 'map([.name, .role, .playing, .dungeon])' accounts)" '[["ann@hollow","player",true,"quay"]]'
  same "$(at isles ask '[.properties.Name.text, .passport.id]' inspect "$(guest)")" "[\"ann@hollow\",\"$ann\"]"
  same "$(stands_in hollow "$ann")" isles

  makes isles coin "$(guest)"
  at isles realmctl set "$(guest)" Health.points=4
  says ann w 'our character has gone home to hollow'
  follows_home ann
  same "$(ask '.properties | [.Name.text, .Health.points]' inspect "$ann")" '["ann",4]'
  same "$(pack_of hollow "$ann")" 'coin sword'
  eventually is_settled
  same "$(stands_in hollow "$ann")" hollow
  verify_both

  types ann w
  follows_abroad ann
}

test_a_player_who_is_turned_back_reads_why_and_plays_on() {
  run_with_ann_at_home
  makes hollow relic "$ann"
  says ann w 'You cannot cross to isles: the relic is not admitted.'
  says ann e '[hall 1,0]'
  realmctl set "$officer" Customs.stays=hero
  says ann w 'You cannot cross to isles: no hero goes to isles.'
  says ann e '[hall 1,0]'
  realmctl set "$officer" Customs.stays=nothing
  stop_realm isles
  awaits_link hollow down
  says ann w 'You cannot cross to isles: isles cannot be reached just now.'
  says ann e '[hall 1,0]'
  same "$(pack_of hollow "$ann")" 'relic sword'
}

test_a_guest_has_no_role_and_no_password() {
  run_with_ann_at_home
  realmctl role ann admin
  types ann w
  follows_abroad ann
  same "$(at isles ask '.[0].role' accounts)" player
  fails 1 'neither a role nor a password' at isles realmctl role ann@hollow builder
  fails 1 'neither a role nor a password' at isles realmctl password ann@hollow
  fails 1 send-home at isles realmctl delete-account ann@hollow
  tries isles 'login ann@hollow secret' 'password is wrong'
  tries isles 'create bob@hollow secret' 'letter'
  # The name without its realm is free.
  tries isles 'create ann secret' 'Welcome, ann'
  same "$(at isles ask 'map(select(.playing).name) | sort' accounts)" '["ann","ann@hollow"]'
}

test_a_mute_silences_a_guest_and_a_ban_sends_it_home() {
  run_with_ann_abroad
  at isles realmctl mute ann@hollow 1h
  says ann 'say hello' muted
  at isles realmctl ban ann@hollow
  reads ann banned
  eventually link_has hollow '.abroad == 0'
  enters ann login
  says ann 'say hello' hello
  says ann w 'You cannot cross to isles: you are banned there.'

  at isles realmctl unban ann@hollow
  types ann e w
  follows_abroad ann
  says ann 'say hello' muted
}

test_either_owner_can_send_a_player_home() {
  local relic
  run_with_ann_abroad
  makes isles coin "$(guest)"
  at isles realmctl send-home ann@hollow
  follows_home ann
  same "$(pack_of hollow "$ann")" 'coin sword'
  fails 1 'neither a guest here nor abroad' realmctl send-home ann

  # Hollow admits no relic, so all that is from the isles stays there.
  types ann w
  follows_abroad ann
  relic=$(makes isles relic "$(guest)")
  realmctl send-home ann
  reads ann 'These stay where you stood: coin, relic.'
  grep -q 'ann@hollow: is sent home, and leaves behind: coin, relic' isles.log
  follows_home ann
  same "$(pack_of hollow "$ann")" sword
  eventually is_in_play isles "$relic"
  eventually is_settled
  verify_both
}

test_a_player_reads_what_a_closing_link_takes_from_the_pack() {
  local coin
  run_with_ann_at_home
  coin=$(makes isles coin)
  goes_abroad isles "$coin"
  quietly realmctl move "$(visitor hollow "$coin")" "$ann"
  realmctl close-link isles
  reads ann 'Your coin is sent home to isles.'
  eventually is_in_play isles "$coin"
  same "$(pack_of hollow "$ann")" sword
}

test_a_player_in_escrow_is_told_that_the_other_realm_is_down() {
  run_with_ann_at_home
  freeze_realm isles
  types ann w
  eventually link_has hollow '.escrow == 1'
  kill_realm isles
  reads ann 'on its way to isles, which cannot be reached just now; it is safe'
  logs_in ann
  reads ann 'on its way to isles'

  ann_gets_there_once_isles_is_back
  verify_both
}

test_logging_in_at_home_while_abroad_gives_a_new_pass() {
  local first
  run_with_ann_abroad
  first=$pass
  says ann e '[quay 2,0]'
  types ann quit
  eventually at isles holds '.[0].dungeon == null' accounts
  logs_in ann
  follows ann
  [[ $pass != "$first" ]]
  says ann "pass $pass" '[quay 2,0]'

  stop_realm isles
  awaits_link hollow down
  logs_in ann
  reads ann 'in isles, which cannot be reached just now'
  ann_gets_there_once_isles_is_back
}

test_a_character_that_is_destroyed_abroad_begins_anew_at_home() {
  run_with_ann_abroad
  at isles realmctl set "$(guest)" Health.points=4
  at isles realmctl remove "$(guest)"
  follows_home ann
  same "$(character_of ann)" "$ann"
  same "$(ask .properties.Health.points inspect "$ann")" 10
  same "$(pack_of hollow "$ann")" sword
  same "$(stands_in hollow "$ann")" hollow
  verify_both
  types ann w
  follows_abroad ann
}

test_a_replay_makes_an_account_again_whose_character_is_abroad() {
  run_linked_realms
  realmctl backup backup.db
  enters ann create
  ann=$(character_of ann)
  types ann w
  follows_abroad ann
  eventually is_settled
  stop_realm hollow
  realmctl restore backup.db
  start_realms hollow
  awaits_link hollow restored
  realmctl replay-link isles
  await_open
  eventually holds 'length == 1' accounts
  same "$(character_of ann)" "$ann"
  tries hollow 'login ann secret' 'password is wrong'

  realmctl password ann --stdin <<<secret
  says ann e '[quay 2,0]'
  types ann w w
  follows_home ann
  same "$(stands_in hollow "$ann")" hollow
  verify_both
}

is_nowhere() { [[ -z $(stands_in hollow "$1") ]]; }

test_deleting_an_account_at_home_destroys_its_character_abroad() {
  run_with_ann_abroad
  realmctl delete-account ann
  eventually is_nowhere "$ann"
  eventually link_has hollow '.abroad == 0'
  same "$(ask length accounts)" 0
  verify_both

  enters ann create
  [[ $(character_of ann) != "$ann" ]]
  types ann w
  follows_abroad ann
}

run_test "$@"
