#!/usr/bin/env bash
# Damaged state files, and a disk with no room.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

players=$(cd "$(dirname "$0")/formats/2" && pwd)

save_a_world() {
  run_world
  realmctl set "$chest" Name.text=unmistakable
  stop_daemon
}

# overwrite OFFSET puts standard input there in the state file.
overwrite() { dd of="$state" bs=1 seek="$1" conv=notrunc status=none; }

# alter WORD changes its first letter, wherever the state file has it.
alter() {
  local offset
  grep --text --byte-offset --only-matching "$1" "$state" | while IFS=: read -r offset _; do
    printf _ | overwrite "$offset"
  done
}

# A world in which Ann has an account, and is parked.
restore_players() {
  cp -r "$players/world" .
  realmctl restore "$players/backup.db" >/dev/null
}

# visit LINE types that and quits, and prints all that the player is told.
visit() {
  local address line
  address=$(ask .listen.telnet status)
  exec {line}<>"/dev/tcp/${address%:*}/${address#*:}"
  printf '%s\nquit\n' "$1" >&"$line"
  cat <&"$line"
}

# refused_untouched PART expects all that reads the state to say PART, and to leave it as it is.
refused_untouched() {
  cp "$state" before.db
  fails 1 "$1" timeout 60 realmd world
  has "$(<stderr)" "$state"
  same "$(<stdout)" ''
  fails 1 "$1" realmctl verify
  fails 1 "$1" realmctl dump
  fails 1 "$1" realmctl backup new.db
  [[ ! -e new.db ]]
  cmp "$state" before.db
}

# room_for_daemon BYTES lets its files grow no larger.
room_for_daemon() { prlimit --pid "$daemon" --fsize="$1:"; }

# with_slow_disk COMMAND...
with_slow_disk() { LD_PRELOAD=$(dirname "$(command -v realmd)")/../tests/tools/libslow_disk.so "$@"; }

test_a_new_state_folder_is_synced_into_its_world() {
  make_world
  with_slow_disk start_daemon
  grep -x "$(stat --format %i world)" synced
  realmctl backup copy.db
  stop_daemon
  rm -r world/state synced
  with_slow_disk realmctl restore copy.db
  grep -x "$(stat --format %i world)" synced
}

test_a_dump_that_nobody_reads_does_not_keep_the_log_from_being_emptied() {
  run_world
  realmctl spawn coin hall:1,1 --count 5000 >/dev/null
  local reader
  exec {reader}< <(realmctl dump 2>/dev/null)
  read -r -u "$reader" _
  # SQLite removes the log at a clean stop, unless somebody still has the file open.
  realmctl spawn coin hall:1,1
  stop_daemon
  [[ ! -e $state-wal ]]
  (($(wc -l <&"$reader") > 5000))
}

test_realmctl_works_again_after_the_daemon_ran_out_of_descriptors() {
  run_world
  local limit
  limit=$(prlimit --pid "$daemon" --nofile --noheadings --output SOFT)
  prlimit --pid "$daemon" --nofile=3:
  # An accept that was waiting has its descriptor already, so the first of these may work.
  timeout 2 realmctl list || true
  if timeout 2 realmctl list; then fail "the daemon did not run out of descriptors"; fi
  prlimit --pid "$daemon" --nofile="${limit// /}:"
  eventually holds .healthy status
}

test_a_truncated_state_is_refused_untouched() {
  save_a_world
  local size
  for size in $(($(stat --format %s "$state") / 2)) 0; do
    truncate --size "$size" "$state"
    refused_untouched 'is damaged'
  done
}

test_garbage_is_refused_untouched() {
  save_a_world
  seq 5000 >"$state"
  refused_untouched 'is damaged'
}

test_one_altered_letter_is_refused_untouched() {
  save_a_world
  LC_ALL=C sed -i s/unmistakable/unmistakablE/g "$state"
  refused_untouched 'the dungeon hall: a checksum does not match'
}

test_damage_that_only_a_write_would_meet_is_refused_untouched() {
  save_a_world
  # SQLite's header now says that page 2, a table, is the one free page.
  printf '\0\0\0\2\0\0\0\1' | overwrite 32
  refused_untouched 'is damaged'
}

