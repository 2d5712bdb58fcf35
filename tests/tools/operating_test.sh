#!/usr/bin/env bash
# What an operator looks at: traces, metrics, health and readiness.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

make_portable_world() {
  make_world
  sed -i 's/^coin = { /&Portable = {}, /' world/prototypes/all.toml
}

kinds_in_trace() { ask '[.entries[].kind] | join(" ")' trace "$1"; }

# get KEY PATH [OPTION...] prints the body and then the status.
get() {
  curl --silent --noproxy '*' --write-out '%{http_code}' "${@:3}" \
    "http://127.0.0.1:$(ask ".listen.$1" status | sed 's/.*://')$2"
}

test_trace_follows_a_coin_through_holders_and_dungeons_to_its_end() {
  local coin
  make_portable_world
  start_daemon
  coin=$(realmctl spawn coin hall:2,1)
  realmctl move "$coin" "$chest"
  realmctl move "$chest" under/cellar:1,0
  has "$(realmctl trace "$coin")" "arrived, as part of bag ($chest)"
  stop_daemon
  start_daemon
  realmctl remove "$chest"
  same "$(kinds_in_trace "$coin")" 'made moved arrived removed'
  has "$(realmctl trace "$coin")" "destroyed, as part of bag ($chest), by an admin"
  stop_daemon
  same "$(ask '.entries[1].data.holder.id' trace "$coin")" "$chest"
  fails 1 'there is no trace' realmctl trace "$chest"
}

test_trace_names_the_script_that_removed_it_and_omits_what_was_undone() {
  local coin
  make_portable_world
  mkdir world/scripts
  cat >world/scripts/fire.lua <<'END'
realm.property("Smoke").on_added = function(self) self.object:remove() error("not really") end
realm.property("Fire").on_added = function(self) self.object:remove() end
END
  start_daemon
  coin=$(realmctl spawn coin hall:2,1)
  realmctl set "$coin" 'Smoke={}'
  realmctl set "$coin" 'Fire={}'
  same "$(kinds_in_trace "$coin")" 'made removed'
  has "$(realmctl trace "$coin")" 'in a handler of Fire'
  coin=$(realmctl spawn coin under/cellar:1,0)
  realmctl stop under/cellar
  realmctl delete under/cellar
  same "$(kinds_in_trace "$coin")" 'made deleted'
}

test_traces_are_kept_within_their_limit_and_a_bad_file_harms_no_play() {
  local first last
  make_portable_world
  printf 'trace.keep_entries = 5\nlisten.metrics = "127.0.0.1:0"\n' >>world/realm.toml
  start_daemon
  first=$(realmctl spawn coin hall:2,1)
  last=$(realmctl spawn coin hall:2,1 --count 5 | head -1)
  same "$(kinds_in_trace "$first")/$(kinds_in_trace "$last")" /made
  stop_daemon
  yes | head -c 9000 >world/state/trace.db || true
  start_daemon
  realmctl spawn coin hall:2,1
  fails 1 'trace.db: file is not a database; delete it' realmctl trace "$first"
  holds .healthy status
  get metrics /metrics | grep -x 'realmkeep_trace_dropped_total 1'
  stop_daemon
  rm world/state/trace.db
  start_daemon
  same "$(kinds_in_trace "$(realmctl spawn coin hall:2,1)")" made
}

test_a_board_has_one_producer_and_a_sweep_tells_only_of_changes() {
  make_world
  mkdir world/{scripts,tests}
  echo 'realm.board("top", "hall", 1000, print)' | tee world/scripts/{a,b}.lua
  fails 1 'b.lua:1:1: "top" is already defined at scripts/a.lua:1' realmctl check
  echo 'realm.board("online", "hall", 1000, print)' >world/scripts/b.lua
  fails 1 "is the realm's own" realmctl check
  cat >world/scripts/b.lua <<'END'
realm.sweep("census", "hall", 100, function()
  realm.spawn("wall", realm.place(0, 0)) -- A sweep changes nothing.
  return { coins = #realm.instances("coin"), walls = #realm.instances("wall") }
end)
END
  cat >world/tests/sweep.lua <<'END'
test("sweep", function()
  world.wait(1000)
  expect(world.emitted(), {})
  world.spawn("coin", world.place("hall", 2, 1))
  world.wait(1000)
  expect(world.emitted(), { { kind = "census", json = '{"key":"coins","from":2,"to":3}' } })
end)
END
  realmctl test
}

test_metrics_and_health_are_for_this_machine_alone() {
  make_world
  echo 'listen.http = "127.0.0.1:0"' >>world/realm.toml
  start_daemon
  release_mice
  same "$(get http /healthz)" $'ok\n200'
  get http /metrics | grep -E '^realmkeep_transfers_total [1-9]'
  has "$(get http /metrics --header 'X-Forwarded-For: 192.0.2.1')" 404
  has "$(get http /healthz --header 'Host: game.example')" 404
  stop_daemon

  sed -i 's/127.0.0.1/0.0.0.0/' world/realm.toml
  start_daemon
  has "$(get http /metrics)" $'page.\n404'
  has "$(get http /healthz)" 404
  stop_daemon
  echo 'listen.metrics = "127.0.0.1:0"' >>world/realm.toml
  start_daemon
  has "$(get metrics /metrics)" 'realmkeep_healthy 1'
}

test_labels_stay_bounded_at_4000_dungeons() {
  local number
  make_world
  printf 'threading = "pooled"\nlisten.metrics = "127.0.0.1:0"\n' >>world/realm.toml
  for number in {1..3998}; do : >"world/dungeons/d\"$number.toml"; done
  start_daemon
  get metrics /metrics >scraped
  grep -Fx 'realmkeep_dungeons{state="running"} 4000' scraped
  same "$(grep -c '^realmkeep_dungeon_objects{' scraped)" 16
  (($(wc -l <scraped) < 200))
}

# await_notice NOTIFY_SOCKET SOCAT_ADDRESS COMMAND... starts it as a service manager would.
await_notice() {
  local manager
  timeout 120 socat -u "$2" - >notice &
  manager=$!
  eventually grep -qF "$1" /proc/net/unix
  NOTIFY_SOCKET=$1 "${@:3}" >>daemon.log 2>&1 &
  daemon=$!
  wait "$manager"
  same "$(<notice)" READY=1
}

test_a_service_manager_is_told_once_the_programs_serve() {
  make_world
  await_notice "$PWD/manager" "UNIX-RECVFROM:$PWD/manager" realmd world
  realmctl reload
  stop_daemon
  await_notice "@$PWD/abstract" "ABSTRACT-RECVFROM:$PWD/abstract" \
    realm-sidecar --bridge 127.0.0.1:0 --http 127.0.0.1:0
  stop_daemon
}

test_a_service_manager_that_is_out_of_reach_harms_no_play() {
  make_world
  NOTIFY_SOCKET=$PWD/nobody start_daemon
  eventually grep -F "NOTIFY_SOCKET=$PWD/nobody: No such file" daemon.log
  stop_daemon
  NOTIFY_SOCKET=/$(printf 'x%.0s' {1..200}) start_daemon
  eventually grep -F 'File name too long' daemon.log
  holds .healthy status
}

run_test "$@"
