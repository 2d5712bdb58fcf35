#!/usr/bin/env bash
# Real nodes on one PostgreSQL. A cluster takes seconds to start, so each test tells a longer story.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/nodes.sh
source "$(dirname "$0")/nodes.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)
newer=$(cd "$1/.." && pwd)/tests/realm/daemon/sticky_realmd

make_cluster_world() {
  make_world
  mkdir world/scripts
  cat >>world/realm.toml <<'END'
players = { prototype = "hero", dungeon = "hall", at = [2, 1], step_ms = 0 }
services.bank = "vault"
listen.telnet = "127.0.0.1:0"
limits = { failed_logins = 3, new_accounts = 3, commands_per_second = 1000 }
cluster.rebalance = false
END
  cat >>world/prototypes/all.toml <<'END'
hero = { Party = {}, Scribe = {}, Channels.joined = ["all"], contents = ["coin"] }
vault = {}
scribe.Scribe = {}
END
  mkdir world/interactions
  echo 'wave.steps = []' >world/interactions/all.toml
  cat >world/scripts/all.lua <<'END'
local Scribe = realm.property("Scribe", { heard = "" })
function Scribe:on_message(topic) self.heard = self.heard .. topic .. " " end
function Scribe:on_broadcast(topic) self.heard = self.heard .. topic .. " " end
function Scribe:on_undeliverable(topic) self.heard = self.heard .. "returned " .. topic .. " " end
function Scribe:on_dungeon_answer(_, outcome) self.heard = self.heard .. outcome .. " " end

local Writer = realm.property("Writer", { to = "" })
function Writer:on_added() self.object:send(self.to, "letter") end
local Crier = realm.property("Crier")
function Crier:on_added() realm.broadcast("cry") end
local Digger = realm.property("Digger")
function Digger:on_added() assert(self.object:create_dungeon("den", "under/cellar")) end
local Filler = realm.property("Filler")
function Filler:on_added() assert(self.object:retire_dungeon("den", "hall", { 2, 1 })) end

realm.command("post", { arguments = { "carried", "word" } }, function(player, item, name)
  assert(item:deliver(realm.account(name).character))
  player:tell("posted")
end)
END
}

# The registrar and the hall are on a, the cellar is on b, and realmctl asks c, which has neither.
run_spread_cluster() {
  make_cluster_world
  start_cluster
  realmctl migrate hall a >/dev/null
  realmctl migrate under/cellar b >/dev/null
}

quietly() { "$@" >/dev/null; }
has_heard() { holds ".properties.Scribe.heard == \"$2\"" inspect "$1"; }
runs_nothing() { holds "all(.node != \"$1\" and .node != null)" list; }
are_apart() { [[ $(node_of "$1")$(node_of "$2") =~ ^(ab|ba)$ ]]; }
census() { realmctl save >/dev/null && saved_ids; }

# The mice are still crossing between the dungeons.
mice_travel() {
  local before
  before=$(ask .transfers status)
  eventually holds ".transfers > $before + 20" status
}

# says WHO LINE ANSWER
says() {
  types "$1" "$2"
  reads "$1" "$3"
}

# enters WHO NODE HOW [ACCOUNT]
enters() {
  on "$2" dial "$1"
  says "$1" "$3 ${4:-$1} secret" 'Welcome, '
  reads "$1" '['
}

