#!/usr/bin/env bash
# A world goes between a file and a cluster's database, and realmctl reads it there. `world` is on one
# machine, and `shared` is the same world as a cluster has it.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/nodes.sh
source "$(dirname "$0")/nodes.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"
formats=$(cd "$(dirname "$0")/formats" && pwd)

canonical_dump() { realmctl -w "$1" dump | jq --compact-output --sort-keys . | sort; }
realm_sql() { sql "SET search_path = realmkeep; $1"; }

# share FOLDER copies the files of `world` there, as those of a cluster.
share() {
  cp -r world "$1"
  rm -rf "$1/state"
  printf '\n[cluster]\npostgres = "%s"\n' "$(postgres_address "$postgres")" >>"$1/realm.toml"
  chmod 600 "$1/realm.toml"
}

# Moves the state of `world` into an empty database.
move_in() {
  start_postgres
  unset REALM_POSTGRES
  share shared
  same "$(on shared ask .kept restore "$state")" null
}

# Ann is in play, and Bob is parked, with a parcel waiting. The bank has a store, the den is private
# and holds the chest, the cellar is stopped with a visitor in it, and an address is banned.
run_rich_world() {
  make_world
  mkdir world/scripts
  cat >>world/realm.toml <<'END'
players = { prototype = "hero", dungeon = "hall", at = [2, 1] }
services.bank = "vault"
listen.telnet = "127.0.0.1:0"
END
  cat >>world/prototypes/all.toml <<'END'
hero = { contents = ["coin", "coin", "coin"] }
vault.Vault = {}
END
  cat >world/scripts/all.lua <<'END'
local Vault = realm.property("Vault", { balances = realm.store() })
function Vault:on_delivered(coin, sender_id)
  local name = realm.account(sender_id).name
  self.balances:set(name, (self.balances:get(name) or 0) + 1)
  coin:remove()
end
realm.command("post", { arguments = { "carried", "word" } }, function(_, item, name)
  local account = realm.account(name)
  assert(item:deliver(account and account.character or realm.service(name)))
end)
realm.command("dig", {}, function(player) player:create_dungeon("den", "under/cellar") end)
END
  start_daemon
  enters bob create
  leaves bob
  enters ann create
  types ann 'post coin bob' 'post coin bank' dig
  eventually holds '.[0].state == "away"' parcels
  eventually holds '.[0].private' list
  eventually has_balance 1
  realmctl move "$chest" den:1,0
  realmctl move "$(realmctl spawn coin hall:2,1)" under/cellar:1,0
  realmctl stop under/cellar
  realmctl ban 192.0.2.0/24
}

has_balance() {
  holds ".properties.Vault.balances.ann == $1" inspect "$(ask '.[0].id' services)"
}

# All that a daemon tells of the realm, and that no move or login should change.
overview() {
  ask 'map([.name, .state, .private]), (.[] | select(.state == "stopped").objects)' list
  ask 'map([.name, .id])' services
  ask 'map([.name, .character])' accounts
  ask 'map([.id, .addressee, .state])' parcels
  ask . bans
  ask .dungeon locate "$chest"
}

looks_like() { [[ $(overview) == "$1" ]]; }
all_are_parked() { holds 'all(.playing == false and .dungeon == null)' accounts; }

