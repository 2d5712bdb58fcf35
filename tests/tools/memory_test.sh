#!/usr/bin/env bash
# The realm's memory budget.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# make_hoarders GROWTH: four dungeons whose hoarders run that Lua every 5 ms, beside the usual two.
make_hoarders() {
  local number
  make_world
  mkdir world/scripts
  echo 'hoarder = { Hoard = {} }' >>world/prototypes/all.toml
  cat >world/scripts/hoard.lua <<END
local Hoard = realm.property("Hoard", { count = 0, heap = realm.store() })
function Hoard:on_added() self:every(5) end
function Hoard:on_timer()
  self.count = self.count + 1
  $1
end
END
  for number in 1 2 3 4; do
    echo 'object = [{ prototype = "hoarder", at = [0, 0] }]' >"world/dungeons/lair$number.toml"
  done
}

logs_all_lairs() { [[ $(grep -oE "lair.: it may grow no further.*\"$1\"" daemon.log | cut -c 1-5 | sort -u | wc -l) == 4 ]]; }

test_spawning_stops_at_the_budget_and_the_rest_plays_on_even_after_a_restart() {
  make_hoarders 'for _ = 1, 200 do realm.spawn("coin", { 1, 1 }) end'
  echo 'limits.memory_mb = 4' >>world/realm.toml
  local most=60000
  for _ in 1 2; do
    : >daemon.log
    start_daemon
    eventually logs_all_lairs coin
    has "$(realmctl errors)" 'scripts/hoard.lua:5'
    has "$(realmctl errors)" 'the realm has used up its memory budget, limits.memory_mb'
    same "$(ask "[.[].objects] | add | . > 30000 and . < $most" list)" true
    realmctl spawn coin hall:1,1 >/dev/null
    stop_daemon
    most=75000
  done
}

test_fields_count_too_and_room_that_is_made_can_be_used() {
  make_hoarders 'self.heap:set(self.count, ("x"):rep(100000))'
  echo 'limits.memory_mb = 8' >>world/realm.toml
  start_daemon
  eventually logs_all_lairs hoarder
  fails 1 'memory budget' realmctl spawn coin hall:1,1 --count 20000
  local number
  for number in 1 2 3 4; do
    realmctl eval "lair$number" 'realm.objects("Hoard")[1]:remove()' --commit >/dev/null
  done
  eventually realmctl spawn coin hall:1,1 --count 20000 >/dev/null 2>&1
}

test_a_dungeon_that_sends_away_what_it_makes_is_stopped_and_not_the_one_that_gets_it() {
  make_hoarders 'for _ = 1, 50 do realm.spawn("coin", { 1, 1 }):transfer("hall", { 1, 1 }) end'
  echo 'limits.memory_mb = 2' >>world/realm.toml
  start_daemon
  eventually logs_all_lairs '.*'
  same "$(ask '[.[].objects] | add | . > 10000 and . < 40000' list)" true
  realmctl spawn coin hall:1,1 >/dev/null
}

# Its objects are all alike, so a boot shares their state, and a snapshot does not.
fills_its_budget_twice_under() {
  make_hoarders 'for _ = 1, 20 do realm.spawn("coin", { 1, 1 }, { Name = { text = ("x"):rep(20000) } }) end'
  cp world/dungeons/lair1.toml world/lair.toml
  local number
  for number in {10..25}; do cp world/lair.toml "world/dungeons/den$number.toml"; done
  rm world/lair.toml
  echo 'recorder.enabled = true' >>world/realm.toml
  ulimit "$@"
  for _ in 1 2; do
    : >daemon.log
    start_daemon
    eventually logs_all_lairs coin
    realmctl spawn coin hall:1,1 >/dev/null
    stop_daemon
  done
  grep -q 'has no flight recorder for now' daemon.log || fail 'every dungeon kept a snapshot'
}

test_a_realm_that_has_filled_its_budget_boots_again_under_the_same_limit() {
  fills_its_budget_twice_under -d 1000000
}

test_the_budget_comes_before_the_end_of_a_small_address_space() {
  fills_its_budget_twice_under -v 1300000
}

test_under_a_resource_limit_threads_count_too() {
  make_hoarders 'self.object:create_dungeon(realm.dungeon() .. "/" .. self.count, "hall")'
  ulimit -v 3000000
  start_daemon
  eventually grep -q 'was not created: the realm has used up its memory budget' daemon.log
  stop_daemon
  start_daemon
  realmctl spawn coin hall:1,1 >/dev/null
}

test_without_a_setting_the_budget_follows_from_a_resource_limit() {
  make_world
  echo 'listen.metrics = "127.0.0.1:0"' >>world/realm.toml
  ulimit -v $((6 << 20))
  start_daemon
  local address budget
  eventually grep -q 'listening for metrics' daemon.log
  address=$(sed -n 's/.*listening for metrics on //p' daemon.log)
  budget=$(curl --silent "http://$address/metrics" | awk '/^[a-z_]*memory_budget_bytes/ { printf "%.0f", $2 }')
  ((budget > 0 && budget <= 2 << 30)) || fail "the budget is $budget"
}

run_test "$@"
