#!/usr/bin/env bash
# `package_check.sh BUILD` unpacks the Debian package away from the checkout, and uses it: as an
# unprivileged user if this is root, by the commands of its own unit, and with Prometheus's promtool.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/promtool.sh
source "$(dirname "$0")/promtool.sh"
build=$(cd "$1" && pwd)

completions() {
  local COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMPREPLY
  _realmkeep "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}

test_package() {
  local package=("$build"/realmkeep_*.deb) unit=root/lib/systemd/system/realmkeep.service address
  fetch_promtool "$build"
  has "$(dpkg-deb --field "${package[-1]}" Depends)" libsqlite3-0
  has "$(dpkg-deb --field "${package[-1]}" Depends)" libpq5
  dpkg-deb --extract "${package[-1]}" root
  grep -x 'User=realmkeep' $unit
  grep -x 'Type=notify' $unit
  grep '^WatchdogSec=' $unit
  grep -F 'ExecStart=/usr/bin/realmd ' $unit
  [[ ! -e root/usr/include && -f root/usr/share/doc/realmkeep/docs/operating.md ]]
  [[ -f root/usr/share/doc/realmkeep/proto/protocol.proto && -f root/usr/share/realmkeep/haproxy.cfg ]]
  PATH=$PWD/root/usr/bin:/usr/bin:/bin

  init_starter
  if ((EUID == 0)); then
    chown -R nobody .
    realmd() { exec setpriv --reuid nobody --regid nogroup --clear-groups realmd "$@"; }
  fi
  start_daemon
  address=$(ask .listen.http status)
  has "$(curl --silent --noproxy '*' "http://$address/game.js")" WebSocket
  curl --silent --fail --noproxy '*' "http://$address/metrics" >scraped
  "$build/promtool" check metrics <scraped
  "$build/promtool" check rules root/usr/share/realmkeep/alarms.yml

  # shellcheck source=tools/package/completion.bash
  source root/usr/share/bash-completion/completions/realmctl
  same "$(completions realmctl tr)" trace
  same "$(completions realmctl -w world map caves/d)" caves/deep
  same "$(completions realmctl interact --h)" '--help --hold'
  same "$(completions realm-sidecar s)" send
  same "$(completions realm-load bridge --sidecar w)" wedged
  same "$(completions realm-load soak --threading '')" 'dedicated pooled'
  stop_daemon
}

run_test "$build" package
