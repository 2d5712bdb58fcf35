#!/usr/bin/env bash
# What systemd's watchdog is told, by a socket that stands in for it.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
sticky=$(cd "$1/.." && pwd)/tests/realm/daemon/sticky_realmd

realmd() { exec "$sticky" "$@"; }

# Starts a daemon. The file `notices` gets its datagrams, end to end.
start_watched() {
  setpriv --pdeathsig KILL socat -u "UNIX-RECV:$PWD/manager" - >notices &
  eventually test -S manager
  NOTIFY_SOCKET=$PWD/manager WATCHDOG_USEC=200000 start_daemon
}

# While it has a problem, each look ends in a STATUS. So the notices themselves show what time has
# passed, and whether those looks fed the watchdog.
ends_with_looks() { grep -qP "(?:$1){5}\$" notices; }
is_fed() { ends_with_looks 'WATCHDOG=1'; }
is_starved_over() { ends_with_looks "STATUS=$1[^A-Z]*(?:Task[^A-Z]*)?"; }
is_fed_despite() { ends_with_looks "WATCHDOG=1STATUS=$1[^=]*?"; }

test_it_is_starved_while_a_dungeon_is_stuck() {
  make_world
  start_watched
  eventually is_fed
  touch world/stick-hall
  eventually is_starved_over 'the dungeon hall is stuck'
  rm world/stick-hall
  eventually is_fed
}

test_it_is_starved_while_the_gateway_is_stuck_and_its_signal_still_saves() {
  local code=0
  make_world
  echo 'save_interval_ms = 600000' >>world/realm.toml
  mkdir world/scripts
  cat >world/scripts/late.lua <<'END'
local Late = realm.property("Late")
function Late:on_added() self:after(100) end
function Late:on_timer() self.object:get("Name").text = "unsaved" end
END
  start_watched
  realmctl set "$chest" Name.text=saved 'Late={}'
  touch world/stick-gateway
  eventually is_starved_over 'the gateway is stuck'
  has "$(realmctl status --json || true)" 'the gateway is stuck'
  stop_daemon || code=$?
  same "$code" 1
  has "$(realmctl dump hall)" unsaved
}

test_it_is_fed_while_storage_fails_whatever_else_is_stuck() {
  make_world
  start_watched
  release_mice
  prlimit --pid "$daemon" --fsize=0:
  touch world/stick-gateway
  eventually grep -q 'the gateway is stuck' daemon.log
  eventually is_fed_despite 'storage is failing'
  prlimit --pid "$daemon" --fsize=unlimited:
  eventually is_starved_over 'the gateway is stuck'
}

test_one_that_watches_another_process_is_not_fed() {
  make_world
  WATCHDOG_PID=1 start_watched
  touch world/stick-hall
  eventually grep -q STATUS= notices
  same "$(grep -c WATCHDOG notices)" 0
}

run_test "$@"
