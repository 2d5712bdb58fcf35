#!/usr/bin/env bash
# Two real daemons with a link: keys, states, things that cross, restores, and the end of a link.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/linked.sh
source "$(dirname "$0")/linked.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)
readonly stranger=1111111111111111111111111111111111111111111111111111111111111111

# field WORLD ID PATH prints that part of its properties.
field() { at "$1" ask ".properties.$3" inspect "$2"; }

# counts WORLD
counts() { at "$1" ask '.[0] | {escrow, sent, received, visitors, abroad}' links; }

test_a_key_is_the_same_before_a_boot_with_a_daemon_and_from_a_backup() {
  local key
  make_realm hollow
  key=$(realmctl identity)
  [[ $key =~ ^[0-9a-f]{64}$ ]]
  same "$(ask .key identity)" "$key"
  start_realms hollow
  same "$(realmctl identity)" "$key"
  realmctl backup backup.db
  stop_realm hollow
  same "$(realmctl identity)" "$key"

  rm -r hollow/state
  realmctl restore backup.db
  same "$(realmctl identity)" "$key"
  start_realms hollow
  same "$(realmctl identity)" "$key"
}

test_a_key_that_is_made_after_the_first_boot_is_in_the_next_backup() {
  local name
  local -A keys
  make_realm hollow
  make_realm isles
  start_realms hollow isles
  stop_realm hollow
  for name in hollow isles; do
    keys[$name]=$(at "$name" realmctl identity)
    same "$(at "$name" realmctl identity)" "${keys[$name]}"
    at "$name" realmctl backup "$name.db"
  done
  [[ ${keys[hollow]} != "${keys[isles]}" ]]
  kill_realm isles
  for name in hollow isles; do
    rm -r "$name/state"
    at "$name" realmctl restore "$name.db"
    same "$(at "$name" realmctl identity)" "${keys[$name]}"
  done
}

test_running_realms_are_linked_by_a_reload_with_one_url() {
  make_realm hollow
  make_realm isles
  start_realms hollow isles
  same "$(realmctl links)" 'realm.toml has no [links]'
  add_link hollow
  add_link isles
  at isles realmctl reload
  awaits_link isles down 'it has no url, and the other realm has not called'
  calls hollow isles
  await_open
  same "$(realmctl links)" 'LINK   STATE  ESCROW  SENT  RECEIVED  VISITORS  ABROAD
isles  open        0     0         0         0       0'
  same "$(ask '.[0] | [.key, .reason]' links)" "[\"$(at isles realmctl identity)\",null]"
  goes_abroad isles "$(makes isles sword)"
}

test_realms_that_both_have_a_url_settle_on_one_connection() {
  local sword
  make_linked_realms
  start_realms hollow isles
  write_term isles url "\"http://$(ask .listen.http status)\""
  at isles realmctl reload &
  calls hollow isles
  wait $!
  await_open
  sword=$(makes hollow sword)
  goes_abroad hollow "$sword"

  # It comes back on another port, so only its own call can mend the link.
  kill_realm isles
  awaits_link hollow down
  start_realms isles
  await_open
  comes_home hollow "$sword"
}

test_links_says_why_a_link_is_down() {
  local hollow isles
  make_linked_realms
  hollow=$(realmctl identity)
  isles=$(at isles realmctl identity)
  write_term hollow key "\"$stranger\""
  start_realms hollow isles
  calls hollow isles
  awaits_link hollow down "has another key: $isles"

  set_term isles key "\"$stranger\""
  set_term hollow key "\"$isles\""
  awaits_link hollow down "the other realm says: its realm.toml has no link with the key $hollow"

  set_term hollow key "\"$hollow\""
  awaits_link hollow down "its key is this realm's own"

  set_term isles key "\"$hollow\""
  set_term hollow key "\"$isles\""
  await_open
  stop_realm isles
  awaits_link hollow down 'cannot reach a realm with links at http://127.0.0.1:'
  has "$(realmctl links)" 'isles is down: cannot reach'
}

test_a_realm_without_a_key_is_told_to_make_one() {
  make_realm hollow
  make_realm isles
  add_link hollow
  start_realms hollow isles
  calls hollow isles
  awaits_link hollow down 'this realm has no key'
  add_link isles
  at isles realmctl reload
  await_open
}

# is_mistaken KEY VALUE PART expects `check` to report that term, on its line.
is_mistaken() {
  cp hollow/realm.toml sound.toml
  write_term hollow "$1" "$2"
  fails 1 "$3" realmctl check
  has "$(<stderr)" "realm.toml:$(wc -l <hollow/realm.toml):"
  mv sound.toml hollow/realm.toml
}

