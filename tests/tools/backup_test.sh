#!/usr/bin/env bash
# verify, backup and restore.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
formats=$(cd "$(dirname "$0")/formats" && pwd)

# Leaves saved.db with the 15 objects of a new world, and the daemon running with one more.
back_up_and_go_on() {
  run_world
  realmctl backup saved.db
  realmctl spawn coin "$chest"
}

test_a_live_backup_is_a_whole_world() {
  run_world
  release_mice
  local ids copy
  ids=$(saved_ids)
  mkdir copies
  for copy in 1 2 3; do
    same "$(ask .objects backup "copies/$copy")" 75
    same "$(ask .objects verify)" 75
  done
  stop_daemon
  for copy in 1 2 3; do
    realmctl restore "copies/$copy"
    same "$(saved_ids)" "$ids"
  done
  same "$(ls -A copies)" $'1\n2\n3'
  start_daemon
  eventually holds '.healthy and .transfers > 20 and .objects == 75' status
}

test_a_backup_runs_as_a_state_file() {
  back_up_and_go_on
  stop_daemon
  rm world/state/*
  cp saved.db "$state"
  start_daemon
  realmctl remove "$chest"
  same "$(ask .objects verify)" 12
}

test_backup_replaces_nothing() {
  back_up_and_go_on
  cp saved.db before.db
  ln -s world/state alias
  ln -s "$state" link.db
  fails 1 'there already' realmctl backup saved.db
  fails 1 'there already' realmctl backup link.db
  fails 1 "daemon's own folder" realmctl backup "$state"
  fails 1 "daemon's own folder" realmctl backup alias/realm.db-journal
  fails 1 'is a folder' realmctl backup world
  fails 1 'No such file' realmctl backup nowhere/new.db
  cmp saved.db before.db
  same "$(ask .objects verify)" 16
}

test_a_backup_that_does_not_fit_leaves_nothing() {
  run_world
  realmctl spawn coin "$chest" --count 20000 >/dev/null
  mkdir copies
  fails 1 'cannot write copies/new.db' prlimit --fsize=8192 realmctl backup copies/new.db
  same "$(ls -A copies)" ''
}

test_restore_is_refused_while_a_daemon_runs() {
  back_up_and_go_on
  fails 1 'a daemon is running' realmctl restore saved.db
  same "$(ask .objects verify)" 16
}

test_restore_keeps_what_it_replaces_with_its_log() {
  back_up_and_go_on
  kill_daemon
  [[ -s $state-wal ]]
  local kept
  kept=$(ask .kept restore saved.db)
  [[ ! -e $state-wal && ! -e $state-shm ]]
  same "$(ask .objects verify)" 15
  realmctl restore "$kept"
  start_daemon
  same "$(ask .objects status)" 16
}

test_restore_refuses_an_unsound_file_and_changes_nothing() {
  run_world
  realmctl set "$chest" Name.text=unmistakable
  stop_daemon
  realmctl backup saved.db
  head -c "$(($(stat --format %s saved.db) / 2))" saved.db >half.db
  LC_ALL=C sed s/unmistakable/unmistakablE/g saved.db >altered.db
  touch empty.db
  local before file
  before=$(cksum "$state" && ls -A world/state)
  for file in half.db altered.db empty.db world/dungeons/hall.toml missing.db world; do
    fails 1 "$file" realmctl restore "$file"
  done
  same "$(cksum "$state" && ls -A world/state)" "$before"
}

test_restore_mends_a_damaged_or_missing_state() {
  back_up_and_go_on
  stop_daemon
  echo garbage >"$state"
  same "$(cat "$(ask .kept restore saved.db)")" garbage
  same "$(ask .objects verify)" 15
  rm -r world/state
  same "$(ask .kept restore saved.db)" null
  start_daemon
  same "$(ask .objects status)" 15
}

test_restore_refuses_the_backup_of_another_world_with_the_same_files() {
  back_up_and_go_on
  stop_daemon
  mv world first
  run_world
  realmctl remove "$chest"
  stop_daemon
  fails 1 'it is of another world' realmctl restore saved.db
  same "$(ask .objects verify) $(find world/state -name 'replaced-*' -o -name '.realm-*')" '12 '
  same "$(ask .objects restore saved.db --force)" 15
  realmctl restore saved.db
}

test_restore_knows_a_world_that_was_played_renamed_moved_and_rebuilt() {
  back_up_and_go_on
  realmctl stop hall
  realmctl delete hall --force
  realmctl create hall
  release_mice
  realmctl rebuild under/cellar
  stop_daemon
  mv world moved
  echo 'name = "Another name"' >moved/realm.toml
  mv moved/dungeons/{hall,lobby}.toml
  mv moved/dungeons/{under,below}
  same "$(ask .objects -w moved restore saved.db)" 15
}

test_restore_knows_a_world_whose_dungeons_were_all_made_anew() {
  local name
  back_up_and_go_on
  for name in hall under/cellar; do
    realmctl stop $name
    realmctl delete $name --force
    realmctl create $name
  done
  stop_daemon
  same "$(ask .objects restore saved.db)" 15
}

test_restore_tells_released_backups_apart() {
  cp -r "$formats/1/world" "$formats/1/backup.db" .
  realmctl restore backup.db
  start_daemon
  eventually holds '.transfers > 20' status
  stop_daemon
  fails 1 'it is of another world' realmctl restore "$formats/1/players/backup.db"
  realmctl restore backup.db
}

test_with_no_state_restore_goes_by_the_names_of_the_dungeons() {
  back_up_and_go_on
  realmctl init other
  fails 1 'most of its dungeons have no file here' realmctl -w other restore saved.db
  [[ ! -e other/state/realm.db ]]
  echo garbage >other/state/realm.db
  fails 1 'most of its dungeons have no file here' realmctl -w other restore saved.db
  realmctl -w other restore saved.db --force
}

test_what_root_restores_belongs_to_the_owner_of_the_world() {
  back_up_and_go_on
  kill_daemon
  if ((EUID == 0)); then chown -R nobody world; fi
  local owner
  owner=$(stat --format %u world)
  realmctl restore saved.db
  same "$(find world ! -uid "$owner")" ''
  rm -r world/state
  realmctl restore saved.db
  same "$(find world ! -uid "$owner")" ''
}

run_test "$@"
