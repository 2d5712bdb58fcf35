#!/usr/bin/env bash
# What an operator sees of a cluster: the logbook, traces, the bridge and metrics.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/nodes.sh
source "$(dirname "$0")/nodes.sh"
# shellcheck source=tests/tools/sidecar.sh
source "$(dirname "$0")/sidecar.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"
root=$(cd "$(dirname "$0")/../.." && pwd)

# says WHO LINE ANSWER
says() {
  types "$1" "$2"
  reads "$1" "$3"
}

# place DUNGEON NODE
place() { runs_on "$1" "$2" || realmctl migrate "$1" "$2" >/dev/null; }

test_the_logbook_is_one_for_all_nodes_and_outlasts_them() {
  init_starter
  start_cluster
  on a joins ann
  on b joins bob
  on c joins eve
  realmctl role eve admin >/dev/null
  says bob 'whisper eve private' 'You whisper'
  types bob 'whisper ann you fool'
  reads ann 'you fool'
  says ann 'say stop it' 'You say'
  same "$(on a ask 'map(.text)' chat)" '["private","you fool","stop it"]'
  same "$(on b ask 'map(.text)' chat ANN)" '["stop it"]'

  says ann 'report bob He insults me' 'has been filed'
  reads eve 'Report 1, by ann, about bob: He insults me'
  says eve 'reports 1' 'bob (whisper): you fool'
  same "$(on b ask '.context | map(.text)' reports 1)" '["you fool","stop it"]'
  same "$(on b ask .number report ann 'on the forum')" 2
  same "$(on a ask .number report ann 'and again')" 3
  on c realmctl close-report 3 >/dev/null
  fails 1 'no open report' on b realmctl close-report 3

  # A node that is silent holds nobody up, and one that joins later knows what is open.
  freeze_node a
  same "$(ask length chat)" 3
  kill_node a
  start_node a
  on a realmctl close-report 2 >/dev/null
  says eve 'reports close 1' 'You close report 1.'
  same "$(on b ask . reports)" '[]'

  for name in a b c; do kill_node "$name"; done
  same "$(ask 'map(.closed_by)' reports --all)" '["eve","the operator","the operator"]'
  same "$(ask length chat)" 3
  same "$(ask 'map(select(.command | test("close")) | [.role, .refusal != null])' audit)" \
    '[["operator",false],["operator",true],["operator",false],["admin",false]]'
  [[ ! -e c/state/moderation.db ]] || fail "a node keeps a logbook of its own"
}

steps_of() { ask '.entries | map("\(.kind) \(.dungeon)") | join(", ")' trace "$1"; }

test_a_trace_is_whole_and_in_order_from_any_node() {
  local coin steps='made hall' name
  make_world
  sed -i 's/^coin = {/& Portable = {},/' world/prototypes/all.toml
  start_cluster
  place hall a
  place under/cellar b
  coin=$(realmctl spawn coin hall:2,1)
  for _ in 1 2 3; do
    realmctl move "$coin" under/cellar:1,0 >/dev/null
    realmctl move "$coin" hall:2,1 >/dev/null
    steps+=', arrived under/cellar, arrived hall'
  done
  for name in c b a; do same "$(on "$name" steps_of "$coin")" "$steps"; done

  kill_node a
  eventually realmctl remove "$coin" 2>/dev/null
  same "$(steps_of "$coin")" "$steps, removed hall"
  kill_node b
  kill_node c
  same "$(steps_of "$coin")" "$steps, removed hall"
}

add_bridge() {
  start_sidecar --keep-events 1000
  printf '[bridge]\nconnect = "%s"\nsecret = "sesame"\n' "$bridge" >>world/realm.toml
  chmod 600 world/realm.toml
}

# seen PATH FILTER prints that part of the sidecar's answer, and shows PATH FILTER tests it.
seen() { visit "/api/$1" >/dev/null && jq --compact-output "$2" body; }
shows() { [[ $(seen "$@" 2>/dev/null) == true ]]; }
send() { REALM_BRIDGE_SECRET=sesame realm-sidecar --bridge "$bridge" send "$@"; }

# ring N has the cellar emit that event, and waits for the sidecar to have it.
ring() {
  send ring "{\"n\": $1}" >/dev/null
  eventually shows 'events?kind=bell' ".events[0].data.n == $1"
}

