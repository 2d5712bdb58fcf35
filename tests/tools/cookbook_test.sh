#!/usr/bin/env bash
# The code of docs/cookbook.md is that of the starter world, whose content tests run it.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)

# The first line of a block is a comment with its file's name, or with "part of" and that.
test_its_code_is_the_starters() {
  awk '/^```/ { if (inside = !inside) file = "block." ++count; next } inside { print >file }' \
    "$root/docs/cookbook.md"
  local block name file
  for block in block.*; do
    read -r _ name <"$block"
    file=$root/examples/starter/${name#part of }
    if [[ $name == 'part of '* ]]; then
      has "$(<"$file")" "$(tail -n +2 "$block")"
    else
      tail -n +2 "$block" | diff --unified - "$file"
    fi
  done
}

test_each_of_its_scripts_has_under_60_lines() {
  local names name
  names=$(grep -oP '^-- \Kscripts/\S+$' "$root/docs/cookbook.md")
  for name in $names; do
    (($(wc -l <"$root/examples/starter/$name") < 60)) || fail "$name is too long"
  done
}

run_test "$@"
