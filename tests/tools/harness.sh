# shellcheck shell=bash
# What the end-to-end tests share. `SCRIPT BIN NAME` runs that script's function test_NAME in a
# scratch folder, with the programs from BIN. The world is `world`, and its state file is $state.
set -Eeuo pipefail
shopt -s inherit_errexit

export REALM_WORLD=world
export state=world/state/realm.db
export chest=c4e57000-0000-4000-8000-000000000001
daemon=
# The ids of other processes that must end with the test.
helpers=()
# Functions to call once those have been told to.
at_exit=()
# A test must not reach the database of whoever runs it.
unset REALM_POSTGRES

run_test() {
  PATH=$(cd "$1" && pwd):$PATH
  scratch=$(mktemp -d)
  trap clean_up EXIT
  trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
  cd "$scratch"
  "test_$2"
}

clean_up() {
  local result=$? last
  if [[ -n $daemon ]]; then kill_daemon || true; fi
  if ((${#helpers[@]} > 0)); then kill "${helpers[@]}" 2>/dev/null || true; fi
  for last in "${at_exit[@]}"; do "$last" || true; done
  if ((result != 0)) && [[ -f $scratch/daemon.log ]]; then cat "$scratch/daemon.log"; fi
  rm -rf "$scratch"
}

fail() {
  echo "line ${BASH_LINENO[-3]}: $*" >&2
  exit 1
}

# same ACTUAL EXPECTED
same() { [[ $1 == "$2" ]] || fail "expected '$2', but got '$1'"; }

# has TEXT PART
has() { [[ $1 == *"$2"* ]] || fail "expected '$2' in '$1'"; }

# fails CODE PART COMMAND... expects that exit code, and PART on standard error.
fails() {
  local code=0
  "${@:3}" >stdout 2>stderr || code=$?
  ((code == $1)) || fail "'${*:3}' exited with $code, not $1: $(<stderr)"
  has "$(<stderr)" "$2"
}

# ask FILTER VERB... prints that part of the verb's JSON.
ask() { realmctl "${@:2}" --json | jq --compact-output --raw-output "$1"; }

# holds FILTER VERB... succeeds if that is true of the verb's JSON.
holds() { [[ $(ask "$@") == true ]]; }

# eventually COMMAND... gives it 20 s, or $patience.
eventually() {
  local deadline=$((SECONDS + ${patience:-20}))
  until "$@"; do
    ((SECONDS < deadline)) || fail "never came true: $*"
    sleep 0.02
  done
}

saved_ids() { realmctl dump | cut -d '"' -f 4 | sort; }

# Two dungeons with 15 objects, none of which moves by itself.
make_world() {
  mkdir -p "$REALM_WORLD"/{prototypes,dungeons/under}
  echo 'name = "Test"' >"$REALM_WORLD/realm.toml"
  cat >"$REALM_WORLD/prototypes/all.toml" <<'END'
wall = { Graphic = { glyph = "#", color = "#102030" }, Obstacle = {} }
coin = { Graphic.glyph = "$", Name.text = "coin" }
bag = { Graphic.glyph = "(", Container.capacity = 3 }
mouse = { Wander.every_ms = 2, contents = [{ prototype = "bag", contents = ["coin"] }] }
END
  cat >"$REALM_WORLD/dungeons/hall.toml" <<END
legend."#" = "wall"
legend.">" = { Graphic.glyph = ">", Portal = { dungeon = "under/cellar", at = [1, 0] } }
layer = [{ map = "#####\n#  >#\n##" }]
object = [{ prototype = "bag", id = "$chest", at = [1, 1], contents = ["coin", "coin"] }]
END
  cat >"$REALM_WORLD/dungeons/under/cellar.toml" <<'END'
legend = { "#" = "wall", "<" = { Portal = { dungeon = "hall", at = [2, 1] } } }
layer = [{ map = "< #" }]
END
}

# The starter world, on ports that are free.
init_starter() {
  realmctl init "$REALM_WORLD"
  sed -i -E 's/"127.0.0.1:[0-9]+"/"127.0.0.1:0"/' "$REALM_WORLD/realm.toml"
}

start_daemon() { start_daemon_with "$REALM_WORLD"; }

# start_daemon_with ARGUMENT...
start_daemon_with() {
  local line
  rm -f ready
  mkfifo ready
  # The log goes through a pipe, which a limit on the daemon's files does not reach.
  realmd "$@" >ready 2> >(cat >>daemon.log) &
  daemon=$!
  read -r line <ready || fail "the daemon did not start"
  [[ $line == ready* ]] || fail "the daemon printed '$line'"
}

# await_daemon expects it to exit with 0.
await_daemon() {
  local process=$daemon
  daemon=
  wait "$process"
}

stop_daemon() {
  kill -TERM "$daemon"
  await_daemon
}

kill_daemon() {
  kill -KILL "$daemon"
  await_daemon 2>/dev/null || true
}

run_world() {
  make_world
  start_daemon
}

# Sets 20 mice going to and fro between the dungeons, each with 2 things.
release_mice() {
  realmctl spawn mouse hall:2,1 --count 20 >/dev/null
  eventually holds '.transfers > 20' status
}

# fetch PATH [CURL_OPTION...] prints the HTTP status, and leaves the files `body` and `headers`.
fetch() {
  : >body
  curl --silent --show-error --noproxy '*' --path-as-is --output body --dump-header headers \
    --write-out '%{http_code}' "${@:2}" "http://$(ask .listen.http status)$1"
}

# header NAME prints that of the last fetch.
header() { sed -n "s/^$1: \(.*\)\r$/\1/p" headers; }
