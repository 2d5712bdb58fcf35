#!/usr/bin/env bash
# Does what docs/tutorial.md says. A toml or lua block is the file that its first line names. In a
# console block, a line after "$ " is a command, and any other is part of what that must print.
# A command must succeed, unless it ends in "# refused".
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

page=$(realpath "$(dirname "$0")/../../docs/tutorial.md")

# perform COMMAND leaves what it printed in $scratch/printed.
perform() {
  local code=0 wanted=0
  echo "\$ $1"
  if [[ $1 == 'realmd . &' ]]; then
    start_daemon_with .
    return
  fi
  if [[ $1 == *'# refused' ]]; then wanted=1; fi
  eval "$1" >"$scratch/printed" 2>&1 || code=$?
  cat "$scratch/printed"
  same "exit $code" "exit $wanted"
}

test_the_page_works_as_written() {
  local line block='' file=''
  unset REALM_WORLD
  while IFS= read -r -u 3 line; do
    if [[ $line == '```'* ]]; then
      block=${line#'```'}
      file=
    elif [[ $block == console && $line == '$ '* ]]; then
      perform "${line#'$ '}"
    elif [[ $block == console ]]; then
      has "$(<"$scratch/printed")" "$line"
    elif [[ -n $file ]]; then
      printf '%s\n' "$line" >>"$file"
    elif [[ -n $block ]]; then
      [[ $line =~ ^(#|--)\ ([a-z/]+\.$block)$ ]] || fail "'$line' names no $block file"
      file=${BASH_REMATCH[2]}
      printf '%s\n' "$line" >"$file"
    fi
  done 3<"$page"
  [[ -n $daemon ]] || fail "the page never started the realm"
  await_daemon
}

run_test "$@"
