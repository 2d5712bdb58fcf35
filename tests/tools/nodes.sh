# shellcheck shell=bash
# The nodes of a cluster, for a script that has sourced harness.sh. The node NAME has a copy of the
# world in the folder NAME, and logs to NAME.log. All of them end with the test.
# shellcheck source=tests/tools/postgres.sh
source "$(dirname "${BASH_SOURCE[0]}")/postgres.sh"

# The process id of each node that has been launched, and not awaited.
declare -A nodes=()
node_logs=()
at_exit+=(end_nodes)

# launch_node NAME [ARGUMENT...] does not wait. The folder NAME is copied from `world` if it is new.
# $node_program may name another daemon.
launch_node() {
  if [[ ! -d $1 ]]; then
    cp -a world "$1"
    rm -rf "$1/state"
  fi
  [[ -e $1.log ]] || node_logs+=("$PWD/$1.log")
  : >"$1.out"
  "${node_program:-realmd}" "$1" --node "$1" "${@:2}" >>"$1.out" 2>>"$1.log" &
  nodes[$1]=$!
}

# is_ready NAME [TIMES] succeeds once it has printed `ready` so often, and fails the test if it dies.
is_ready() {
  (($(grep -c '^ready' "$1.out" || true) >= ${2:-1})) && return
  kill -0 "${nodes[$1]}" 2>/dev/null || fail "the node $1 did not start"
  return 1
}

# start_node NAME [ARGUMENT...]
start_node() {
  launch_node "$@"
  eventually is_ready "$1"
}

# start_cluster [NAME...] starts PostgreSQL unless it has been, and then a, b and c, or those named,
# from the folder `world`. The first is the founder. From then on realmctl asks the last by default.
start_cluster() {
  local name
  (($# > 0)) || set -- a b c
  [[ -n $postgres ]] || start_postgres
  start_node "$1"
  for name in "${@:2}"; do launch_node "$name"; done
  for name in "${@:2}"; do eventually is_ready "$name"; done
  export REALM_WORLD=${*: -1}
}

# await_node NAME [CODE] expects it to exit with 0, or with that code.
await_node() {
  local process=${nodes[$1]} code=0
  unset "nodes[$1]"
  wait "$process" 2>/dev/null || code=$?
  ((code == ${2:-0})) || fail "the node $1 exited with $code, not ${2:-0}"
}

stop_node() {
  kill -TERM "${nodes[$1]}"
  await_node "$1"
}

kill_node() {
  kill -KILL "${nodes[$1]}"
  await_node "$1" 137
}

freeze_node() { kill -STOP "${nodes[$1]}"; }
thaw_node() { kill -CONT "${nodes[$1]}"; }

# on NAME COMMAND... runs it with realmctl asking that node.
on() { REALM_WORLD=$1 "${@:2}"; }

# node_of DUNGEON prints where it runs, or null.
node_of() { ask ".[] | select(.name == \"$1\").node" list; }

# runs_on DUNGEON NODE
runs_on() { [[ $(node_of "$1") == "$2" ]]; }

# node_is NAME STATE
node_is() { holds "any(.name == \"$1\" and .state == \"$2\")" nodes; }

registrar_node() { ask '.[] | select(.registrar).name' nodes; }

# logged NAME PART
logged() { grep -qF -- "$2" "$1.log"; }

# It sees `result` of clean_up.
end_nodes() {
  if ((${#nodes[@]} > 0)); then
    kill -KILL "${nodes[@]}" 2>/dev/null || true
    wait "${nodes[@]}" 2>/dev/null || true
  fi
  if ((${result:-0} != 0 && ${#node_logs[@]} > 0)); then tail -v -n 60 "${node_logs[@]}"; fi
}