# completions WORD... prints what the shell offers for the last of those words after `realmctl`.
completions() {
  COMP_WORDS=(realmctl "$@")
  COMP_CWORD=$#
  _realmkeep realmctl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

password_is_nowhere() {
  realmctl status >status.out
  realmctl nodes >>status.out
  same "$(grep -lF "$(<"$postgres/password")" ./*.log ./*.out || true)" ''
}

test_one_machine_refuses_the_verbs_and_a_node_needs_a_name_and_a_database() {
  run_world
  fails 1 cluster realmctl nodes
  fails 1 cluster realmctl migrate hall a
  fails 1 cluster realmctl drain a
  same "$(ask '.[0]' list)" '{"name":"hall","state":"running","objects":13}'
  same "$(realmctl list | head -1 | xargs)" 'DUNGEON STATE OBJECTS'
  stop_daemon

  fails 2 'from 1 to 64 bytes' realmd world --node ''
  fails 2 'from 1 to 64 bytes' realmd world --node "$(printf '%065d' 0)"
  for name in 'a b' a/b -a $'a\e[1m' $'\xff'; do
    fails 2 'cannot name a node' realmd world --node="$name"
  done
  fails 2 'NODE is required' realmctl migrate hall
  fails 2 'cannot be empty' realmctl drain ''
  fails 1 REALM_POSTGRES realmd world --node a
}

test_a_node_waits_for_the_database_and_is_turned_away_with_a_reason() {
  run_world
  stop_daemon
  start_postgres
  stop_postgres
  cp -a world a
  launch_node a
  launch_node b
  eventually logged a 'waiting to join'
  eventually logged b 'waiting to join'
  stop_node b
  start_postgres
  eventually is_ready a
  logged a 'restore a/state/realm.db'

  REALM_POSTGRES=${REALM_POSTGRES/realm:/realm:wrong} fails 1 password realmd b --node b
  same "$(grep -c wrong"$(<"$postgres/password")" stderr || true)" 0
  fails 1 'a node called "a" is running already' realmd b --node a
  stop_node a

  # One that cannot boot leaves no lease for the next to wait for.
  echo 'oops' >b/prototypes/broken.toml
  fails 1 'broken.toml:1' realmd b --node b
  echo '[cluster]' >>a/realm.toml
  start_daemon_with a
  same "$(on a ask '[.[] | select(.state != "fenced").name]' nodes)" "[\"$(uname -n)\"]"
  stop_daemon
}

test_every_verb_works_through_a_node_that_runs_nothing() {
  run_spread_cluster
  same "$(ask 'map([.name, .state])' nodes)" '[["a","up"],["b","up"],["c","up"]]'
  same "$(registrar_node)$(ask '[.node, .healthy, .running]' status)" 'a["c",true,2]'
  same "$(ask 'map([.name, .node, .objects])' list)" '[["hall","a",13],["under/cellar","b",2]]'
  has "$(realmctl list)" 'under/cellar  running        2  b'
  has "$(realmctl nodes)" registrar
  has "$(realmctl top)" 'b     under/cellar'
  same "$(ask '.[] | select(.name == "hall").node' top)" a
  same "$(ask .node migrate @bank b)$(ask '.[0] | [.name, .node]' services)" 'b["bank","b"]'
  has "$(realmctl services)" 'running        1  b'
  # shellcheck source=tools/package/completion.bash
  source "$root/tools/package/completion.bash"
  same "$(completions migrate h) $(completions migrate hall '')" 'hall a b c'
  fails 1 '"d"' realmctl migrate hall d
  fails 1 '"hal"' realmctl migrate hal b
  fails 1 '"d"' realmctl drain d
  fails 1 'no node "\xff\x1b"' realmctl drain $'\xff\e'

  local coin near far gone
  coin=$(realmctl spawn coin under/cellar:1,0)
  realmctl set "$coin" Name.text=groat >/dev/null
  same "$(ask .dungeon move "$coin" "$chest")" hall
  same "$(on b ask .properties.Name.text inspect "$coin")" groat
  same "$(ask .dungeon move "$chest" under/cellar:1,0)" under/cellar
  same "$(on a ask '[.dungeon, .parent]' locate "$coin")" "[\"under/cellar\",\"$chest\"]"
  has "$(realmctl map under/cellar)" '(#'
  same "$(ask .interaction interact "$chest" wave)" wave
  same "$(ask .timers resume)$(ask . parcels)" '0[]'
  same "$(ask .removed remove "$coin")" 1
  fails 1 'there is no object' realmctl locate "$coin"

  near=$(realmctl spawn scribe hall:2,1)
  far=$(realmctl spawn scribe under/cellar:1,0)
  realmctl set "$near" "Writer.to=$far" >/dev/null
  eventually has_heard "$far" 'letter '
  gone=$(realmctl spawn scribe hall:2,1)
  realmctl set "$gone" "Writer.to=$coin" >/dev/null
  eventually has_heard "$gone" 'returned letter '
  realmctl set "$far" 'Crier={}' >/dev/null
  eventually has_heard "$near" 'cry '

  same "$(ask .state stop under/cellar)$(node_of under/cellar)" stoppednull
  same "$(on a ask .dungeon locate "$chest")" under/cellar
  fails 1 stopped realmctl migrate under/cellar a
  fails 1 'born elsewhere' realmctl delete under/cellar
  same "$(on b ask .state start under/cellar)" running
  has_heard "$far" 'letter cry '

  realmctl set "$near" 'Digger={}' >/dev/null
  eventually has_heard "$near" 'cry created '
  realmctl migrate den b >/dev/null
  holds '.[0].private' list
  realmctl move "$chest" den:1,0 >/dev/null
  realmctl set "$near" 'Filler={}' >/dev/null
  eventually has_heard "$near" 'cry created retired '
  same "$(ask .dungeon locate "$chest")" hall

  same "$(ask .objects create copy --from under/cellar)" 2
  realmctl migrate copy b >/dev/null
  on a quietly realmctl stop copy
  on b quietly realmctl delete copy
  same "$(ask 'map(.name)' list)" '["hall","under/cellar"]'

  realmctl save >/dev/null
  same "$(realmctl dump hall | grep -c "^{\"id\":\"$chest")" 1
  has "$(realmctl export under/cellar)" scribe
  same "$(ask .objects backup copy.db)" "$(ask .objects verify)"
  password_is_nowhere
}

test_edits_come_from_the_disk_of_the_node_that_is_asked() {
  make_cluster_world
  start_cluster a
  cp -a world b
  rm -r b/{scripts,prototypes,interactions,dungeons}
  start_node b
  logged b 'its own differ: interactions/all.toml, prototypes/all.toml, scripts/all.lua;'
  node_program=$newer start_node c --watch
  same "$(grep -c differ c.log || true)" 0
  realmctl migrate hall b >/dev/null
  realmctl migrate under/cellar a >/dev/null
  local coin
  coin=$(realmctl spawn coin hall:2,1)
  fails 1 mistakes on b realmctl reload

  sed -i 's/Name.text = "coin"/Name.text = "florin"/' a/prototypes/all.toml
  realmctl reload >/dev/null
  same "$(ask .properties.Name.text inspect "$coin")" florin
  sed -i 's/Name.text = "coin"/Name.text = "ducat"/' c/prototypes/all.toml
  eventually holds '.properties.Name.text == "ducat"' inspect "$coin"
  # A script's handlers are no part of the saved catalog, which this leaves as it is.
  sed -i 's/"cry"/"shout"/' a/scripts/all.lua
  sed -i 's/florin/ducat/' a/prototypes/all.toml
  realmctl reload >/dev/null
  realmctl set "$coin" 'Scribe={}' 'Crier={}' >/dev/null
  eventually has_heard "$coin" 'shout '

  sed -i 's/#  >#\\n##/#  >#\\n## ##/' c/dungeons/hall.toml
  same "$(on a ask .added rebuild hall --dry-run)$(on c ask .added rebuild hall)" 02
  same "$(on b ask '.[0].objects' list)" 16

  # The newer program's property waits for the end of the upgrade, and then shuts the older out.
  echo 'paste.Glue = {}' >c/prototypes/paste.toml
  fails 1 'Glue is left out' on c realmctl reload
  stop_node a
  stop_node b
  on c quietly realmctl reload
  on c quietly realmctl spawn paste hall:2,1
  fails 1 'lacks the native property Glue' realmd a --node a
  on c node_is a fenced
}

test_players_on_different_nodes_share_one_realm_through_a_migration_and_a_kill() {
  run_spread_cluster
  enters ann b create
  enters bob c create
  says ann who 'Playing (2): ann, bob.'
  types ann 'party invite bob'
  reads bob 'ann invites you'
  says bob 'party join' 'You join the party.'
  says bob e '[under/cellar '
  talk() {
    types ann "whisper bob $1" "party say $1" "chat all $1"
    reads bob "$1"
    reads bob "$1"
    reads bob "$1"
    types bob "whisper ann $1 too"
    reads ann "bob whispers: $1 too"
  }
  talk first
  same "$(on a ask 'map([.playing, .dungeon])' accounts)" '[[true,"hall"],[true,"under/cellar"]]'

  realmctl migrate under/cellar a >/dev/null
  realmctl migrate hall c >/dev/null
  talk second
  on a quietly realmctl mute bob 10m
  reads bob 'An admin has muted you'
  says bob 'chat all hush' 'You are muted'
  on b quietly realmctl unmute bob
  reads bob 'You may speak again.'

  # What bob has been told holds at once, on whichever nodes he, the admin and his dungeon are.
  realmctl role ann admin >/dev/null
  hush() {
    types ann 'mute bob 1m'
    reads bob 'An admin has muted you'
    says bob 'say hush' 'You are muted'
    types ann 'unmute bob'
    reads bob 'You may speak again.'
    says bob 'say thanks' 'You say: thanks'
  }
  hush
  enters bob b login
  hush
  enters bob c login

  # The registrar and bob's dungeon die, but neither's own node.
  kill_node a
  types bob 'say still here'
  # What only looks is asked again of the nodes that take over.
  realmctl parcels >parcels.out &
  same "$(ask .name map under/cellar)" under/cellar
  fails 1 'is fenced' realmctl drain a
  wait $!
  reads bob 'You say: still here'
  runs_nothing a
  talk third
  local bob
  bob=$(character_of bob)
  enters again b login bob
  reads bob 'taken over'
  same "$(character_of bob)" "$bob"
  realmctl kick bob >/dev/null
  reads again 'sent you away'
  eventually holds '.[1].dungeon == null' accounts
  says ann 'post coin bob' posted
  eventually holds '.[0].state == "away"' parcels
  realmctl release "$(ask '.[0].id' parcels)" "$chest" >/dev/null

  # Ann's own node dies.
  start_node a
  kill_node b
  eventually holds 'all(.playing == false and .dungeon == null)' accounts
  enters ann a login
  says ann who 'Playing (1): ann.'

  realmctl role ann builder >/dev/null
  says ann 'spawn coin' 'You make it.'
  realmctl ban bob >/dev/null
  same "$(on a ask '.[0].target' bans)" bob
  on a quietly realmctl unban bob
  same "$(ask .ignored ignore ann bob)$(on a ask .ignored unignore ann bob)" '["bob"][]'
  realmctl password bob --stdin <<<another >/dev/null
  on a dial bob
  says bob 'login bob another' 'Welcome, '
  realmctl revoke bob >/dev/null
  reads bob 'logged out everywhere'
  realmctl delete-account bob >/dev/null
  same "$(on a ask 'map(.name)' accounts)" '["ann"]'

  # Her node is restarted. She plays on through another, and each command of eve's runs once.
  enters eve c create
  realmctl migrate hall a >/dev/null
  local count=0
  counts() {
    types eve "say count $((++count)) aloud"
    reads eve 'You say: count '
    has "$line" "count $count aloud"
  }
  kill -TERM "${nodes[a]}"
  until logged a 'info: sav'; do counts; done
  await_node a
  counts
  reads ann 'connect again'
  enters ann c login
  # Those that were made on other nodes count too.
  dial fourth
  says fourth 'create fourth secret' 'Too many accounts'
  start_node a

  same "$(on a ask .sent_away ban @eve)" '["ann","eve"]'
  reads eve 'Your address is banned'
  dial eve
  says eve 'login eve secret' 'Your address is banned'
  on a quietly realmctl unban 127.0.0.1

  on a dial guess
  for _ in 1 2 3; do says guess 'login ann wrong' 'is wrong'; done
  # What a says of itself reaches c after its news of those failures.
  realmctl nodes >/dev/null
  dial guess
  says guess 'login ann secret' 'too many failed logins'
}

test_a_new_password_or_a_ban_ends_a_login_that_was_not_saved_yet() {
  run_spread_cluster
  # meanwhile WHO GOODBYE VERB... has c obey while the registrar's node, and so the login on b, hangs.
  meanwhile() {
    enters "$1" b create
    realmctl kick "$1" >/dev/null
    eventually holds 'all(.playing == false)' accounts
    freeze_node a
    on b dial "$1"
    says "$1" "login $1 secret" 'Welcome, '
    realmctl "${@:3}" <<<another >/dev/null &
    eventually logged c "$1: account changed"
    thaw_node a
    wait $!
    reads "$1" "$2"
  }
  meanwhile ann 'password has been changed' password ann --stdin
  meanwhile bob 'is banned' ban bob
}

test_nothing_is_lost_as_nodes_freeze_drain_and_all_restart() {
  run_spread_cluster
  release_mice
  local before
  before=$(census)

  freeze_node b
  eventually node_is b fenced
  eventually runs_nothing b
  thaw_node b
  await_node b 1
  logged b 'this node has been fenced'
  logged a 'from a node that has gone'
  mice_travel
  start_node b

  realmctl migrate hall a >/dev/null
  realmctl drain a >/dev/null
  runs_nothing a
  same "$(ask '.[0] | [.state, .dungeons, .registrar]' nodes)" '["draining",0,false]'
  has "$(on a realmctl status)" 'a, draining'
  same "$(on a ask .draining status) $(ask .draining status)" 'true false'
  fails 1 draining realmctl migrate hall a
  fails 1 'so ask another' on a realmctl reload
  on a quietly realmctl shutdown
  await_node a
  node_is a fenced

  realmctl migrate hall b >/dev/null
  stop_node b
  runs_on hall c
  fails 1 'no other node' realmctl drain c
  mice_travel
  same "$(census)" "$before"

  launch_node a
  launch_node b
  eventually is_ready a
  eventually is_ready b
  realmctl migrate hall a >/dev/null
  kill -TERM "${nodes[@]}"
  for name in a b c; do await_node $name; done
  same "$(grep -l 'realmctl verify' ./*.log || true)" ''
  same "$(saved_ids)" "$before"
  for name in a b c; do launch_node $name; done
  for name in a b c; do eventually is_ready $name; done
  mice_travel
  same "$(census)" "$before"
  realmctl verify
}

test_a_node_that_nobody_can_dial_gets_nothing_and_is_fenced_alone() {
  make_cluster_world
  start_cluster a b
  local before
  before=$(ask 'map([.name, .state, .boot])' nodes)
  cp -a world lost
  # The database's port, where no node answers.
  echo "cluster.advertise = \"$(grep -oP '127.0.0.1:\d+' <<<"$REALM_POSTGRES")\"" >>lost/realm.toml
  launch_node lost
  await_node lost 1
  logged lost 'check cluster.listen, cluster.advertise'
  same "$(<lost.out)$(grep -c 'to the node lost' a.log || true)" 0
  same "$(ask 'map([.name, .state, .boot])[:2]' nodes)" "$before"

  # With no other left, even a node that was drained runs the dungeons.
  realmctl drain b >/dev/null
  kill_node a
  eventually runs_on hall b
  has "$(realmctl map hall)" '#'

  stop_node b
  sed -i 's/"cry"/"shout"/' b/scripts/all.lua
  start_node b
  logged b 'replace those that the cluster ran: scripts/all.lua'
}

test_a_new_node_gets_its_share_and_of_two_busy_dungeons_one_is_moved() {
  make_world
  mkdir world/scripts
  echo 'mill.Mill = {}' >>world/prototypes/all.toml
  cat >world/scripts/mill.lua <<'END'
local Mill = realm.property("Mill")
function Mill:on_added() self:every(1) end
function Mill:on_timer() for _ = 1, 20000 do end end
END
  # Load is a share of a node's cores, so each gets one, however many this machine has.
  taskset --pid --cpu-list "$(grep -oP 'Cpus_allowed_list:\s*\K\d+' /proc/self/status)" $$ >/dev/null
  start_cluster a
  for name in room{1..6}; do realmctl create "$name" >/dev/null; done
  start_node b
  eventually holds 'all(.dungeons >= 2)' nodes
  logged a 'to the node b, which has joined'

  # Neither a restart of all nodes nor that of a dungeon is a failover, which would pin them.
  realmctl stop room1 >/dev/null
  realmctl start room1 >/dev/null
  stop_node b
  stop_node a
  start_cluster b a
  eventually holds 'all(.dungeons >= 2)' nodes
  same "$(grep -h 'from a node that has gone' a.log b.log || true)" ''

  local busy
  mapfile -t busy < <(ask 'map(select(.node == "b").name)[-2:][]' list)
  for name in "${busy[@]}"; do realmctl spawn mill "$name:1,0" --count 50 >/dev/null; done
  patience=60 eventually are_apart "${busy[@]}"
  same "$(grep -c 'moving room. to the node a, for load' b.log)" 1
}

test_the_realm_pauses_without_its_database_and_starts_anew_on_a_replica() {
  setpriv --pdeathsig KILL socat -u "UNIX-RECV:$PWD/manager" - >notices &
  eventually test -S manager
  make_cluster_world
  start_cluster a b
  NOTIFY_SOCKET=$PWD/manager WATCHDOG_USEC=400000 start_node c
  realmctl migrate hall c >/dev/null
  realmctl migrate under/cellar b >/dev/null
  release_mice
  local before boots
  enters ann b create
  enters bob c create
  before=$(census)
  boots=$(ask 'map(.boot)' nodes)

  crash_postgres
  eventually holds '.problems | any(test("paused until the database answers"))' status
  eventually grep -qP '(WATCHDOG=1STATUS=play is paused[^=]*?){3}' notices
  reads ann 'The realm is paused'
  types ann 'say held'
  on b dial bob
  says bob 'login bob secret' 'The realm is paused'
  # It is refused, and not left to happen later.
  fails 1 'until the database answers' realmctl drain a
  password_is_nowhere
  start_postgres
  reads bob '[hall '
  reads ann 'You say: held'
  eventually holds .healthy status
  mice_travel
  same "$(ask 'map(.boot)' nodes)$(ask 'map(.state) | unique' nodes)" "$boots"'["up"]'

  # Promoting it gives it a new timeline, as a replica would have.
  stop_postgres
  touch "$postgres/data/standby.signal"
  start_postgres
  postgres_run "$postgres" pg_ctl promote --pgdata data --silent
  for name in a b c; do eventually is_ready $name 2; done
  logged a 'starting anew'
  same "$(ask .pid status)" "${nodes[b]}"
  mice_travel
  same "$(census)" "$before"
  password_is_nowhere
}

run_test "$@"
