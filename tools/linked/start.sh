#!/usr/bin/env bash
# `start.sh BIN FOLDER` runs the starter world and examples/isles as linked realms, with a status page
# for the first, until it is interrupted. The programs come from BIN, and all files are kept in FOLDER.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# Where people connect. A port may be 0, for one that is free.
REALM_HTTP=${REALM_HTTP:-127.0.0.1:8080} REALM_TELNET=${REALM_TELNET:-127.0.0.1:4000}
ISLES_HTTP=${ISLES_HTTP:-127.0.0.1:8090} ISLES_TELNET=${ISLES_TELNET:-127.0.0.1:4010}
REALM_STATUS=${REALM_STATUS:-127.0.0.1:8081}

# By name, the id of each program that runs.
declare -A pids=()
is_interrupted=0

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

is_running() { kill -0 "${pids[$1]}" 2>/dev/null; }

pause() {
  # The shell would tell of a killed program here, with its whole command line.
  { sleep 0.1 || true; } 2>/dev/null
  ((is_interrupted == 0)) || exit 0
}

# launch NAME VARIABLES COMMAND... returns once that is ready. The variables are those that set its
# ports. Ctrl-C is kept from it, so that all can be ended in order.
launch() {
  : >"$1.out"
  setsid setpriv --pdeathsig TERM "${@:3}" </dev/null >>"$1.out" 2>>"$1.log" {lock}>&- &
  pids[$1]=$!
  echo $! >"$1.pid"
  until grep -q '^ready' "$1.out"; do
    if ! is_running "$1"; then
      tail -5 "$1.log" >&2
      die "$1 did not start; its log is $PWD/$1.log"$'\n'"If a port is taken, set $2 to another."
    fi
    pause
  done
}

# Each world is made under another name, so that an interruption leaves no half of one.
make_hollow() {
  rm -rf draft
  "$bin/realmctl" init draft >/dev/null
  sed -i -E 's/^# (\[bridge]|connect = )/\1/' draft/realm.toml
  cat "$here/link.toml" >>draft/realm.toml
  cat "$here/ferry.toml" >>draft/dungeons/town.toml
  cp "$here/prototypes.toml" draft/prototypes/isles.toml
  mv draft hollow
}

make_isles() {
  rm -rf draft
  cp -R "$here/../../examples/isles" draft
  rm -rf draft/state
  mv draft isles
}

# write WORLD TABLE KEY TEXT changes that line of its realm.toml.
write() { sed -i "/^\[$2]/,/^\[/ s|^$3 = .*|$3 = \"$4\"|" "$1/realm.toml"; }

# address_of WORLD LISTENER
address_of() { "$bin/realmctl" -w "$1" status --json | sed -E "s/.*\"$2\": *\"([^\"]*)\".*/\1/"; }

exchange_keys() {
  local key
  key=$("$bin/realmctl" -w isles identity)
  write hollow links.isles key "$key"
  key=$("$bin/realmctl" -w hollow identity)
  write isles links.hollow key "$key"
}

start_isles() {
  write isles listen http "$ISLES_HTTP"
  write isles listen telnet "$ISLES_TELNET"
  launch isles 'ISLES_HTTP or ISLES_TELNET' "$bin/realmd" "$PWD/isles"
}

start_hollow() {
  launch sidecar REALM_STATUS "$bin/realm-sidecar" --database sidecar.db --bridge 127.0.0.1:0 --http "$REALM_STATUS"
  write hollow bridge connect "$(sed -n 's/^ready.*bridge on \([^,]*\),.*/\1/p' sidecar.out)"
  write hollow listen http "$REALM_HTTP"
  write hollow listen telnet "$REALM_TELNET"
  write hollow links.isles url "http://$(address_of isles http)"
  launch hollow 'REALM_HTTP or REALM_TELNET' "$bin/realmd" "$PWD/hollow"
}

is_link_open() { [[ $("$bin/realmctl" -w hollow links --json) =~ \"state\":\ *\"open\" ]]; }

# One that its owner has closed, or whose realm was restored, does not open by itself.
await_link() {
  local deadline=$((SECONDS + 5))
  until is_link_open; do
    if ((SECONDS >= deadline)); then
      printf '\nThe ferry does not sail yet:\n'
      "$bin/realmctl" -w hollow links
      return
    fi
    pause
  done
}

welcome() {
  local hollow isles telnet
  printf -v hollow '%q -w %q' "$bin/realmctl" "$PWD/hollow"
  printf -v isles '%q -w %q' "$bin/realmctl" "$PWD/isles"
  telnet=$(address_of hollow telnet)
  cat <<END

Both realms are up. Ctrl-C saves and stops them.
Play at http://$(address_of hollow http), and watch its status at $(grep -o 'http://[^ ,]*' sidecar.out).
The ferry (Ω) is by the pond: from the square, go 11 steps west and 2 south. Bring a pearl home.
It sails to the isles, which are at http://$(address_of isles http), and for telnet at $(address_of isles telnet).
In another terminal, try:

  telnet ${telnet/:/ }
  $hollow links
  $isles accounts
  $isles map harbour --watch

END
}

stop_all() {
  local name code
  trap '' INT TERM HUP PIPE
  set +e
  echo "Saving and stopping..."
  for name in hollow isles sidecar; do
    [[ -v pids[$name] ]] || continue
    # It may have been frozen, to see what the other does.
    if { kill "${pids[$name]}" && kill -CONT "${pids[$name]}"; } 2>/dev/null; then
      wait "${pids[$name]}" 2>/dev/null
      code=$?
      [[ $code == 0 || $name == sidecar ]] || echo "$name ended with status $code; see $PWD/$name.log" >&2
    fi
    rm -f "$name.pid"
  done
}

(($# == 2)) || die "Usage: $0 BIN FOLDER"
bin=$(realpath "$1")
mkdir -p "$2"
cd -P "$2"
exec {lock}>lock
flock --nonblock "$lock" || die "Linked realms are running in $PWD already."
trap 'is_interrupted=1' INT TERM HUP
trap stop_all EXIT

echo "Starting two linked realms in $PWD..."
[[ -d hollow ]] || make_hollow
[[ -d isles ]] || make_isles
exchange_keys
start_isles
start_hollow
await_link
welcome
while pause; do
  for name in "${!pids[@]}"; do
    is_running "$name" || die "$name has ended; its log is $PWD/$name.log"
  done
done
