#!/usr/bin/env bash
# The alerting rules that the package ships.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/promtool.sh
source "$(dirname "$0")/promtool.sh"
build=$(cd "$1/.." && pwd)
root=$(cd "$(dirname "$0")/../.." && pwd)
rules=$root/tools/package/alarms.yml
cases=$root/tests/tools/alarm_cases.yml

test_each_fires_when_it_should_and_not_otherwise() {
  fetch_promtool "$build"
  cp "$rules" "$cases" .
  "$build/promtool" check rules alarms.yml
  "$build/promtool" test rules alarm_cases.yml
}

test_each_has_a_case_and_is_documented() {
  local alarms
  alarms=$(sed -n 's/.*- alert: //p' "$rules" | sort)
  same "$(grep -oP 'alertname="\K\w+' "$cases" | sort -u)" "$alarms"
  same "$(sed -n '/^## Alarms/,/^## /p' "$root/docs/operating.md" | grep -oP '^\| `\K\w+' | sort -u)" "$alarms"
}

test_a_new_daemon_has_every_metric_that_they_name() {
  local names name
  make_world
  echo 'listen.http = "127.0.0.1:0"' >>world/realm.toml
  start_daemon
  same "$(fetch /metrics)" 200
  # cluster_operator_test.sh looks for those of a cluster.
  names=$(grep -oE 'realmkeep_[a-z_]+' "$rules" | grep -v _cluster_)
  for name in $names; do
    grep -q "^${name}[ {]" body || fail "there is no metric $name"
  done
}

run_test "$@"