test_a_newer_format_is_refused_untouched() {
  save_a_world
  printf '\0\0\0\143' | overwrite 60
  refused_untouched 'format version 99'
}

test_a_lowered_version_does_not_hide_the_records() {
  restore_players
  printf '\0\0\0\1' | overwrite 60
  refused_untouched 'its tables are not those of version 1'
}

test_an_altered_account_is_named_and_refused_untouched() {
  restore_players
  alter argon2
  refused_untouched 'the account ann: a checksum does not match'
}

test_damage_that_a_login_meets_is_logged_as_an_error() {
  cp -r "$players/world" .
  start_daemon
  visit 'create Ann secret'
  local character
  character=$(ask '.[0].character' accounts)
  eventually holds '.dungeon == null' locate "$character"
  # So that the record is in the file itself, and not in its log or in memory.
  stop_daemon
  start_daemon
  alter Ann
  has "$(visit 'login ann secret')" 'cannot enter'
  eventually grep "error: .*the parked object $character: a checksum does not match" daemon.log
}

test_the_log_of_a_lost_state_file_is_kept() {
  run_world
  kill_daemon
  cp "$state-wal" before.wal
  truncate --size 1 "$state"
  refused_untouched 'is damaged'
  rm "$state"
  fails 1 'its -wal file is there' timeout 60 realmd world
  cmp "$state-wal" before.wal
}

test_a_log_that_has_lost_saved_changes_is_reported() {
  run_world
  realmctl backup before.db >/dev/null
  realmctl spawn coin hall:1,1 >/dev/null
  kill_daemon
  truncate --size 100 "$state-wal"
  fails 1 'lacks changes that were saved' realmctl verify
  fails 1 'lacks changes that were saved' realmctl backup after.db
  fails 1 'delete realm.db-mark' realmd world
  same "$(stat --format %s "$state-wal")" 100
  realmctl restore before.db >/dev/null
  same "$(ask .objects verify)" 15
}

test_play_goes_on_with_a_full_disk_and_saving_recovers() {
  run_world
  release_mice
  local ids
  ids=$(saved_ids)
  room_for_daemon 0
  eventually holds '.healthy | not' status
  has "$(ask '.problems[0]' status)" 'storage is failing'
  has "$(realmctl status)" UNHEALTHY
  eventually holds ".transfers > $(ask .transfers status) + 20" status

  fails 1 'storage is failing' realmctl spawn coin hall:1,1
  fails 1 'storage is failing' realmctl remove "$chest"
  fails 1 'storage is failing' realmctl create annex
  fails 1 'storage is failing' realmctl stop hall
  fails 1 'storage is failing' realmctl save
  same "$(ask .dungeon locate "$chest")" hall
  same "$(ask .objects backup rescue.db 2>stderr)" 75
  has "$(<stderr)" 'will lack the latest play'

  room_for_daemon unlimited
  eventually holds .healthy status
  realmctl set "$chest" Name.text=recovered
  kill_daemon
  same "$(saved_ids)" "$ids"
  has "$(realmctl dump)" recovered
}

test_play_goes_on_with_a_slow_disk_and_health_says_so() {
  make_world
  with_slow_disk start_daemon
  release_mice
  local ids
  ids=$(saved_ids)
  touch slow
  eventually holds '.problems | any(test("storage is slow"))' status
  eventually holds ".transfers > $(ask .transfers status) + 20 and (.healthy | not)" status
  fails 1 'storage is s' realmctl spawn coin hall:1,1
  rm slow
  eventually holds .healthy status
  kill_daemon
  same "$(saved_ids)" "$ids"
}

test_a_change_that_meets_the_full_disk_first_is_saved_later() {
  run_world
  room_for_daemon 0
  fails 1 'not saved yet: storage is failing' realmctl remove "$chest"
  room_for_daemon unlimited
  eventually holds .healthy status
  kill_daemon
  same "$(ask .objects verify)" 12
}

test_shutdown_is_refused_while_it_would_lose_changes() {
  run_world
  room_for_daemon 0
  fails 1 'storage is failing' realmctl create annex
  fails 1 'storage is failing' realmctl shutdown
  room_for_daemon unlimited
  eventually holds .healthy status
  realmctl shutdown
  await_daemon
  same "$(ask .dungeons verify)" 3
}

run_test "$@"