test_check_reports_mistakes_in_a_link() {
  make_linked_realms
  same "$(ask .warnings check)" 0
  is_mistaken key '"7c1f"' 'that is no key'
  is_mistaken url '"isles.example"' '"isles.example" is no url'
  is_mistaken telnet '"isles.example"' 'write a host and a port'
  is_mistaken admits '["sord"]' 'did you mean "sword"'
  is_mistaken maps '{ doubloon = "con" }' 'did you mean "coin"'
  is_mistaken dungeon '"hal"' 'did you mean "hall"'
  is_mistaken keeps '["Helth"]' 'unknown property "Helth"'
  is_mistaken refuses '["Health.most"]' 'Health has no field "most"'
  is_mistaken per_second 0 'the limits of 1 and 10000'
  is_mistaken admit '[]' 'did you mean "admits"'

  cp hollow/realm.toml sound.toml
  sed -n '/^\[links/,$ { s/links.isles/links.twin/; p }' sound.toml >>hollow/realm.toml
  fails 1 'has this key already' realmctl check
  sed '/^admits/d' sound.toml >hollow/realm.toml
  fails 1 '"admits"' realmctl check
  sed 's/links.isles/links."the isles"/' sound.toml >hollow/realm.toml
  fails 1 '"the isles" cannot name a link' realmctl check
  sed 's/links.isles/links.isle/' sound.toml >hollow/realm.toml
  has "$(realmctl check 2>&1)" 'realm.toml has no link "isles", so this portal is shut'
}

