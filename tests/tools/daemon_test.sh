#!/usr/bin/env bash
# How realmd starts, is reached and ends.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_travellers_outlast_every_way_of_ending() {
  run_world
  release_mice
  local ids
  ids=$(saved_ids)
  same "$(wc -l <<<"$ids")" 75
  stop_daemon
  start_daemon_with world --threading pooled
  same "$(ask '[.threading, .objects]' status)" '["pooled",75]'
  kill -INT "$daemon"
  await_daemon
  start_daemon
  kill_daemon
  same "$(saved_ids)" "$ids"
  start_daemon
  realmctl shutdown
  await_daemon
  same "$(saved_ids)" "$ids"
  same "$(ask . verify)" '{"dungeons":2,"objects":75}'
}

test_a_change_is_durable_when_its_command_returns() {
  make_world
  echo 'save_interval_ms = 600000' >>world/realm.toml
  start_daemon
  realmctl set "$chest" Name.text=kept
  realmctl move "$chest" under/cellar:1,0
  local coin
  coin=$(realmctl spawn coin "$chest")
  kill_daemon
  start_daemon
  same "$(ask '[.dungeon, .properties.Name.text]' inspect "$chest")" '["under/cellar","kept"]'
  same "$(ask .parent inspect "$coin")" "$chest"
}

test_a_second_daemon_is_refused() {
  run_world
  fails 1 'another daemon is already running' realmd world
  same "$(ask .pid status)" "$daemon"
}

test_the_socket_is_private_however_deep_the_world() {
  REALM_WORLD="$PWD/$(printf 'a long name/%.0s' {1..20})world"
  umask 000
  run_world
  same "$(ask .objects status)" 15
  same "$(stat --format %A "$REALM_WORLD/state/admin.sock")" srw-------
  same "$(stat --format %A "$REALM_WORLD/state")" drwx------
}

test_status_has_the_fields_that_scripts_rely_on() {
  run_world
  realmctl move "$chest" under/cellar:1,0
  eventually holds '.in_transit == 0' status
  same "$(ask '[.healthy, .objects, .transfers, .listen, .bridge.sent]' status)" \
    '[true,15,1,{"http":null,"telnet":null,"udp":null,"telnet_tls":null,"metrics":null},0]'
  has "$(realmctl status)" '2 running, 0 stopped'
}

test_a_later_dungeon_gets_an_id_of_its_own_although_the_first_was_built_last() {
  make_world
  {
    printf 'legend."#" = "wall"\n[[layer]]\nmap = """\n'
    for _ in {1..300}; do printf '%0300d\n' 0; done | tr 0 '#'
    echo '"""'
  } >world/dungeons/a-large-one.toml
  start_daemon
  stop_daemon
  echo 'object = [{ prototype = "coin", at = [0, 0] }]' >world/dungeons/new.toml
  start_daemon
  stop_daemon
  has "$(realmctl dump new)" '"00000004-'
  same "$(ask .objects verify)" 90016
}

test_a_dungeon_whose_file_is_gone_runs_on_and_is_reported() {
  run_world
  stop_daemon
  rm world/dungeons/hall.toml
  start_daemon
  same "$(ask .objects status)" 15
  eventually grep -q 'hall: its file is gone' daemon.log
}

run_test "$@"
