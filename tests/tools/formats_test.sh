#!/usr/bin/env bash
# What a release has saved opens in every later one. Each folder in formats/ has a world, a backup of
# it in that version of the format, and that backup's dump. They are never written again.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
formats=$(cd "$(dirname "$0")/formats" && pwd)

canonical() { jq --compact-output --sort-keys . | sort; }

# inventory_of NAME prints all that this player is told as they log in and ask, less the spaces.
inventory_of() {
  local address line
  address=$(ask .listen.telnet status)
  exec {line}<>"/dev/tcp/${address%:*}/${address#*:}"
  printf 'login %s secret\ninventory\nquit\n' "$1" >&"$line"
  tr -d '\r\n ' <&"$line"
}

test_version_1_opens_whole_and_plays_on() {
  cp -r "$formats/1/world" "$formats/1/backup.db" .
  realmctl restore backup.db >/dev/null
  same "$(realmctl dump | canonical)" "$(canonical <"$formats/1/dump.jsonl")"

  local ids
  ids=$(saved_ids)
  start_daemon
  same "$(ask 'map(.state) | join(" ")' list)" 'stopped running running'
  eventually holds '.transfers > 20' status
  stop_daemon
  same "$(saved_ids)" "$ids"
}

test_version_1_knows_what_it_built() {
  cp -r "$formats/1/world" "$formats/1/backup.db" .
  realmctl restore backup.db >/dev/null
  start_daemon
  same "$(ask '[.added, .removed, .edited, .moved]' rebuild hall)" '[0,0,0,0]'
  stop_daemon

  realmctl restore backup.db >/dev/null
  start_daemon
  : >world/dungeons/hall.toml
  holds '.removed > 0 and .removed + .gone + .taken == 13' rebuild hall
  same "$(realmctl dump hall | grep -c '"prototype": *"wall"')" 0
}

test_version_1_keeps_its_accounts_and_their_characters() {
  cp -r "$formats/1/players/world" "$formats/1/players/backup.db" .
  realmctl restore backup.db >/dev/null
  start_daemon
  same "$(ask 'map([.name, .role, .banned])' accounts)" '[["Ann","builder",false],["Bob","player",true]]'
  has "$(inventory_of ann)" '[hall1,0].@.Youcarry:coin'
}

version_of_state() { od --address-radix=n --format=u1 --skip-bytes=63 --read-bytes=1 "$state" | tr -d ' '; }

test_version_1_is_read_as_it_is_and_becomes_version_2_at_its_first_boot() {
  cp -r "$formats/1/players/world" "$formats/1/players/backup.db" .
  realmctl restore backup.db >/dev/null
  local objects accounts
  objects=$(realmctl dump | canonical)
  has "$objects" '"dungeon":null'
  realmctl verify
  same "$(version_of_state)" 1

  start_daemon
  accounts=$(ask . accounts)
  kill_daemon
  same "$(realmctl dump | canonical)" "$objects"
  start_daemon
  same "$(ask . accounts)" "$accounts"
  same "$(ask .id inspect "$(ask '.[0].character' accounts)")" "$(jq -r '.[0].character' <<<"$accounts")"
  stop_daemon
  same "$(version_of_state)" 2
  same "$(realmctl dump | canonical)" "$objects"
}

# It was saved in the first of three charges, with a fork in another. Their file is gone.
test_version_1_runs_its_chains_on_and_keeps_its_traces() {
  cp -r "$formats/1/chains/world" "$formats/1/chains/backup.db" .
  realmctl restore backup.db >/dev/null
  cp "$formats/1/chains/trace.db" world/state/
  same "$(ask '.entries | map([.kind, .dungeon])' trace "$chest")" '[["arrived","attic"]]'
  start_daemon
  same "$(ask .properties.Health.points set "$chest" 'Cue={}')" 12
}

# Ann is parked, Cy is in play, and Bob is in an envelope on his way to the registrar.
test_version_2_opens_whole_and_each_character_plays_on() {
  cp -r "$formats/2/world" "$formats/2/backup.db" .
  realmctl restore backup.db >/dev/null
  same "$(version_of_state)" 2
  same "$(realmctl dump | canonical)" "$(canonical <"$formats/2/dump.jsonl")"

  local ids name
  ids=$(saved_ids)
  start_daemon
  same "$(ask 'map([.name, .role])' accounts)" '[["Ann","builder"],["Bob","player"],["Cy","player"]]'
  for name in ann bob cy; do has "$(inventory_of "$name")" 'Youcarry:coin'; done
  stop_daemon
  same "$(saved_ids)" "$ids"
}

run_test "$@"
