#!/usr/bin/env bash
# People who play the cookbook's recipes in the starter world, over telnet.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

# Nobody wanders into the way, or bites.
run_calm_starter() {
  init_starter
  sed -i -E 's/^("[vrbgao]" = \["[a-z]+"), .*\]/\1]/' world/dungeons/{town,caves/upper}.toml
  start_daemon
}

# goes WHO PLACE
goes() { realmctl move "$(character_of "$1")" "$2" >/dev/null; }

# picks WHO LABEL types the number of the next choice that has it.
picks() {
  reads "$1" ". $2"
  types "$1" "$(grep -oaP '\d+(?=\. )' <<<"$line" | head -n 1)"
}

# Telnet refuses numbers for 1.5 s after a menu is replaced by anything but the player's command.
let_menu_settle() { sleep 1.6; }

# slays WHO PROTOTYPE PLACE
slays() {
  realmctl set "$(ask '.ids[0]' spawn "$2" "$3")" Health.points=1 Wander=false Chase=false Flee=false
  types "$1" attack
  reads "$1" "$2 dies"
}

test_a_newcomer_walks_picks_a_class_and_casts() {
  run_calm_starter
  joins ann
  reads ann '== Choose a class =='
  types ann firebolt w
  reads ann 'Only a mage'
  reads ann ' 21,10]'
  types ann 2 status
  reads ann 'You are a mage.'
  reads ann 'Talk to the elder'
  reads ann 'Firebolt (firebolt): ready'
  realmctl spawn dummy town:18,10
  types ann firebolt
  reads ann 'ann hurls a bolt of fire.'
  realmctl set "$(character_of ann)" Health.points=15
  types ann mend
  reads ann 'ann is mended by 5.'
}

test_the_quest_leads_through_the_shop_to_its_reward() {
  run_calm_starter
  joins ann
  types ann e talk
  picks ann Gladly
  reads ann 'Quest: Buy an iron key'
  goes ann town:25,4
  types ann talk
  picks ann 'Key (3 coins)'
  types ann 1
  reads ann 'slay two goblins'
  types ann 0 'buy 5 arrows' 'say buy a loaf of bread' 'sell bread'
  reads ann '5 arrows for 5 coins.'
  reads ann 'One bread for 2 coins.'
  reads ann 'I give you 1 for the bread.'
  goes ann town:23,10
  slays ann goblin town:22,10
  slays ann goblin town:22,10
  types ann talk
  picks ann 'Take the reward'
  types ann status
  reads ann 'Coins: 26'
}

test_two_people_trade() {
  run_calm_starter
  joins ann
  joins bob
  types ann 'trade bob'
  reads bob 'ann asks to trade.'
  types bob 'trade ann' 'offer bread'
  reads ann 'You get 1 loaf of bread.'
  types ann 'offer coins 4'
  reads ann 'You give 4 coins.'
  reads bob 'You get 4 coins.'
  let_menu_settle
  picks ann Accept
  picks bob Accept
  reads bob 'The trade is done.'
  types bob inventory
  reads bob 'coin (14)'
}

test_the_bank_and_the_mail_outlive_a_kill() {
  run_calm_starter
  joins bob
  types bob quit
  joins ann
  goes ann town:22,7
  types ann talk
  reads ann '== Bank =='
  let_menu_settle
  picks ann Deposit
  types ann 6
  reads ann 'You have 6 coins in the bank.'
  goes ann town:28,7
  types ann talk
  picks ann 'Send something'
  types ann bob
  picks ann '1 lantern'
  types ann 'For the dark'
  reads ann 'The courier takes 1 lantern for bob.'
  goes ann caves/upper:2,2
  kill_daemon
  start_daemon

  dial ann
  types ann 'login ann secret' 'withdraw 6'
  reads ann 'You receive 6 coins.'
  dial bob
  types bob 'login bob secret'
  reads bob 'Mail from ann, with 1 lantern: For the dark'
  realmctl verify
}

test_a_guild_talks_and_the_herald_ranks() {
  run_calm_starter
  joins ann
  joins bob
  goes ann town:20,6
  types ann talk
  picks ann 'Found a guild'
  types ann Owls
  reads ann 'You join owls.'
  types ann 'guild invite bob'
  reads bob 'ann invites you to owls.'
  types bob 'guild join' 'chat owls Hoot' 'guild leave' 'chat all Farewell'
  reads ann '[owls] bob: Hoot'
  reads ann '[all] bob: Farewell'

  goes bob town:30,6
  slays bob rat town:31,6
  types bob talk
  reads bob '1. bob (1)'
}

run_test "$@"
