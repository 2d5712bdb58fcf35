#!/usr/bin/env bash
# Writes the Lua annotations and the reference page from api/*.txt. With --check it only fails if
# they are stale, and with --names it only prints the name of each function and handler.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "${BASH_SOURCE[0]}")"

render() { awk -f parse.awk -f "$1.awk" api/*.txt; }

# publish RENDERER FILE
publish() {
  local text
  text=$(render "$1")
  if [[ $mode != --check ]]; then
    printf '%s\n' "$text" >"../../$2"
  elif [[ $text != "$(<"../../$2")" ]]; then
    echo "$2 is stale; run tools/lua-reference/generate.sh"
    exit 1
  fi
}

mode=${1:-}
case $mode in
  '' | --check)
    publish annotations examples/starter/annotations/realmkeep.lua
    publish page docs/lua-reference.md
    ;;
  --names) sed -nE 's/^function (\w+[.:])?(\w+)\(.*/\2/p' api/*.txt | sort -u ;;
  *)
    echo "usage: $0 [--check | --names]" >&2
    exit 2
    ;;
esac
