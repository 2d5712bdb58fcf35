# shellcheck shell=bash
# Completion for Realmkeep's programs. It reads their --help, so it cannot fall behind them.

# _realmkeep_verbs PROGRAM
_realmkeep_verbs() { "$1" --help 2>/dev/null | sed -n '/^Examples/q; s/^  \([a-z][a-z-]*\)  .*/\1/p'; }

_realmkeep() {
  local program=$1 word=$2 previous=$3 verb='' verbs choices='' each index world=()
  verbs=$(_realmkeep_verbs "$program")
  for ((index = 1; index < COMP_CWORD; ++index)); do
    each=${COMP_WORDS[index]}
    if [[ $each == -w || $each == --world ]]; then
      world=(-w "${COMP_WORDS[++index]}")
    elif [[ -z $verb ]] && grep -qxF -- "$each" <<<"$verbs"; then
      verb=$each
    fi
  done

  if [[ $word == -* ]]; then
    choices=$("$program" ${verb:+"$verb"} --help | grep '^  -' | grep -oE -- '--[a-z-]+')
  elif [[ $previous =~ ^--(threading|sidecar)$ ]]; then
    choices=$("$program" ${verb:+"$verb"} --help | sed -n "s/^  $previous [^{]*{\([^}]*\)}.*/\1/p" | tr , '\n')
  elif [[ $previous =~ ^(start|stop|delete|rebuild|map|dump|export|resume|migrate|--from)$ ]]; then
    choices=$("$program" "${world[@]}" list 2>/dev/null | sed -nE 's/  +(running|stopped).*//p')
  elif [[ $verb =~ ^(migrate|drain)$ && ! $previous =~ ^(-w|--world)$ ]]; then
    choices=$("$program" "${world[@]}" nodes 2>/dev/null | awk '$2 == "up" { print $1 }')
  elif [[ $previous =~ ^(replay|close|open|write-off)-link$ ]]; then
    choices=$("$program" "${world[@]}" links 2>/dev/null | sed '1d; /^$/,$d; s/ .*//')
  elif [[ $previous =~ ^un(ban|mute)$ ]]; then
    choices=$("$program" "${world[@]}" bans 2>/dev/null |
      awk -v verb="$verb" 'NR > 1 && ($1 == "mute") == (verb == "unmute") { print $2 }')
  elif [[ $previous =~ ^(kick|ban|role|password|revoke|delete-account|mute|report|chat|audit|send-home)$ ||
    $verb =~ ^(un)?ignore$ ]]; then
    choices=$("$program" "${world[@]}" accounts 2>/dev/null | sed '1d; s/ .*//')
  elif [[ $previous =~ ^(reports|close-report)$ ]]; then
    choices=$("$program" "${world[@]}" reports 2>/dev/null | sed -nE 's/^ *([0-9]+) .*/\1/p')
  elif [[ -z $verb && ! $previous =~ ^(-w|--world|--database)$ ]]; then
    choices=$verbs
  fi

  # A name is never expanded, whatever it holds. With no choice, the shell offers files.
  COMPREPLY=()
  while IFS= read -r each; do
    if [[ -n $each && $each == "$word"* ]]; then COMPREPLY+=("$(printf %q "$each")"); fi
  done <<<"$choices"
}

complete -o default -F _realmkeep realmctl realmd realm-load realm-sidecar
