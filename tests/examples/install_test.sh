#!/usr/bin/env bash
# install_test.sh BUILD CHECK installs BUILD into a temporary prefix, and uses it as an outsider.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
check=$2

scratch=$(mktemp -d)
daemon=
clean_up() {
  if [[ -n $daemon ]]; then kill -KILL "$daemon" 2>/dev/null || true; fi
  rm -rf "$scratch"
}
trap clean_up EXIT
cd -P "$scratch"
export CCACHE_BASEDIR=$PWD

# build_project FOLDER builds a copy of it, in project/build.
build_project() {
  cp -rT "$checkout/$1" project
  cmake -S project -B project/build -DCMAKE_PREFIX_PATH="$PWD/prefix"
  cmake --build project/build
}

# eventually COMMAND...
eventually() {
  local deadline=$((SECONDS + 30))
  until "$@"; do
    if ((SECONDS > deadline)); then
      echo "never came true: $*" >&2
      return 1
    fi
    sleep 0.05
  done
}

# sentries_are FIELD JSON compares a field of the saved sentries, from west to east.
sentries_are() {
  realmctl dump | jq --slurp --exit-status --arg field "$1" --argjson wanted "$2" \
    'sort_by(.at) | map(.properties.Sentry | values | .[$field]) == $wanted' >/dev/null
}

headers_compile_alone() {
  (cd prefix/include/realmkeep && cat "$checkout"/tests/released/*/headers.txt | xargs ls >/dev/null)
  build_project tests/examples/headers
}

# snippets LANGUAGE [PAGE]
snippets() {
  awk -v fence='```' -v language="$1" \
    '$0 == fence { inside = 0 } inside; $0 == fence language { inside = 1 }' \
    "$checkout/docs/${2:-properties}.md"
}

documented_program_builds() {
  mkdir -p project world/prototypes
  snippets proto >project/game.proto
  snippets cpp >project/main.cc
  snippets toml >world/prototypes/traps.toml
  snippets cpp protocol >project/client.cc
  echo 'name = "Documented"' >world/realm.toml
  build_project tests/examples/documented
  project/build/game --check world

  realmctl init starter
  sed -i -E 's/"127.0.0.1:[0-9]+"/"127.0.0.1:0"/' starter/realm.toml
  realmd starter >daemon.out &
  daemon=$!
  eventually grep -sq '^ready' daemon.out
  local address
  address=$(realmctl -w starter status --json | jq --raw-output .listen.http)
  [[ $(project/build/client "ws://$address" ann secret) == *$'You say: Hello\nGoodbye.' ]]
}

example_builds_and_runs() {
  realmctl init starter
  realmctl -w starter check
  realmd --check starter
  run_sentry examples/sentry
}

example_of_0_1_builds_and_runs() { run_sentry tests/released/0.1/sentry; }

# run_sentry FOLDER
run_sentry() {
  build_project "$1"
  export REALM_WORLD=$PWD/project/world
  rm -rf "$REALM_WORLD/state"
  project/build/sentryd "$REALM_WORLD" >daemon.out &
  daemon=$!
  eventually grep -sq '^ready' daemon.out

  echo "The Task's drill reaches both sentries, and their timers calm them."
  eventually sentries_are alarms_heard '[1, 1]'
  eventually sentries_are alert '[false, false]'

  echo "One sentry is near enough to see the thief, and both hear of it."
  realmctl move 7e1ef000-0000-4000-8000-000000000001 keep:3,2,0
  kill -TERM "$daemon"
  wait "$daemon"
  daemon=

  echo "realmctl shows a property that it was not built with, and needs no daemon to."
  sentries_are sightings '[1, 0]'
  sentries_are alarms_heard '[2, 2]'
}

# The package must survive a move, as it does when a distribution stages it.
cmake --install "$build" --prefix "$PWD/staging" >/dev/null
mv staging prefix
PATH=$PWD/prefix/bin:$PATH
"$check"
