#!/usr/bin/env bash
# briefly.sh NAME FUZZER gives a fuzzer its seeds, and then a few seconds of changes to them, which
# are the same each time.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "$0")/seed.sh" "$scratch"
cd "$scratch"
[[ -n $(ls "$1") ]]
# Without coverage, libFuzzer would find no seed worth keeping.
"$2" "$1" -keep_seed=1 -seed=1 -runs=300 -max_total_time=5 -max_len=12000 -timeout=120