test_a_world_goes_to_a_cluster_and_back_whole_and_is_played_in_both() {
  local seen ids
  run_rich_world
  seen=$(overview)
  realmctl backup in.db
  kill_daemon
  canonical_dump world >before
  start_postgres
  unset REALM_POSTGRES
  share a
  share b
  has "$(realmctl -w a restore in.db)" 'into postgresql://realm@127.0.0.1:'
  same "$(canonical_dump b)" "$(<before)"
  same "$(on b ask . verify)" "$(ask . verify)"
  same "$(realmctl -w b export den 2>&1)" "$(realmctl export den 2>&1)"

  start_cluster a
  eventually looks_like "$seen"
  eventually all_are_parked
  enters ann login
  types ann 'post coin bank'
  eventually has_balance 2
  fails 1 'a daemon is running' realmctl -w a restore in.db
  fails 1 'the node a is running' realmctl -w b restore in.db
  realmctl backup out.db
  same "$(stat -c %a out.db)" 600
  same "$(echo out.db* .realm-draft*)" 'out.db .realm-draft*'
  realmctl -w b verify
  ids=$(saved_ids)
  canonical_dump b >after
  has "$(realmctl export hall 2>&1)" "left out: players' characters"

  # The backup has Ann playing on a node that is no more. The dead node's lease is waited out.
  kill_node a
  realmctl -w b restore out.db
  start_cluster b
  eventually looks_like "$seen"
  eventually all_are_parked
  enters ann login
  realmctl start under/cellar
  stop_node b
  same "$(saved_ids)" "$ids"
  realmctl verify

  REALM_WORLD=world
  realmctl restore out.db
  same "$(canonical_dump world)" "$(<after)"
  start_daemon
  eventually looks_like "$seen"
  has_balance 2
  enters ann login
  enters bob login
  eventually holds '. == []' parcels
  stop_daemon
  same "$(saved_ids)" "$ids"
}

# In version 2, Ann is parked, Cy is in play, and Bob is on his way to the registrar.
test_every_format_is_restored_and_the_boot_number_never_goes_back() {
  local folder ids name
  start_postgres
  for folder in 1 1/players 2; do
    rm -rf world a
    cp -r "$formats/$folder/world" .
    REALM_POSTGRES='' realmctl restore "$formats/$folder/backup.db"
    canonical_dump world >before
    ids=$(saved_ids)
    rm -r world/state
    realmctl restore --force "$formats/$folder/backup.db"
    [[ ! -e $state ]] || fail 'the world has a file, though REALM_POSTGRES is set'
    same "$(canonical_dump world)" "$(<before)"
    realmctl verify

    start_node a
    for name in $(on a ask '.[] | select(.banned | not).name' accounts); do
      on a dial "$name"
      types "$name" "login $name secret" inventory
      reads "$name" coin
      echo "$name" >>played
    done
    stop_node a
    same "$(saved_ids)" "$ids"
    realmctl verify
    realm_sql 'UPDATE realm SET last_boot = last_boot + 100'
  done
  same "$(xargs <played)" 'Ann Ann Bob Cy'
  same "$(realm_sql 'SELECT last_boot / 100 FROM realm')" 3
}

is_compacted() { [[ $(realm_sql 'SELECT bool_and(first > 1) FROM streams WHERE stream IN (1, 2)') == t ]]; }

test_a_node_compacts_its_streams_and_a_file_beside_it_is_not_mistaken_for_them() {
  local ids
  run_world
  stop_daemon
  start_postgres
  cp -a world a
  start_cluster a
  release_mice
  realmctl spawn coin hall:1,1 --count 10000 >/dev/null
  realmctl save
  ids=$(saved_ids)
  same "$(wc -l <<<"$ids")" 10075
  eventually is_compacted
  same "$(realm_sql 'SELECT count(*) FROM blobs JOIN streams USING (stream) WHERE number < first')" 0
  stop_node a
  same "$(ask .objects verify 2>stderr)" 15
  has "$(<stderr)" 'this uses a/state/realm.db and not'
  echo '[cluster]' >>a/realm.toml
  same "$(saved_ids)" "$ids"
  realmctl verify
}

test_a_restore_keeps_what_it_replaces_and_knows_another_world() {
  local kept
  run_world
  realmctl backup early.db >/dev/null
  release_mice
  kill_daemon
  move_in
  realmctl -w shared verify >/dev/null
  canonical_dump shared >late

  kept=$(on shared ask .kept restore early.db)
  has "$kept" shared/state/replaced-
  same "$(on shared ask .objects verify)" 15
  realmctl -w shared restore "$kept" >/dev/null
  same "$(canonical_dump shared)" "$(<late)"

  rm -r world/state
  start_daemon
  stop_daemon
  fails 1 'it is of another world' realmctl -w shared restore "$state"
  fails 1 'cannot restore late' realmctl -w shared restore late
  same "$(canonical_dump shared)" "$(<late)"
  realmctl -w shared restore --force "$state" >/dev/null
}

