#!/usr/bin/env bash
# What `./run cluster` starts, used through its HAProxy as a newcomer would.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"
# shellcheck source=tools/cluster/postgres.sh
source "$(dirname "$0")/../../tools/cluster/postgres.sh"

start=$(realpath "$(dirname "$0")/../../tools/cluster/start.sh")
cluster=

# HAProxy cannot pick free ports. While a daemon has these, nobody else can pick them either.
reserve_ports() {
  init_starter
  start_daemon
  export REALM_STATUS=127.0.0.1:0 REALM_HTTP REALM_TELNET
  REALM_HTTP=127.0.0.100:$(ask '.listen.http | split(":")[1]' status)
  REALM_TELNET=127.0.0.100:$(ask '.listen.telnet | split(":")[1]' status)
  REALM_WORLD=cluster/a
  at_exit+=(remove_cluster)
}

remove_cluster() {
  if [[ -n $cluster ]]; then interrupt_cluster || true; fi
  tail -n 30 said cluster/*.log >>daemon.log
  postgres_remove "$(realpath cluster/postgres)"
}

has_said() {
  kill -0 "$cluster" || fail "it has ended"
  grep -qF "$1" said
}

# It gets a process group and a SIGINT of its own, as it would from a terminal.
start_cluster() {
  : >said
  env --default-signal=INT setsid "$start" "$(dirname "$(command -v realmd)")" cluster >>said 2>&1 &
  cluster=$!
  eventually has_said 'are up'
}

interrupt_cluster() {
  local process=$cluster
  cluster=
  kill -INT -- "-$process"
  wait "$process"
}

dial_haproxy() {
  local line
  exec {line}<>"/dev/tcp/${REALM_TELNET/://}"
  lines[$1]=$line
}

# get PATH [CURL_OPTION...] prints the HTTP status.
get() {
  curl --silent --noproxy '*' --output body --write-out '%{http_code}' "${@:2}" "http://$REALM_HTTP$1" || true
}

# takes_players NODE...
takes_players() {
  [[ $(socat - UNIX-CONNECT:cluster/haproxy.sock <<<'show stat' |
    awk -F, '$1 == "http" && length($2) == 1 && $18 == "UP" { print $2 }' | xargs) == "$*" ]]
}

test_it_outlives_a_node_and_keeps_its_world_between_runs() {
  local coin process processes
  reserve_ports
  start_cluster
  fails 1 'already' "$start" . cluster
  same "$(ask 'map(.name + " " + .state) | join(", ")' nodes)" 'a up, b up, c up'
  same "$(get /healthz)" 404
  has "$(get /play --max-time 1 --header "Origin: http://$REALM_HTTP" --header 'Upgrade: websocket' \
    --header 'Connection: Upgrade' --header 'Sec-WebSocket-Version: 13' \
    --header 'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==')" 101
  dial_haproxy ann
  types ann 'create ann secret'
  reads ann '[town '

  realmctl migrate town b
  kill -KILL "$(<cluster/b.pid)"
  eventually has_said 'Node b is back'
  eventually takes_players a b c
  realmctl drain a
  realmctl drain c
  eventually takes_players b
  dial_haproxy ann
  types ann 'login ann secret'
  reads ann '[town '

  coin=$(realmctl spawn coin town:20,7)
  processes=$(cat cluster/*.pid; head -1 cluster/postgres/data/postmaster.pid)
  interrupt_cluster
  for process in $processes; do
    eventually test ! -e "/proc/$process/cwd"
  done
  ! grep 'ended with status [0-9]*;' said || fail "a node did not end cleanly"

  start_cluster
  realmctl inspect "$coin"
  interrupt_cluster
}

test_a_port_that_is_taken_is_named_and_nothing_is_left_running() {
  reserve_ports
  REALM_HTTP=127.0.0.1:${REALM_HTTP#*:}
  fails 1 "${REALM_HTTP#*:}" "$start" "$(dirname "$(command -v realmd)")" cluster
  has "$(<stderr)" 'haproxy did not start'
  has "$(<stderr)" 'set REALM_HTTP'
  [[ ! -e cluster/a.pid && ! -e cluster/postgres/data/postmaster.pid ]]
}

run_test "$@"
