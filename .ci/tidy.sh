#!/usr/bin/env bash
# tidy.sh SOURCE... runs clang-tidy on each source that has not passed before in its present form.
# Run it at the root of the checkout, after a build. It takes them in the build's own batches, as
# most of the time goes to their headers.
#
# A pass is remembered under a hash of all that could change it: the tool, its settings, the
# unit's flags, and every file that it includes. The checkout's path is left out of the hash.
set -euo pipefail
shopt -s inherit_errexit
source third_party/toolchain.sh

export cache=${XDG_CACHE_HOME:-$HOME/.cache}/realmkeep/tidy
mkdir -p "$cache"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export scratch

settings=$({ clang-tidy-19 --version | grep version && cat .clang-tidy .ci/tidy.sh; } | sha256sum)
export settings

# Clang cannot read g++'s precompiled headers, and without them a missing include shows.
jq 'map(.command |= gsub(" (-include \\S*/cmake_pch.hxx|-Winvalid-pch|-Wno-subobject-linkage|-D__OPTIMIZE__|-U__NO_INLINE__|--param=\\S*)"; ""))' \
  build/compile_commands.json >"$scratch/compile_commands.json"

# Each source, and after a tab the unit that compiles it, which may be itself.
jq --raw-output '.[].file' build/compile_commands.json | while read -r unit; do
  printf '%s\t%s\n' "$unit" "$unit"
  if [[ $unit == */Unity/* ]]; then sed -n "s|^#include \"\(.*\)\"$|\1\t$unit|p" "$unit"; fi
done >"$scratch/units"

# unit_of SOURCE
unit_of() {
  awk -F '\t' -v source="$PWD/$1" '$1 == source { print $2; found = 1 } END { exit !found }' \
    "$scratch/units" || die "$1: no target compiles it"
}

# key_of UNIT
key_of() {
  local database inputs
  database=$(mktemp -p "$scratch")
  jq --arg file "$1" 'map(select(.file == $file))' "$scratch/compile_commands.json" >"$database"
  inputs=$(
    cat "$database"
    clang-scan-deps-19 --compilation-database="$database" --format=experimental-full -j 1 |
      jq --raw-output '."translation-units"[].commands[]."file-deps"[]' | grep -vxF "$1" |
      xargs -d '\n' sha256sum
    cat "$1"
  )
  sha256sum <<<"$settings${inputs//"$PWD"/}" | cut -d ' ' -f 1
}

# lint UNIT
lint() {
  local key findings start=$SECONDS
  key=$(key_of "$1")
  if [[ ! -e $cache/$key ]]; then
    if ! findings=$(clang-tidy-19 --quiet -p "$scratch" --config-file=.clang-tidy "$1" 2>&1); then
      echo "$findings"
      return 1
    fi
    printf '%4d s  %s\n' $((SECONDS - start)) "${1#"$PWD"/}"
  fi
  touch "$cache/$key"
}

units=$(for source; do unit_of "$source"; done | sort -u)
export -f key_of lint
# shellcheck disable=SC2016 # The inner shell expands it.
xargs -d '\n' -n 1 -P "$CMAKE_BUILD_PARALLEL_LEVEL" \
  bash -euo pipefail -O inherit_errexit -c 'lint "$1"' lint <<<"$units"
find "$cache" -type f -mtime +30 -delete
echo "clang-tidy passes $# files"
