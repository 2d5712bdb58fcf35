#!/usr/bin/env bash
# `start.sh BIN FOLDER` runs the starter world on three nodes, with PostgreSQL, HAProxy and a status
# page, until it is interrupted. The programs come from BIN, and all files are kept in FOLDER.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=tools/cluster/postgres.sh
source "$here/postgres.sh"

# Where people connect. All else takes free ports.
export REALM_HTTP=${REALM_HTTP:-127.0.0.1:8080} REALM_TELNET=${REALM_TELNET:-127.0.0.1:4000}
REALM_STATUS=${REALM_STATUS:-127.0.0.1:8081}

readonly nodes=(a b c) seconds_to_restart=5
# By name: the id of each program that runs; for a node, when it is due to start again, and whether
# HAProxy has yet to learn its ports.
declare -A pids=() due=() is_new=()
bridge=
status_page=
is_interrupted=0

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

# launch NAME COMMAND... keeps Ctrl-C from it, so that all can be ended in order.
launch() {
  : >"$1.out"
  setsid setpriv --pdeathsig TERM "${@:2}" </dev/null >>"$1.out" 2>>"$1.log" {lock}>&- &
  pids[$1]=$!
  echo $! >"$1.pid"
}

is_running() { kill -0 "${pids[$1]}" 2>/dev/null; }
is_ready() { grep -q '^ready' "$1.out"; }

# reap NAME waits until it has ended, and leaves its exit status in $code.
reap() {
  code=0
  wait "${pids[$1]}" 2>/dev/null || code=$?
  unset "pids[$1]"
  rm -f "$1.pid"
}

pause() {
  # The shell would tell of a killed node here, with its whole command line.
  { sleep 0.1 || true; } 2>/dev/null
  ((is_interrupted == 0)) || exit 0
}

# await NAME COMMAND... waits until that succeeds. $hint is advice in case NAME ends first.
await() {
  until "${@:2}"; do
    is_running "$1" || die "$(tail -5 "$1.log")"$'\n'"$1 did not start; its log is $PWD/$1.log${hint:+$'\n'$hint}"
    pause
  done
}

start_postgres() {
  # For root it runs as `nobody`, who may have no way into this folder.
  if ((EUID == 0)) && [[ ! -e postgres ]] &&
    ! setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups test -x "$PWD"; then
    ln -sfn "$(mktemp -d /var/tmp/realm-postgres.XXXXXX)" postgres
  fi
  # A run that was killed leaves it running.
  if [[ -d postgres/data ]]; then postgres_stop "$PWD/postgres"; fi
  # The last run's port may have been taken since.
  rm -f postgres/port
  postgres_start "$PWD/postgres" {lock}>&-
}

start_sidecar() {
  launch sidecar "$bin/realm-sidecar" --database sidecar.db --bridge 127.0.0.1:0 --http "$REALM_STATUS"
  hint='If its port is taken, set REALM_STATUS to another.' await sidecar is_ready sidecar
  bridge=$(sed -n 's/^ready.*bridge on \([^,]*\),.*/\1/p' sidecar.out)
  status_page=$(grep -o 'http://[^ ,]*' sidecar.out)
}

make_world() {
  "$bin/realmctl" init "$1" >/dev/null
  chmod 600 "$1/realm.toml"
  sed -i -E -e 's/^(telnet|http) = .*/\1 = "127.0.0.1:0"/' -e 's/^# (\[bridge]|connect = )/\1/' \
    -e 's/^\[listen]$/&\nproxies = ["127.0.0.1"]\nmetrics = "127.0.0.1:0"/' "$1/realm.toml"
  printf '\n[cluster]\npostgres = ""\n' >>"$1/realm.toml"
}

start_node() {
  [[ -f $1/realm.toml ]] || make_world "$1"
  sed -i -e "s|^postgres = .*|postgres = \"$(postgres_address postgres)\"|" \
    -e "s|^connect = .*|connect = \"$bridge\"|" "$1/realm.toml"
  launch "$1" "$bin/realmd" "$PWD/$1" --node "$1"
}