test_damage_is_named_and_a_restore_mends_it() {
  run_world
  stop_daemon
  move_in
  realm_sql 'UPDATE directory SET dungeon = 4294967295'
  fails 1 "the object $chest is in hall, and its directory has it parked" realmctl -w shared verify
  realm_sql 'DELETE FROM directory'
  fails 1 'its directory has it nowhere' realmctl -w shared verify
  realmctl -w shared backup sound.db >/dev/null
  realmctl -w shared restore sound.db >/dev/null
  realm_sql 'INSERT INTO directory VALUES (0, 0, 1, 1)'
  fails 1 'should have no row for it' realmctl -w shared verify

  realm_sql 'UPDATE blobs SET checksum = 0 WHERE stream = 1'
  fails 1 'a checksum does not match' realmctl -w shared backup bad.db
  realm_sql 'DELETE FROM blobs WHERE stream = 2'
  fails 1 'is damaged, and was left as it is' realmctl -w shared backup bad.db
  [[ ! -e bad.db ]] || fail 'a damaged backup was kept'
  has "$(on shared ask .kept restore sound.db)" replaced-
  same "$(on shared ask .objects verify)" 15
}

test_tables_of_a_newer_release_are_refused_untouched() {
  local verb
  run_world
  stop_daemon
  move_in
  realm_sql "UPDATE versions SET version = 2 WHERE name = 'realm'"
  for verb in dump verify 'backup out.db' 'export hall' "restore --force $state"; do
    # shellcheck disable=SC2086
    fails 1 'tables have version 2, and this Realmkeep reads version 1' realmctl -w shared $verb
  done
  fails 1 'tables have version 2' realmd shared --node a
  realm_sql 'UPDATE versions SET version = 1'
  same "$(canonical_dump shared)" "$(canonical_dump world)"
}

# is_refused ADDRESS WHY by both programs. What they say is added to `said`.
is_refused() {
  REALM_POSTGRES=$1 fails 1 "$2" realmctl verify
  cat stdout stderr >>said
  REALM_POSTGRES=$1 fails 1 "$2" realmd world --node a
  cat stdout stderr >>said
}

test_trouble_with_the_database_is_named_without_its_password() {
  local password keywords line
  make_world
  echo '[cluster]' >>world/realm.toml
  fails 1 "its database's address is missing" realmctl dump
  start_postgres
  password=$(<"$postgres/password")
  keywords="host=127.0.0.1 port=$(<"$postgres/port") dbname=realm user=realm"
  REALM_POSTGRES="$keywords password=$password" fails 1 'has no saved state' realmctl dump
  cat stderr >said
  is_refused "${REALM_POSTGRES}x" 'database "realmx" does not exist'
  is_refused "${REALM_POSTGRES/@/x@}" 'password authentication failed'
  is_refused "$keywords password=${password}x" 'password authentication failed'
  is_refused "${REALM_POSTGRES/@//@}" 'must be %40, %2F or %3F'
  is_refused "${REALM_POSTGRES/@/%zz@}" 'is malformed'
  is_refused "${REALM_POSTGRES/\/\///}" 'is malformed'
  is_refused "$keywords password= x $password" 'is malformed'
  is_refused "$keywords sslmode= password=$password" 'has a malformed'
  stop_postgres
  fails 1 'cannot reach the database' realmctl backup out.db
  cat stderr >>said

  for line in "postgres = \"$REALM_POSTGRES" "postgres = $REALM_POSTGRES" "$REALM_POSTGRES"; do
    printf 'name = "Test"\ncluster.%s\n' "$line" >world/realm.toml
    fails 1 'does not parse' realmctl dump
    cat stderr >>said
    fails 1 realm.toml:2 realmd world --node a
    cat stderr >>said
  done
  if grep "$password" said; then fail 'the password was shown'; fi
}

run_test "$@"