test_a_thing_crosses_with_a_passport_and_regains_its_id_at_home() {
  local bag coins guest
  run_linked_realms
  bag=$(makes hollow bag)
  coins=$(makes hollow coin "$bag")
  realmctl set "$coins" Stack.count=7
  goes_abroad hollow "$bag"
  guest=$(visitor isles "$bag")
  [[ $guest != "$bag" ]]
  same "$(objects_of isles | jq -c ".[] | select(.id == \"$guest\") | [.at, .passport]")" \
    "[[1,0,0],{\"realm\":\"hollow\",\"id\":\"$bag\"}]"
  same "$(at isles ask '[.parent, .properties.Stack.count]' inspect "$(visitor isles "$coins")")" "[\"$guest\",7]"
  has "$(at isles realmctl inspect "$guest")" "$bag"
  same "$(stands_in hollow "$bag") $(stands_in hollow "$coins")" 'isles isles'
  same "$(counts hollow)" '{"escrow":0,"sent":1,"received":0,"visitors":0,"abroad":2}'
  same "$(counts isles)" '{"escrow":0,"sent":0,"received":1,"visitors":2,"abroad":0}'
  fails 1 'is abroad, in isles' realmctl remove "$bag"
  verify_both

  at isles realmctl set "$(visitor isles "$coins")" Stack.count=4
  comes_home hollow "$bag"
  same "$(ask '[.parent, .passport, .properties.Stack.count]' inspect "$coins")" "[\"$bag\",null,4]"
  same "$(stands_in hollow "$bag") $(stands_in hollow "$coins")" 'hollow hollow'
  same "$(counts hollow)" '{"escrow":0,"sent":1,"received":1,"visitors":0,"abroad":0}'

  goes_abroad hollow "$bag"
  same "$(visitor isles "$bag")" "$guest"
  verify_both
}

test_an_authored_thing_that_is_abroad_is_not_made_again_even_after_a_restart() {
  local sword=c4e57000-0000-4000-8000-000000000003 entry
  entry="{ id = \"$sword\", prototype = \"sword\", at = [3, 0] }"
  make_linked_realms
  sed -i "s/^object = \[/&$entry, /" hollow/dungeons/hall.toml
  run_linked_realms
  goes_abroad hollow "$sword"
  stop_realm hollow
  sed -i "s/{ id = \"$sword\"[^}]*}, //" hollow/dungeons/hall.toml
  start_realms hollow
  await_open
  echo "object = [$entry]" >hollow/dungeons/annex.toml
  realmctl create annex
  same "$(stands_in hollow "$sword")" isles
  comes_home hollow "$sword"
  verify_both
}

test_a_refusal_names_the_thing_and_turns_all_of_the_traveller_back() {
  local bag relic
  run_linked_realms
  bag=$(makes hollow bag)
  relic=$(makes hollow relic "$bag")
  is_turned_back hollow "$bag" 'the relic is not admitted'
  same "$(ask .parent inspect "$relic")" "$bag"
  same "$(stands_in hollow "$bag")" hollow
  link_has hollow '.last_trouble | contains("the relic is not admitted")'
  link_has isles '.last_trouble | contains("the relic is not admitted")'

  # Hollow admits no relics either, but a native needs no entry.
  set_term isles admits '["*"]'
  goes_abroad hollow "$bag"
  comes_home hollow "$bag"
  same "$(stands_in hollow "$relic")" hollow
}

test_a_mapped_thing_is_another_abroad_and_itself_again_at_home() {
  local doubloons
  make_linked_realms
  echo 'doubloon = { Portable = {}, Stack.count = 12 }' >>isles/prototypes/all.toml
  write_term hollow maps '{ doubloon = "coin" }'
  run_linked_realms
  doubloons=$(makes isles doubloon)
  goes_abroad isles "$doubloons"
  same "$(ask '[.prototype, .properties.Stack.count]' inspect "$(visitor hollow "$doubloons")")" '["coin",12]'
  comes_home isles "$doubloons"
  same "$(at isles ask '[.prototype, .properties.Stack.count]' inspect "$doubloons")" '["doubloon",12]'
}

test_what_is_kept_stays_behind_and_is_put_back() {
  local sword guest
  make_linked_realms
  echo 'realm.property("Oath", { to = "" })' >hollow/scripts/oath.lua
  run_linked_realms
  sword=$(makes hollow sword)
  realmctl set "$sword" Oath.to=ann Wear.points=9 Wear.max=80
  is_turned_back hollow "$sword" 'the sword is not admitted with its Oath'

  set_term hollow keeps '["Oath", "Wear.max"]'
  goes_abroad hollow "$sword"
  guest=$(visitor isles "$sword")
  same "$(at isles ask '.properties | [.Oath, .Wear.points, .Wear.max]' inspect "$guest")" '[null,9,50]'
  at isles realmctl set "$guest" Wear.points=3 Wear.max=999
  comes_home hollow "$sword"
  same "$(ask '.properties | [.Oath.to, .Wear.points, .Wear.max]' inspect "$sword")" '["ann",3,80]'
}

test_a_property_needs_an_entry_and_a_native_does_not_bring_home_one_that_is_refused() {
  local sword guest
  run_linked_realms
  sword=$(makes hollow sword)
  set_term hollow refuses '["Wear.max"]'
  realmctl set "$sword" Key.opens=vault Wear.max=80
  is_turned_back hollow "$sword" 'the sword is not admitted with its Key'
  set_term isles properties '["Key"]'
  goes_abroad hollow "$sword"
  guest=$(visitor isles "$sword")
  same "$(field isles "$guest" Key.opens)" vault

  at isles realmctl set "$guest" Wear.max=999
  comes_home hollow "$sword"
  same "$(field hollow "$sword" Wear.max)" 80

  sword=$(makes isles sword)
  at isles realmctl set "$sword" Wear.max=999
  is_turned_back isles "$sword" 'the sword is not admitted with its Wear.max'
}

test_a_trace_ends_abroad_and_an_export_leaves_visitors_out() {
  local sword
  run_linked_realms
  sword=$(makes hollow sword)
  goes_abroad hollow "$sword"
  has "$(realmctl trace "$sword")" 'set out for the realm isles'
  has "$(realmctl trace "$sword" | tail -n 1)" 'abroad, in isles'
  at isles realmctl export quay >quay.toml 2>notes
  has "$(<notes)" 'left out: visitors from linked realms'
  same "$(grep -c sword quay.toml)" 0
}

test_the_scripts_of_both_realms_can_refuse_and_can_send() {
  local sword bag
  run_linked_realms
  sword=$(makes hollow sword)
  realmctl set "$officer" Customs.stays=sword
  is_turned_back hollow "$sword" 'no sword goes to isles'
  realmctl set "$officer" Customs.stays=nothing
  at isles realmctl set "$officer" Customs.barred=sword
  is_turned_back hollow "$sword" "not $sword from hollow"
  same "$(stands_in hollow "$sword")" hollow

  bag=$(makes hollow bag)
  set_term hollow keeps '["Stowaway"]'
  realmctl set "$bag" Stowaway.link=isles
  eventually is_visiting isles "$bag"
  # A native has no passport, and for one the handler returns only true.
  realmctl set "$officer" Customs.barred=bag
  is_turned_back isles "$(visitor isles "$bag")" 'you may not enter'
}

test_nothing_leaves_while_the_other_realm_is_down() {
  local sword
  run_linked_realms
  sword=$(makes hollow sword)
  stop_realm isles
  awaits_link hollow down
  is_turned_back hollow "$sword" 'isles cannot be reached just now'
  same "$(counts hollow)" '{"escrow":0,"sent":0,"received":0,"visitors":0,"abroad":0}'
  start_realms isles
  calls hollow isles
  await_open
  goes_abroad hollow "$sword"
}

# strands ID leaves it in hollow's escrow, with isles dead.
strands() {
  freeze_realm isles
  # A move may wait to say where the thing came to rest.
  realmctl move "$1" hall:0,0 &>/dev/null &
  helpers+=($!)
  eventually link_has hollow '.escrow == 1'
  kill_realm isles
  awaits_link hollow down
}

test_escrow_outlasts_a_crash_of_both_realms() {
  local sword
  run_linked_realms
  sword=$(makes hollow sword)
  strands "$sword"
  same "$(objects_of hollow | jq -c "map(select(.id == \"$sword\").dungeon)")" '[null]'
  fails 1 'is in escrow' realmctl remove "$sword"
  kill_realm hollow
  run_linked_realms
  eventually is_visiting isles "$sword"
  eventually is_settled
  same "$(stands_in hollow "$sword")" isles
  verify_both
}

test_a_restore_shuts_the_link_until_a_replay_after_which_each_id_stands_once() {
  local gone back young gift id
  run_linked_realms
  gone=$(makes hollow sword)
  back=$(makes hollow sword)
  goes_abroad hollow "$back"
  realmctl backup backup.db
  fails 1 'isles has nothing to replay' realmctl replay-link isles

  goes_abroad hollow "$gone"
  comes_home hollow "$back"
  young=$(makes hollow bag)
  goes_abroad hollow "$young"
  gift=$(makes isles bag)
  goes_abroad isles "$gift"
  stop_realm hollow
  realmctl restore backup.db
  start_realms hollow
  awaits_link hollow restored 'forgotten up to'
  awaits_link isles waiting 'the other realm was restored'
  same "$(stands_in hollow "$gone")" 'hollow isles'
  same "$(stands_in hollow "$back")" ''
  is_turned_back hollow "$gone" 'isles cannot be reached just now'

  realmctl replay-link isles
  await_open
  eventually is_in_play hollow "$back"
  eventually is_visiting hollow "$gift"
  same "$(for id in "$gone" "$back" "$young"; do stands_in hollow "$id"; done | xargs)" 'isles hollow isles'
  same "$(stands_in isles "$gift")" hollow
  verify_both

  comes_home hollow "$gone"
  comes_home hollow "$young"
  comes_home isles "$gift"
  same "$(ask .prototype inspect "$young")" bag
  verify_both
}

test_closing_a_link_sends_each_thing_to_its_own_realm() {
  local bag sword coin
  run_linked_realms
  bag=$(makes hollow bag)
  sword=$(makes isles sword)
  goes_abroad hollow "$bag"
  goes_abroad isles "$sword"
  coin=$(makes isles coin "$(visitor isles "$bag")")
  fails 1 'did you mean "isles"' realmctl close-link isle

  same "$(realmctl close-link isles)" 'isles is closing: visitors are going home'
  awaits_link hollow closed open-link
  awaits_link isles closed "the other realm's owner has closed it"
  eventually is_in_play hollow "$bag"
  eventually is_in_play isles "$sword"
  eventually is_in_play isles "$coin"
  same "$(stands_in hollow "$bag") $(stands_in isles "$sword") $(stands_in isles "$coin")" 'hollow isles isles'
  is_turned_back hollow "$bag" 'the way is closed'
  is_turned_back isles "$sword" 'the way is closed'
  verify_both

  stop_realm hollow
  start_realms hollow
  awaits_link hollow closed
  realmctl open-link isles
  await_open
  goes_abroad hollow "$bag"
}

test_writing_a_link_off_takes_force_and_brings_back_only_what_is_in_escrow() {
  local lost stranded gift
  run_linked_realms
  lost=$(makes hollow sword)
  stranded=$(makes hollow sword)
  gift=$(makes isles bag)
  goes_abroad hollow "$lost"
  goes_abroad isles "$gift"
  strands "$stranded"

  fails 1 'Otherwise add --force' realmctl write-off-link isles
  has "$(<stderr)" '1 traveller in escrow'
  has "$(<stderr)" '1 object in isles'
  has "$(<stderr)" '1 object from isles'
  link_has hollow '.state == "down" and .escrow == 1'

  same "$(ask '[.state, .escrow, .abroad]' write-off-link isles --force)" '["written off",0,0]'
  eventually is_in_play hollow "$stranded"
  is_visiting hollow "$gift"
  fails 1 "$lost" realmctl locate "$lost"
  realmctl verify
  has "$(realmctl audit)" 'write-off-link isles'

  write_term isles url "\"http://$(ask .listen.http status)\""
  start_realms isles
  awaits_link isles down 'its owner has written this link off'
}

test_the_shell_completes_the_names_of_links() {
  run_linked_realms
  stop_realm isles
  awaits_link hollow down
  # shellcheck source=tools/package/completion.bash
  source "$root/tools/package/completion.bash"
  COMP_WORDS=(realmctl close-link '')
  COMP_CWORD=2
  _realmkeep realmctl '' close-link
  same "${COMPREPLY[*]}" isles
}

run_test "$@"
