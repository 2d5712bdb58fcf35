#!/usr/bin/env bash
# tidy.sh SOURCE... runs clang-tidy on each source that has not passed before in its present form.
# Run it at the root of the checkout, after a build.
#
# A pass is remembered under a hash of all that could change it: the tool, its settings, the
# source's flags, and every file that it includes. The checkout's path is left out of the hash.
set -euo pipefail
source third_party/toolchain.sh

export cache=${XDG_CACHE_HOME:-$HOME/.cache}/realmkeep/tidy
mkdir -p "$cache"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export scratch

settings=$({ clang-tidy-19 --version | grep version && cat .clang-tidy .ci/tidy.sh; } | sha256sum)
export settings

# commands_for SOURCE prints its part of the compilation database.
commands_for() {
  jq --arg file "$PWD/$1" 'map(select(.file == $file))' build/compile_commands.json
}

# key_of DATABASE
key_of() {
  local inputs
  inputs=$(
    cat "$1"
    clang-scan-deps-19 --compilation-database="$1" --format=experimental-full -j 1 |
      jq --raw-output '."translation-units"[].commands[]."file-deps"[]' |
      xargs -d '\n' sha256sum
  )
  sha256sum <<<"$settings${inputs//"$PWD"/}" | cut -d ' ' -f 1
}

# lint SOURCE
lint() {
  local database key findings start=$SECONDS
  database=$(mktemp -p "$scratch")
  commands_for "$1" >"$database"
  if [[ $(<"$database") == '[]' ]]; then
    echo "$1: no target compiles it"
    return 1
  fi
  key=$(key_of "$database")
  if [[ ! -e $cache/$key ]]; then
    if ! findings=$(clang-tidy-19 --quiet -p build --config-file=.clang-tidy "$1" 2>&1); then
      echo "$findings"
      return 1
    fi
    printf '%4d s  %s\n' $((SECONDS - start)) "$1"
  fi
  touch "$cache/$key"
}

export -f commands_for key_of lint
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "$@" | xargs -d '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
  bash -euo pipefail -O inherit_errexit -c 'lint "$1"' lint
find "$cache" -type f -mtime +30 -delete
echo "clang-tidy passes $# files"