# read_ports NODE sets the variables that haproxy.cfg has for it.
read_ports() {
  local status kind
  status=$("$bin/realmctl" -w "$1" status --json) || return
  for kind in http telnet metrics; do
    export "${1^^}_${kind^^}=$(jq --raw-output ".listen.$kind" <<<"$status")"
  done
}

tell_haproxy() { socat - UNIX-CONNECT:haproxy.sock <<<"$1" >/dev/null 2>&1; }

start_haproxy() {
  printf 'global\n    stats socket unix@haproxy.sock mode 600 level admin\n' >control.cfg
  : >haproxy.log
  launch haproxy "$(PATH=$PATH:/usr/sbin command -v haproxy)" -db -f control.cfg -f "$here/haproxy.cfg"
  hint='If a port is taken, set REALM_HTTP or REALM_TELNET to another.' await haproxy tell_haproxy 'show info'
}

# A node that has started again has other ports.
point_haproxy_at() {
  local server variable commands=
  for server in "healthy/$1=METRICS" "alive/$1=METRICS" {"http/$1","http/$1-anyway"}=HTTP \
    {"telnet/$1","telnet/$1-anyway"}=TELNET; do
    variable=${1^^}_${server#*=}
    commands+="set server ${server%=*} addr ${!variable/:/ port };"
  done
  tell_haproxy "$commands"
}

look_after() {
  if [[ ! -v pids[$1] ]]; then
    ((SECONDS >= due[$1])) || return 0
    start_node "$1"
    is_new[$1]=1
  elif ! is_running "$1"; then
    reap "$1"
    due[$1]=$((SECONDS + seconds_to_restart))
    echo "Node $1 has ended with status $code, and starts again in $seconds_to_restart s. Its log is $PWD/$1.log"
  elif [[ -v is_new[$1] ]] && is_ready "$1" && read_ports "$1" && point_haproxy_at "$1"; then
    unset "is_new[$1]"
    echo "Node $1 is back."
  fi
}

# stop NAME... ends those together.
stop() {
  local name
  for name; do
    # It may have been frozen, to see what the others do.
    if [[ -v pids[$name] ]]; then { kill "${pids[$name]}" && kill -CONT "${pids[$name]}"; } 2>/dev/null || true; fi
  done
  for name; do
    if [[ -v pids[$name] ]]; then reap "$name"; fi
  done
}

stop_all() {
  local node
  trap '' INT TERM HUP PIPE
  set +e
  echo "Saving and stopping..."
  for node in "${nodes[@]}"; do
    if [[ ! -v pids[$node] ]] || ! is_running "$node"; then continue; fi
    stop "$node"
    ((code == 0)) || echo "Node $node ended with status $code; see $PWD/$node.log" >&2
  done
  stop haproxy sidecar
  if [[ -d postgres/data ]]; then postgres_stop "$PWD/postgres"; fi
}

welcome() {
  local realmctl folder
  printf -v realmctl '%q -w %q' "$bin/realmctl" "$PWD/a"
  printf -v folder %q "$PWD"
  cat <<END

The nodes a, b and c are up. Ctrl-C saves and stops them.
Play at http://$REALM_HTTP, and watch their status at $status_page.
In another terminal, try:

  telnet ${REALM_TELNET/:/ }
  $realmctl nodes
  $realmctl migrate town b
  kill -9 \$(cat $folder/b.pid)
  sleep 4; $realmctl list

A node that ends is started again after $seconds_to_restart s.

END
}

(($# == 2)) || die "Usage: $0 BIN FOLDER"
for program in jq socat haproxy; do
  PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || die "This needs $program, which is not installed."
done
bin=$(realpath "$1")
mkdir -p "$2"
cd -P "$2"
exec {lock}>lock
flock --nonblock "$lock" || die "A cluster is running in $PWD already."
trap 'is_interrupted=1' INT TERM HUP
trap stop_all EXIT

echo "Starting a cluster in $PWD..."
start_postgres
start_sidecar
for node in "${nodes[@]}"; do start_node "$node"; done
for node in "${nodes[@]}"; do
  await "$node" is_ready "$node"
  read_ports "$node"
done
start_haproxy
welcome
while pause; do
  for node in "${nodes[@]}"; do look_after "$node"; done
  for program in haproxy sidecar; do
    is_running "$program" || die "$program has ended; its log is $PWD/$program.log"
  done
done
