# shellcheck shell=bash
# Plays a running daemon over telnet. Source it after harness.sh.

declare -A lines

# dial WHO [LISTENER]
dial() {
  local address line
  address=$(ask ".listen.${2:-telnet}" status)
  exec {line}<>"/dev/tcp/${address%:*}/${address#*:}"
  lines[$1]=$line
}

# types WHO LINE...
types() { printf '%s\r\n' "${@:2}" >&"${lines[$1]}"; }

# reads WHO PART skips to the next line that has it, and leaves that in $line.
reads() {
  while LC_ALL=C read -r -t 20 -u "${lines[$1]}" line; do
    [[ $line != *"$2"* ]] || return 0
  done
  fail "$1 never read '$2'"
}

# joins WHO signs up in the starter world.
joins() {
  dial "$1"
  types "$1" "create $1 secret"
  reads "$1" '[town '
}

# enters WHO HOW, with `create` or `login`, in a world where players start in the hall.
enters() {
  dial "$1"
  types "$1" "$2 $1 secret"
  reads "$1" '[hall '
}

leaves() {
  types "$1" quit
  eventually holds ".[] | select(.name == \"$1\").dungeon == null" accounts
}

character_of() { ask ".[] | select(.name == \"$1\").character" accounts; }
