# shellcheck shell=bash
# A PostgreSQL of the test's own, for a script that has sourced harness.sh. It ends with the test.
# shellcheck source=tools/cluster/postgres.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/cluster/postgres.sh"

# Its folder, for the functions of tools/cluster/postgres.sh.
postgres=

# start_postgres starts it, with the data that it had if it ran before, and exports $REALM_POSTGRES.
start_postgres() {
  if [[ -z $postgres ]]; then
    postgres=$(postgres_folder)
    at_exit+=(remove_postgres)
  fi
  # No test cuts the power.
  postgres_start "$postgres" 'fsync = off'
  REALM_POSTGRES=$(postgres_address "$postgres")
  export REALM_POSTGRES
}

stop_postgres() { postgres_stop "$postgres"; }
crash_postgres() { postgres_stop "$postgres" immediate; }
restart_postgres() { postgres_restart "$postgres"; }
remove_postgres() { postgres_remove "$postgres"; }

# sql STATEMENT prints its bare result. The realm's tables are in the schema `realmkeep`.
sql() { postgres_sql "$postgres" "$1"; }
