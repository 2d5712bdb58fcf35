#!/usr/bin/env bash
# realm-load's trials of linked realms, at sizes that take a moment. None of this judges a speed.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

# figures FILTER SCENARIO...
figures() { realm-load "${@:2}" --json | jq --raw-output "[$1] | join(\" \")"; }

test_killing_either_realm_or_both_loses_and_doubles_nothing() {
  same "$(figures '.kills_survived, .objects, .crossings > 0, .by_victim[].victim' link --kills 3)" \
    '3 4122 true both callee caller'
}

test_cross_counts_journeys_over_a_link_and_within_a_realm() {
  same "$(figures '.crossings_per_s > 0, .transfers_per_s > 0' \
    cross --travellers 4 --pairs 1 --seconds 0.2)" 'true true'
}

run_test "$@"
