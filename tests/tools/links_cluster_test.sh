#!/usr/bin/env bash
# A cluster of two nodes, linked to a single realm.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/linked.sh
source "$(dirname "$0")/linked.sh"
# shellcheck source=tests/tools/nodes.sh
source "$(dirname "$0")/nodes.sh"

# The cluster is hollow, and that name leads to its node b. The registrar and the hall are on a.
run_linked_cluster() {
  make_linked_realms
  mv hollow world
  start_postgres
  # The key that isles was given is in the founder's state folder.
  cp -a world a
  start_cluster a b
  ln -s b hollow
  export REALM_WORLD=hollow
  quietly realmctl migrate hall a
  same "$(registrar_node)" a
  start_realms isles
  calls isles b
  await_open
}

test_any_node_takes_the_call_and_travel_goes_on_after_a_failover() {
  local sword bag gift
  run_linked_cluster
  same "$(on a realmctl identity)" "$(on b realmctl identity)"
  sword=$(makes hollow sword)
  gift=$(makes isles bag)
  goes_abroad hollow "$sword"
  goes_abroad isles "$gift"
  enters ann create
  types ann w
  follows_abroad ann
  eventually is_settled
  bag=$(makes hollow bag)

  kill_node a
  eventually node_is a fenced
  eventually runs_on hall b
  same "$(registrar_node)" b
  await_open
  comes_home hollow "$sword"
  comes_home isles "$gift"
  goes_abroad hollow "$bag"
  types ann w
  follows_home ann
  eventually is_settled
  same "$(stands_in hollow "$sword") $(stands_in isles "$gift") $(stands_in hollow "$bag")" 'hollow isles isles'
  same "$(stands_in hollow "$(character_of ann)")" hollow
  verify_both
}

run_test "$@"
