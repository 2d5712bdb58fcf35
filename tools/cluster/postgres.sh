# shellcheck shell=bash
# A private PostgreSQL on a free port of loopback, with all its files in one folder. It has the
# database `realm`, which the role `realm` owns. That role is no superuser, and has a password.
# PostgreSQL does not run as root, so for root it runs as `nobody`, who must be able to reach the
# folder. Each function takes the folder first.

# Debian keeps the server's programs off the PATH.
postgres_bin() {
  local initdb
  initdb=$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -1)
  [[ -x $initdb ]] || initdb=$(command -v initdb) || {
    echo "PostgreSQL is not installed; on Debian, the package is postgresql" >&2
    return 1
  }
  dirname "$(readlink -f "$initdb")"
}

# postgres_run FOLDER PROGRAM ARGUMENT... runs one of PostgreSQL's programs as the server's user.
postgres_run() {
  local bin drop=()
  bin=$(postgres_bin) || return
  if ((EUID == 0)); then drop=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups); fi
  (cd "$1" && exec "${drop[@]}" "$bin/$2" "${@:3}")
}

# postgres_folder prints a new temporary folder that will do.
postgres_folder() {
  # Root's $TMPDIR may be closed to others.
  if ((EUID == 0)); then mktemp -d /tmp/realm-postgres.XXXXXX; else mktemp -d -t realm-postgres.XXXXXX; fi
}

# postgres_create FOLDER [SETTING...] makes the files. A setting is a line of postgresql.conf.
postgres_create() {
  local password
  mkdir -p "$1" && chmod 700 "$1" || return
  if ((EUID == 0)); then chown nobody "$1" || return; fi
  # An attempt that was interrupted must not pass for a database.
  rm -rf "$1/draft"
  password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
  echo "$password" >"$1/password"
  chmod 644 "$1/password"
  postgres_run "$1" initdb --pgdata draft --username postgres --pwfile password \
    --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync >/dev/null || return
  printf '%s\n' "listen_addresses = '127.0.0.1'" "unix_socket_directories = ''" \
    "shared_buffers = 32MB" "dynamic_shared_memory_type = mmap" "${@:2}" >>"$1/draft/postgresql.conf"
  printf '%s\n' "CREATE ROLE realm LOGIN PASSWORD '$password'" \
    "CREATE DATABASE realm OWNER realm" |
    postgres_run "$1" postgres --single -F -D draft -c exit_on_error=on -c log_checkpoints=off \
      postgres >/dev/null || return
  mv "$1/draft" "$1/data"
}

# postgres_start FOLDER [SETTING...] returns once it serves. The first start makes the files, with
# those settings, and chooses the port, which later ones keep.
postgres_start() {
  local port attempt
  [[ -d $1/data ]] || postgres_create "$@" || return
  for ((attempt = 0; attempt < 20; ++attempt)); do
    # PostgreSQL cannot bind port 0. These lie below the ones that the kernel hands out.
    if [[ -f $1/port ]]; then port=$(<"$1/port"); else port=$((15000 + SRANDOM % 15000)); fi
    if postgres_run "$1" pg_ctl start --pgdata data --log log --options "-p $port" --silent \
      </dev/null >/dev/null 2>&1; then
      echo "$port" >"$1/port"
      return
    fi
  done
  echo "PostgreSQL did not start:" >&2
  tail -5 "$1/log" >&2
  return 1
}

# postgres_stop FOLDER [MODE] does nothing if it is not running. The mode `immediate` is a crash.
postgres_stop() {
  postgres_run "$1" pg_ctl status --pgdata data >/dev/null 2>&1 || return 0
  postgres_run "$1" pg_ctl stop --pgdata data --mode "${2:-fast}" --silent
}

# postgres_restart FOLDER [MODE]
postgres_restart() { postgres_stop "$@" && postgres_start "$1"; }

# postgres_remove FOLDER stops it, and deletes the folder.
postgres_remove() {
  [[ -d $1 ]] || return 0
  postgres_stop "$1" immediate && rm -rf "$1"
}

# postgres_address FOLDER [DATABASE [ROLE]] prints what `[cluster] postgres` takes. The superuser is
# `postgres`.
postgres_address() {
  echo "postgresql://${3:-realm}:$(<"$1/password")@127.0.0.1:$(<"$1/port")/${2:-realm}"
}

# postgres_sql FOLDER SQL [DATABASE [ROLE]] prints the bare result.
postgres_sql() {
  PGPASSWORD=$(<"$1/password") "$(postgres_bin)/psql" --host 127.0.0.1 --port "$(<"$1/port")" \
    --dbname "${3:-realm}" --username "${4:-realm}" --no-psqlrc --quiet --no-align --tuples-only \
    --command "$2"
}
