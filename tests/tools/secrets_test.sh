#!/usr/bin/env bash
# The bridge's secret and the sidecar's password, in files of their own.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/sidecar.sh
source "$(dirname "$0")/sidecar.sh"

tests=$(cd "$(dirname "$0")" && pwd)
password='pass: wört enough'

announce() { realm-sidecar --bridge "$bridge" send "$@" announce '{"text": "Hello"}'; }

# make_bridged_world LINE
make_bridged_world() {
  make_world
  start_sidecar
  printf '[bridge]\nconnect = "%s"\n%s\n' "$bridge" "$1" >>world/realm.toml
}

test_a_secret_file_is_read_however_an_editor_saved_it() {
  local form
  umask 077
  make_bridged_world 'secret_file = "bridge.secret"'
  for form in '%s' '%s\n' '%s\r\n' '\xef\xbb\xbf%s\r\n\r\n' utf-16; do
    if [[ $form == utf-16 ]]; then
      printf 'open sésame\r\n' | iconv -f utf-8 -t utf-16
    else
      # shellcheck disable=SC2059
      printf "$form" 'open sésame'
    fi >world/bridge.secret
    has "$(realmctl check)" 'no mistakes'
    start_daemon
    eventually is_connected true
    same "$(REALM_BRIDGE_SECRET='open sésame' announce)" '{"players":0}'
    same "$(announce --secret-file world/bridge.secret)" '{"players":0}'
    stop_daemon
    eventually is_connected false
  done
}

test_a_secret_file_that_holds_no_secret_is_named_and_stops_the_boot() {
  make_bridged_world 'secret_file = "bridge.secret"'
  fails 0 'world/bridge.secret: No such file' realmctl check
  fails 1 'world/bridge.secret: No such file' realmd world
  printf ' \r\n' >world/bridge.secret
  fails 1 'it is empty' realmd world
  printf 'one\ntwo\n' >world/bridge.secret
  fails 1 'more than one line' realmd world
  rm world/bridge.secret
  mkfifo world/bridge.secret
  fails 1 'not a regular file' realmd world
}

test_a_secret_that_others_can_read_is_warned_of() {
  umask 022
  make_bridged_world 'secret = "sesame"'
  fails 0 'every user can read the secret in world/realm.toml' realmctl check
  start_daemon
  eventually grep -q 'every user can read the secret' daemon.log
  stop_daemon
  chmod o-r world/realm.toml
  has "$(realmctl check)" 'no mistakes'

  sed -i 's/^secret = .*/secret_file = "key"/' world/realm.toml
  echo "$password" >world/key
  fails 0 'every user can read the secret in world/key' realmctl check
  start_sidecar --password-file world/key
  grep 'every user can read the secret in world/key' sidecar.log

  mkdir world/assets
  mv world/key world/assets/
  ln -s assets/key world/key
  fails 1 'under assets/, which anyone may fetch' realmctl check
}

test_both_programs_take_the_credentials_that_their_units_load() {
  local units=$tests/../../tools/package
  mkdir credentials
  echo sesame >"credentials/$(sed -n 's/^LoadCredential=.*://p' "$units/realmkeep.service")"
  export CREDENTIALS_DIRECTORY=$PWD/credentials
  make_bridged_world ''
  start_daemon
  eventually is_connected true
  same "$(REALM_BRIDGE_SECRET=sesame announce)" '{"players":0}'

  echo "$password" >"credentials/$(sed -n 's/^LoadCredential=.*://p' "$units/realmkeep-sidecar.service")"
  start_sidecar
  same "$(visit /api/status) $(visit /api/status --user ":$password")" '401 200'
}

test_a_login_covers_every_path() {
  local path
  printf '\xef\xbb\xbf%s\r\n' "$password" >password
  start_sidecar --password-file password
  for path in / /status.js /api/{status,events,load,snapshots/online} /nowhere; do
    same "$(visit "$path") $(visit "$path" --head)" '401 401'
    has "$(header WWW-Authenticate)" Basic
  done
  for path in Basic 'Basic !' 'Basic YQ==' "Bearer $password" "Basic $(printf '%s' "$password" | base64)"; do
    same "$(visit /api/events --header "Authorization: $path")" 401
  done
  same "$(visit /api/events --user "ann:${password}x") $(visit /api/events --user "ann:${password%?}")" '401 401'
  same "$(visit /api/events --user "ann:$password")" 200
}

test_guessing_shuts_out_only_the_guesser() {
  local from=(--header 'X-Forwarded-For: 192.0.2.1')
  echo "$password" >password
  start_sidecar --password-file password --proxy 127.0.0.1
  for _ in {1..10}; do same "$(visit /api/status --user ann:guess "${from[@]}")" 401; done
  same "$(visit /api/status --user "ann:$password" "${from[@]}") $(header Retry-After)" '429 60'
  same "$(visit /api/status --user "ann:$password" --header 'X-Forwarded-For: 192.0.2.2')" 200

  start_sidecar --password-file password
  for _ in {1..10}; do visit /api/status --user ann:guess --header "X-Forwarded-For: 10.0.0.$((RANDOM % 256))"; done
  same "$(visit /api/status --user ann:guess "${from[@]}")" 429
}

test_a_sidecar_with_no_usable_password_does_not_start() {
  local sidecar=(timeout 60 realm-sidecar --bridge 127.0.0.1:0 --http 127.0.0.1:0)
  fails 1 'No such file' "${sidecar[@]}" --password-file password
  fails 1 'cannot read a secret' "${sidecar[@]}" --password-file ''
  echo short >password
  fails 1 '12 bytes or more' "${sidecar[@]}" --password-file password
}

run_test "$@"