test_the_sidecar_sees_one_realm_as_nodes_come_and_go() {
  make_world
  add_bridge
  mkdir world/scripts
  cat >world/scripts/bell.lua <<'END'
realm.bridge_command("ring", "under/cellar", function(args) realm.emit("bell", args) return {} end)
realm.board("coins", "under/cellar", 50, function() return { count = #realm.instances("coin") } end)
realm.sweep("walls", "under/cellar", 50, function() return { count = #realm.instances("wall") } end)
END
  start_cluster a
  start_node b
  start_node c
  export REALM_WORLD=c
  place hall a
  place under/cellar c
  eventually is_connected true
  ring 1
  realmctl spawn coin under/cellar:1,0 >/dev/null
  eventually shows snapshots/coins '.data.count == 1'
  eventually shows snapshots/realm '.data | .objects == 16 and .sweeps[0].runs > 0 and .healthy
    and (.nodes | map([.name, .state, .dungeons])) == [["a", "up", 1], ["b", "up", 0], ["c", "up", 1]]'
  eventually shows snapshots/dungeons '.data | map(.node) == ["a", "c"]'

  place under/cellar a
  ring 2
  stop_node a
  eventually on b holds .bridge.connected status
  place under/cellar c
  ring 3
  same "$(seen events '.events | map(select(.kind != "command") | .number)')" '[3,2,1]'

  kill_node b
  eventually holds .bridge.connected status
  ring 4
  eventually shows snapshots/realm '.data.nodes | map(.state) == ["fenced", "fenced", "up"]'
  stop_node c
  eventually shows status '.realm == "stopped"'
  same "$(seen events '.events | map(select(.kind != "command") | .data.n // .kind)')" \
    '["shutdown",4,"gap",3,2,1]'
}

test_the_sidecar_knows_the_players_of_all_nodes() {
  init_starter
  add_bridge
  start_cluster a b
  place town b
  place caves/upper b
  on a joins ann
  on b joins bob
  realmctl move "$(character_of ann)" caves/upper:2,2 >/dev/null
  realmctl move "$(character_of bob)" caves/upper:2,2 >/dev/null
  eventually shows snapshots/online '.data | map(.dungeon) == ["caves/upper", "caves/upper"]'
  eventually shows snapshots/realm '.data | .players == 2 and (.nodes | map(.players)) == [1, 1]'
  same "$(send announce '{"text": "Back soon"}')" '{"players":2}'
  reads bob 'Back soon'

  # What a node has to tell as it leaves is not lost with it.
  stop_node b
  eventually shows 'events?kind=logout' '.events | map(.data.account) == ["bob"]'
  same "$(seen 'events?kind=login' '.events | map(.data.account) | sort')" '["ann","bob"]'
}

declare -A ports

# get NODE PATH is as fetch, and needs no answer from realmctl.
get() { curl --silent --noproxy '*' --output body --write-out '%{http_code}' "http://${ports[$1]}$2"; }
answers() { [[ $(get "$1" "$2") == "$3" ]]; }

# reports NODE LINE succeeds if its metrics have that line.
reports() { get "$1" /metrics >/dev/null && grep -qFx "realmkeep_$2" body; }

test_metrics_add_up_over_nodes_and_health_is_each_nodes_own() {
  local name
  make_world
  echo 'listen.http = "127.0.0.1:0"' >>world/realm.toml
  start_cluster
  for name in a b c; do ports[$name]=$(on "$name" ask .listen.http status); done
  place hall a
  place under/cellar b
  eventually reports c 'objects 15'
  eventually reports c 'cluster_nodes{state="up"} 3'
  reports c 'dungeons{state="running"} 2'
  reports c 'cluster_dungeons_here 0'
  reports b 'cluster_dungeons_here 1'
  same "$(grep -oP '^realmkeep_dungeon_objects\K\S+' body)" '{dungeon="under/cellar"}'
  reports "$(registrar_node)" 'cluster_has_registrar 1'
  grep -oE 'realmkeep_[a-z_]+' "$root/tools/package/alarms.yml" | while read -r name; do
    grep -q "^${name}[ {]" body || fail "there is no metric $name"
  done

  realmctl drain a >/dev/null
  eventually answers a /healthz 503
  has "$(<body)" draining
  reports a 'healthy 1'
  same "$(get b /healthz)" 200
  kill_node a
  eventually reports b 'cluster_nodes{state="fenced"} 1'

  stop_postgres
  eventually reports b 'cluster_paused 1'
  same "$(get b /healthz)" 503
  start_postgres
  eventually answers b /healthz 200
  reports b 'cluster_paused 0'
  reports b 'cluster_dungeons_without_node 0'
}

run_test "$@"
