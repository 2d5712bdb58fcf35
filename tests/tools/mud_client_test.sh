#!/usr/bin/env bash
# The starter world, played in a real TinTin++ with the script from the manual.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"

manual=$(realpath "$(dirname "$0")/../../docs/telnet.md")

terminal() { tmux -S tmux.socket "$@"; }

# run_tintin COMMAND LISTENER has it connect by that command.
run_tintin() {
  local address
  address=$(ask ".listen.$2" status)
  cat >realm.tin <<'END'
#event {IAC EOR} {#line log events {EOR}}
#event {IAC WILL MCCP2} {#line log events {MCCP2}}
#event {IAC SB GMCP} {#line log events {%0 %1}}
END
  sed -n "/^\`\`\`tintin/,/^\`\`\`/{/^\`\`\`/d; s/#session/$1/; s/127.0.0.1 4000/${address/:/ }/; p}" \
    "$manual" >>realm.tin
  HOME=$PWD LANG=C.UTF-8 terminal -u -f /dev/null new-session -d -x 100 -y 50 /usr/games/tt++ realm.tin
  helpers+=("$(terminal display-message -p '#{pid}')")
  shows 'Welcome to Lantern Hollow.'
}

is_on_screen() { [[ $(terminal capture-pane -p) == *"$1"* ]]; }
shows() { eventually is_on_screen "$1"; }
enters() { terminal send-keys -l "$1" \; send-keys Enter; }
noticed() { eventually grep -qsF -- "$1" events; }

signs_up() {
  enters 'create ann'
  shows 'Password:'
  enters plum-tart
  shows 'Again:'
  enters plum-tart
  shows '[town 22,10'
  if is_on_screen plum-tart; then fail 'the password was shown'; fi
}

test_tintin_gets_prompts_compression_and_the_state_of_the_game() {
  init_starter
  start_daemon
  run_tintin '#session' telnet
  signs_up
  noticed EOR
  noticed MCCP2
  noticed '{area}{town}{coord}{{x}{22}{y}{10}{z}{0}}'
  noticed 'Realmkeep.Panel {rows}'
  noticed 'Realmkeep.Menu {serial}'
  enters 'say déjà vu'
  shows 'You say: déjà vu'
  noticed '{channel}{say}{talker}{ann}'
  realmctl set "$(ask '.[0].character' accounts)" Health.points=3 >/dev/null
  shows 'Health 3 of'
  enters quit
  shows 'Goodbye.'
}

test_tintin_plays_over_tls() {
  init_starter
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=realm \
    -keyout world/key.pem -out world/chain.pem 2>/dev/null
  sed -i 's/^telnet = \(.*\)/telnet_tls = \1\ncertificate = "chain.pem"\nprivate_key = "key.pem"/' \
    world/realm.toml
  start_daemon
  run_tintin '#ssl' telnet_tls
  signs_up
}

run_test "$@"
