#!/usr/bin/env bash
# Runs each workload on Realmkeep and on its peers in turn, five times, and prints the median
# ratio. docs/performance.md defines the workloads. It is no part of the tests.
set -euo pipefail
shopt -s inherit_errexit
cd -P "$(dirname "${BASH_SOURCE[0]}")/../../.."
source third_party/toolchain.sh

readonly workloads=(wander wander-10x wander-lua hop transfer cores players)
readonly peers=tools/realm-load/peers built=build/peers load=build/bin/realm-load

# compile NAME FLAG...
compile() {
  [[ $built/$1 -nt $peers/$1.cpp ]] || g++ -O2 -DNDEBUG -pthread "$peers/$1.cpp" -o "$built/$1" "${@:2}"
}

# Debian 12 has no EnTT 3.16.
prepare_entt() {
  local include=${ENTT_INCLUDE:-$built/entt/include}
  if [[ ! -d $include/entt ]]; then
    command -v micromamba >/dev/null ||
      die "Set ENTT_INCLUDE to a folder that holds EnTT's entt/, or install micromamba."
    micromamba create --yes --quiet --prefix "$PWD/$built/entt" --channel conda-forge entt=3.16 >&2
  fi
  compile wander_entt -std=c++20 "-I$include"
}

prepare_actors() {
  install_packages peers >&2
  compile hop_caf -std=c++17 -lcaf_core
  erlc -o "$built" "$peers/hop.erl"
}

prepare_colyseus() {
  mkdir -p "$built/colyseus"
  cp "$peers"/colyseus/* "$built/colyseus"
  npm --prefix "$built/colyseus" install --silent --ignore-scripts --no-package-lock >&2
}

per_processor_second() {
  "$@" --bots 400 --seconds 10 | jq --compact-output \
    '{rate: (.answers_per_s / .daemon_cores_busy), bytes: .bytes_per_player_s, p99: .latency_p99_ms}'
}

# against_entt SIDE WANDERERS ROUNDS
against_entt() {
  "$built/wander_entt" "$@"
  "$load" wander --side "$1" --wanderers "$2" --rounds "$3" --json
}

# Each prints what to beat and then our result, as lines of JSON.
pair() {
  case $1 in
    wander) against_entt 256 10000 100 ;;
    wander-10x) against_entt 810 100000 5 ;;
    wander-lua)
      lua5.4 "$peers/wander.lua" 256 10000 10
      "$load" wander --lua --side 256 --wanderers 10000 --rounds 10 --json
      ;;
    hop)
      "$built/hop_caf" 3000
      erl +S 2 -noshell -pa "$built" -run hop main 3000
      "$load" hop --hops 3000 --workers 2 --json
      ;;
    transfer) "$load" transfer --json | jq --compact-output '{bare_per_s}, {transfers_per_s}' ;;
    cores) for cores in 0 0,1; do taskset -c "$cores" "$load" wander --dungeons 8 --json; done ;;
    players)
      per_processor_second node "$built/colyseus/bots.mjs"
      per_processor_second "$load" players --json
      ;;
  esac
}

# The rate is each result's first figure.
ratio_of_pair() {
  pair "$1" | jq --slurp '
    if (map(.checksum) | unique | length) > 1 then error("the checksums differ") else . end
    | {ours: first(last[]), theirs: (.[:-1] | map(first(.[])) | max)} as $rates
    | $rates + {ratio: ($rates.ours / $rates.theirs), bytes: map(.bytes), p99: last.p99}'
}

(($# > 0)) || set -- "${workloads[@]}"
for workload; do
  [[ " ${workloads[*]} " == *" $workload "* ]] || die "There is no workload $workload, only: ${workloads[*]}"
done
./run build >&2
install_packages test >&2
mkdir -p "$built"
for workload; do
  case $workload in
    wander-lua) install_packages peers >&2 ;;
    wander*) prepare_entt ;;
    hop) prepare_actors ;;
    players) prepare_colyseus ;;
  esac
  for _ in 1 2 3 4 5; do ratio_of_pair "$workload"; done | jq --slurp --raw-output --arg name "$workload" '
    def short: . * 100 | round / 100;
    sort_by(.ratio) | "\($name): \(.[2].ratio | short) times (\(.[0].ratio | short) to \(.[4].ratio | short));"
      + " \(.[2].ours | round) against \(.[2].theirs | round) a second"
      + if .[2].p99 then "; \(.[2].bytes[1] | round) against \(.[2].bytes[0] | round) bytes a second for each"
        + " player; p99 at worst \(map(.p99) | max) ms" else "" end'
done
