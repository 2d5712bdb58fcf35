#!/usr/bin/env bash
# What the daemon puts into the game page as it serves it.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

test_it_bears_the_games_name_and_takes_the_worlds_own_files() {
  make_world
  printf '%s\n' 'name = "Rats & <b>"' 'listen.http = "127.0.0.1:0"' >world/realm.toml
  start_daemon
  same "$(fetch /)" 200
  has "$(<body)" '<title>Rats &amp; &lt;b&gt;</title>'
  same "$(grep -c 'assets/page\|{{name}}' body || true)" 0
  local tag
  tag=$(header ETag)
  same "$(fetch / --header "If-None-Match: $tag")" 304

  mkdir world/assets
  touch world/assets/page.css
  same "$(fetch / --header "If-None-Match: $tag")" 200
  has "$(<body)" '<link rel="stylesheet" href="assets/page.css" />'
  same "$(grep -c assets/page.js body || true)" 0
  touch world/assets/page.js
  same "$(fetch /index.html)" 200
  has "$(<body)" '<script type="module" src="assets/page.js"></script>'
}

run_test "$@"
