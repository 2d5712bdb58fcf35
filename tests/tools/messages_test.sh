#!/usr/bin/env bash
# A world's messages.toml, from the command line to the player.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

root=$(cd "$(dirname "$0")/../.." && pwd)

# matches PATTERN prints each match of a Perl pattern in the sources that players get texts from.
matches() {
  grep -rohPz --include='*.cc' --include='*.h' --include='*.ts' --include='*.html' "$1" \
    "$root"/{base,dungeon,realm,client/web/model,client/web/page} | tr '\0' '\n' | sort -u
}

test_the_source_uses_every_key_and_no_other() {
  local key='[a-z_]+(\.[a-z_0-9]+)+' tables
  ask 'keys[]' messages | sort >defined
  same "unused: $(matches "\"\K$key(?=\")" | comm -13 - defined)" 'unused: '

  # What is given to a lookup, and whatever else starts as keys do, but for files and
  # for constants, such as the topics of the kit's letters.
  tables=$(cut -d . -f 1 defined | sort -u | paste -sd '|')
  matches "(\b(Text|Refusal|phrase)\(\s*\"|(?<!= )\"(?=($tables)\.))\K$key(?=\")" |
    grep -vE '\.(h|css|db|js|toml)$' >used
  same "undefined: $(comm -23 used defined)" 'undefined: '
}

# Prints all that a caller who is turned away reads.
refusal() {
  local address
  address=$(ask .listen.telnet status)
  cat <"/dev/tcp/${address%:*}/${address#*:}"
}

is_refused_with() { [[ $(refusal) == *"$1"* ]]; }

test_an_edit_reaches_players_at_boot_at_a_reload_and_when_watched() {
  make_world
  printf 'listen.telnet = "127.0.0.1:0"\nlimits.connections = 1\n' >>world/realm.toml
  echo 'connections.too_many = "Full."' >world/messages.toml
  start_daemon_with world --watch
  local address
  address=$(ask .listen.telnet status)
  exec 3<>"/dev/tcp/${address%:*}/${address#*:}"
  has "$(refusal)" 'Full.'

  echo 'connections.too_many = "Full of {rats}."' >world/messages.toml
  fails 1 'messages.toml:1:24: connections.too_many has no placeholder {rats}' realmctl reload
  has "$(refusal)" 'Full.'

  echo 'connections.too_many = "Complet."' >world/messages.toml
  eventually is_refused_with Complet.
  rm world/messages.toml
  eventually is_refused_with 'too many connections'
}

test_the_page_is_served_its_texts_as_they_stand() {
  make_world
  echo 'listen.http = "127.0.0.1:0"' >>world/realm.toml
  start_daemon
  same "$(fetch /messages.json) $(header Content-Type)" '200 application/json'
  same "$(jq -c . body)" "$(ask 'with_entries(select(.key | startswith("page.")))' messages)"
  local tag key
  tag=$(header ETag)
  key=$(jq -r 'map_values(objects) | keys[0]' body)
  same "$(fetch /messages.json --header "If-None-Match: $tag")" 304

  echo "$key = { zero = 'none', other = '{count} «é»' }" >world/messages.toml
  realmctl reload
  same "$(fetch /messages.json --header "If-None-Match: $tag")" 200
  same "$(jq -c ".[\"$key\"]" body)" '{"other":"{count} «é»","zero":"none"}'
}

test_the_built_in_texts_need_no_world_and_pass_check() {
  realmctl messages >all.toml
  make_world
  mv all.toml world/messages.toml
  has "$(realmctl check)" 'no mistakes'
}

run_test "$@"
