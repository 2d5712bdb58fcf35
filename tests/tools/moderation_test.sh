#!/usr/bin/env bash
# Mutes, bans, ignoring, reports, the logbooks, and names that pass for others', over telnet.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)

# gather NAME... starts the starter world, written if there is none, with those players in it.
gather() {
  local name
  [[ -d world ]] || init_starter
  start_daemon
  for name; do joins "$name"; done
}

# says WHO LINE ANSWER
says() {
  types "$1" "$2"
  reads "$1" "$3"
}

# tries LINE ANSWER types that on a new connection.
tries() {
  dial stranger
  says stranger "$1" "$2"
}

returns() {
  dial "$1"
  says "$1" "login $1 secret" '[town '
}

# reads_without WHO PART UNWANTED is `reads`, but no line on the way may have UNWANTED.
reads_without() {
  until reads "$1" '' && [[ $line == *"$2"* ]]; do
    [[ $line != *"$3"* ]] || fail "$1 read '$line'"
  done
}

# completions WORD... prints what the shell offers for the last of those words after `realmctl`.
completions() {
  COMP_WORDS=(realmctl "$@")
  COMP_CWORD=$#
  _realmkeep realmctl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

party_of_ann_and_bob() {
  types ann 'party invite bob'
  reads bob 'ann invites you'
  says bob 'party join' 'You join the party.'
}

# speaks WHO TO WORDS says them in the four built-in ways.
speaks() { types "$1" "say $3" "whisper $2 $3" "party say $3" "chat all $3"; }

test_a_mute_stops_speech_of_every_kind_until_it_is_lifted() {
  gather ann bob
  party_of_ann_and_bob
  has "$(realmctl mute BOB 10m --reason spam)" 'bob is muted until 20'
  reads bob 'An admin has muted you for 10 minutes. The reason: spam.'
  speaks bob ann hush
  for _ in 1 2 3 4; do reads bob 'You are muted for another'; done
  same "$(ask '.[] | [.kind, .target]' bans)" '["mute","bob"]'

  realmctl unmute bob >/dev/null
  reads bob 'You may speak again.'
  types bob 'whisper ann at last'
  reads_without ann 'bob whispers: at last' hush
  same "$(ask 'map(.text)' chat)$(ask . bans)" '["at last"][]'
}

test_a_mute_and_a_ban_survive_a_crash() {
  gather ann bob
  realmctl mute ann 1h >/dev/null
  realmctl ban bob 7d --reason cheating >/dev/null
  reads bob 'banned for another 7 days. The reason: cheating.'
  kill_daemon
  start_daemon
  returns ann
  says ann 'say hello' 'You are muted'
  tries 'login bob secret' 'banned for another 7 days'
  holds '.banned == false' unban bob
  returns bob
}

test_mistakes_are_refused_and_ban_nobody() {
  gather ann bob
  fails 1 '"10" is no length of time' realmctl mute bob 10
  fails 1 '"cheating" is no length of time' realmctl ban bob cheating
  fails 2 'TIME is required' realmctl mute bob
  fails 1 'no account "bop"' realmctl mute bop 10m
  fails 1 'no IP address or range' realmctl ban 192.0.2.300
  fails 1 'not on the list of bans' realmctl unban 192.0.2.3
  fails 1 'no open report "4"' realmctl close-report 4
  fails 1 'needs a reason' realmctl report bob ' '
  fails 1 'no report 4' realmctl reports 4
  says ann 'mute bob 10m' '"mute"'
  realmctl role ann admin >/dev/null
  says ann 'ban bob 7 days' '"7" is no length of time'
  says ann 'mute bob' 'Say who and for how long'
  says ann ban 'Say whom'
  says ann 'unmute bob' 'Bob is not muted.'
  says ann 'reports close' 'Say which'
  says ann 'mute ann 1m' 'Ann is an admin'
  says ann 'ban @bob' 'Ann is an admin, and is playing from there'
  says ann bans 'Nobody is banned or muted.'
}

test_an_admin_mutes_and_bans_in_the_game() {
  gather ann bob
  realmctl role ann admin >/dev/null
  says ann 'mute bob 2m for shouting' 'You mute bob for 2 minutes.'
  says bob 'say hello' 'You are muted'
  says ann 'unmute bob' 'You let bob speak again.'
  says bob 'say hello' 'You say: hello'
  says ann 'ban bob 3d for Cheating' 'You ban bob for 3 days.'
  reads bob 'The reason: for Cheating.'
  says ann 'ban 192.0.2.0/24' 'You ban 192.0.2.0/24'
  says ann bans 'Bob is banned for another 3 days'
  reads ann '192.0.2.0/24 is banned for good.'
  says ann 'unban bob' 'You lift the ban on bob.'
  returns bob
}

test_a_banned_address_can_neither_stay_nor_log_in_nor_sign_up() {
  gather ann bob
  same "$(ask '[.address, .sent_away]' ban @bob --reason bots)" '["127.0.0.1",["ann","bob"]]'
  reads ann 'Your address is banned. The reason: bots.'
  kill_daemon
  start_daemon
  tries 'login ann secret' 'Your address is banned'
  tries 'create eve secret' 'Your address is banned'
  realmctl unban 127.0.0.1 >/dev/null
  returns ann
}

test_one_who_is_ignored_is_not_heard_by_any_way_even_after_a_restart() {
  gather ann bob eve
  party_of_ann_and_bob
  says ann 'ignore Bob' 'You will hear no more from bob.'
  speaks bob ann pest
  reads eve 'bob says: pest'
  reads bob 'bob tells the party: pest'
  reads eve '[all] bob: pest'
  types eve 'whisper ann done'
  reads_without ann 'eve whispers: done' pest

  stop_daemon
  start_daemon
  returns ann
  returns bob
  says ann ignore 'You are ignoring bob.'
  says bob 'say pest' 'You say: pest'
  same "$(ask .ignored unignore ann bob)" '[]'
  types bob 'say sorry'
  reads_without ann 'bob says: sorry' pest
}

test_the_starters_mail_and_guild_invitations_are_speech() {
  gather ann bob
  # A villager may be passing there.
  eventually realmctl move "$(character_of bob)" town:28,7 >/dev/null
  says bob 'guild found fools' 'You join fools.'
  realmctl mute bob 1h >/dev/null
  says bob 'mail ann 1 coin saying psst' 'You are muted'
  realmctl unmute bob >/dev/null
  realmctl ignore ann bob >/dev/null
  says bob 'mail ann 1 coin saying psst' 'Ann does not want to hear from you.'
  says bob 'guild invite ann' 'they ignore you'
  realmctl unignore ann bob >/dev/null
  types bob 'mail ann 1 coin saying sorry'
  reads_without ann 'with 1 coin: sorry' bob
  same "$(ask '.[] | [.kind, .to, .text]' chat)" '["other","ann","sorry"]'
}

test_an_invitation_can_be_declined_and_none_comes_from_the_ignored() {
  gather ann bob eve
  says bob 'party decline' 'invit'
  types ann 'party invite bob'
  reads bob 'ann invites you'
  says bob 'party decline ann' 'You decline the invitation from ann.'
  reads ann 'bob declines your invitation.'
  same "$(ask '.properties.Party.invitations' inspect "$(character_of bob)")" '[]'

  realmctl ignore bob ann >/dev/null
  says ann 'party invite bob' 'invit'
  types eve 'party invite bob'
  reads_without bob 'eve invites you' 'ann invites'
}

test_a_report_quotes_the_two_but_no_whisper_to_a_third() {
  gather ann bob eve
  realmctl role eve admin >/dev/null
  says bob 'whisper eve private' 'You whisper'
  types bob 'whisper ann you fool'
  reads ann 'you fool'
  says ann 'say stop it' 'You say'
  says ann 'report bob' 'Say who and why'
  says ann 'report bob He insults me' 'Your report about bob has been filed'
  reads eve 'Report 1, by ann, about bob: He insults me'
  same "$(ask '.context | map(.text)' reports 1)" '["you fool","stop it"]'
  same "$(ask .number report ann 'on the forum')" 2

  kill_daemon
  start_daemon
  returns eve
  says eve 'reports 1' 'bob (whisper): you fool'
  says eve 'reports close 1' 'You close report 1.'
  realmctl close-report 2 >/dev/null
  says eve reports 'No report is open.'
  same "$(ask . reports)$(ask 'map(.closed_by)' reports --all)" '[]["eve","the operator"]'
}

test_one_handler_hears_and_can_cancel_speech_of_every_kind() {
  init_starter
  cat >world/scripts/polite.lua <<'END'
local Polite = realm.property("Polite", { kinds = "" })
function Polite:on_speaking(speaker, text, kind)
  if speaker ~= self.object or text ~= "darn" then return end
  self.kinds = self.kinds .. kind .. " "
  return true
end
realm.command("carve", { arguments = { "text" } }, function(player, text)
  local words, why = player:utter(text)
  player:tell(words and "You carve: " .. words or "No carving: " .. why)
end)
END
  gather ann bob
  party_of_ann_and_bob
  realmctl set "$(character_of bob)" 'Polite={}' >/dev/null
  speaks bob ann darn
  says bob 'carve darn' 'No carving: you cannot say that'
  says bob 'carve kind   words' 'You carve: kind words'
  types bob 'whisper ann sorry'
  reads_without ann sorry darn
  same "$(ask .properties.Polite.kinds inspect "$(character_of bob)")" 'say whisper party channel other '
  same "$(ask 'map(.text)' chat)" '["kind words","sorry"]'
}

test_the_chat_log_has_what_players_said_and_needs_no_daemon() {
  gather ann bob
  party_of_ann_and_bob
  says ann $'say a: b\e[2J' 'You say'
  speaks bob ann hi
  reads ann '[all] bob: hi'
  same "$(ask 'map(.kind)' chat BOB)" '["say","whisper","party","channel"]'
  stop_daemon
  same "$(ask 'map(select(.kind != "party").to)' chat)" '["town","town","ann","all"]'
  same "$(ask 'map(.text)' chat ann)" '["a: b\\x1b[2J"]'
  has "$(realmctl chat --last 1 2>stderr)" 'bob  channel  all  hi'
  has "$(<stderr)" '--last N shows more'
  same "$(stat -c %a world/state)" 700
}

test_a_world_may_keep_no_chat() {
  init_starter
  sed -i 's/^chat_days = 30/chat_days = 0/' world/realm.toml
  gather ann
  says ann 'say off the record' 'You say'
  same "$(ask . chat)" '[]'
  stop_daemon
  same "$(grep -rla 'off the record' world/state || true)" ''
}

test_what_admins_builders_and_the_operator_did_is_on_record() {
  gather ann bob
  realmctl role ann admin >/dev/null
  realmctl password bob --stdin <<<hunter22 >/dev/null
  realmctl list >/dev/null
  fails 1 'no account' realmctl revoke eve
  says ann 'say this is no deed' 'You say'
  says ann 'spawn bread' 'You make it.'
  says ann 'mute eve 1m' '"eve"'
  realmctl backup copy.db >/dev/null
  realmctl shutdown >/dev/null
  await_daemon
  realmctl restore copy.db >/dev/null
  same "$(ask '.[] | "\(.role): \(.command)\(if .refusal then "!" else "" end)"' audit)" \
    "operator: role ann admin
operator: password bob
operator: revoke eve!
admin: spawn bread
admin: mute eve 1m!
operator: shutdown
operator: restore copy.db"
  same "$(ask 'map(.dungeon)' audit ann)" '["town","town"]'
  same "$(grep -rla hunter22 world/state || true)" ''
}

test_revoking_sends_a_player_away_and_keeps_the_password() {
  gather ann
  holds '.playing == false' revoke ann
  returns ann
}

test_completion_offers_the_accounts_and_what_can_be_lifted() {
  gather ann bob
  realmctl mute ann 1h >/dev/null
  realmctl ban bob >/dev/null
  realmctl ban 192.0.2.0/24 >/dev/null
  # shellcheck source=tools/package/completion.bash
  source "$root/tools/package/completion.bash"
  same "$(completions delete-a)" delete-account
  same "$(completions ignore ann '')" 'ann bob'
  same "$(completions unmute '')" ann
  same "$(completions unban '')" 'bob 192.0.2.0/24'
  same "$(completions mute ann 1h --r)" --reason
}

test_a_damaged_logbook_is_named_with_its_remedy() {
  gather
  stop_daemon
  head -c 8192 /dev/zero | tr '\0' x >world/state/moderation.db
  fails 1 'moderation.db' realmctl chat
  fails 1 'move it away' realmd world
  rm world/state/moderation.db
  gather ann
}

test_a_new_name_cannot_pass_for_another() {
  gather alice u001 u010 bot1 bot11
  local name
  for name in shopkeeper Sh0p_keeper you System Bank-Teller; do
    tries "create $name secret" 'is reserved'
  done
  for name in aIice a1ice alice_; do
    tries "create $name secret" 'looks too much like alice'
  done
  realmctl delete-account alice >/dev/null
  joins a1ice
}

test_of_two_speakers_with_one_name_one_is_marked() {
  init_starter
  cat >world/scripts/parrot.lua <<'END'
local Parrot = realm.property("Parrot")
Parrot.range = { on_said = 8 }
function Parrot:on_said(speaker, text)
  if speaker ~= self.object and text == "speak" then self.object:say("squawk") end
end
END
  gather ann goblin admin old_tom
  types goblin 'say hear ye' 'whisper ann hear ye' 'chat all hear ye'
  reads ann 'goblin (player) says: hear ye'
  reads ann 'goblin (player)'
  reads ann 'goblin (player)'

  types admin 'say your password, please'
  reads ann 'admin (player) says'
  realmctl role admin admin >/dev/null
  types admin 'say welcome'
  reads ann 'admin says: welcome'

  realmctl set "$(realmctl spawn elder town:22,9)" 'Parrot={}' 'Name.text=Old Tom' >/dev/null
  types old_tom 'say speak'
  reads ann 'old_tom says: speak'
  reads ann 'Old Tom (NPC) says: squawk'

  realmctl set "$(character_of old_tom)" Name.text=goblin >/dev/null
  types old_tom 'say it is I'
  reads ann 'goblin (old_tom) says: it is I'
}

run_test "$@"
