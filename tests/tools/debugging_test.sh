#!/usr/bin/env bash
# errors, eval, console, profile, record and replay, as docs/debugging.md and docs/recordings.md have them.
sticky=$(cd "$1/.." && pwd)/tests/realm/daemon/sticky_realmd
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/nodes.sh
source "$(dirname "$0")/nodes.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

# A clock in the hall counts, and a bomb fails on line 6 whenever it is edited.
make_workshop() {
  make_world
  mkdir world/scripts
  cat >world/scripts/shop.lua <<'END'
local Clock = realm.property("Clock", { ticks = 0 })
function Clock:on_added() self:every(50, "tick") end
function Clock:on_timer() self.ticks = self.ticks + 1 end
local Bomb = realm.property("Bomb", { why = "" })
function Bomb:on_edited() print("fuse", { self.why }, "one\ntwo")
  error(self.why) end
local Hog = realm.property("Hog")
function Hog:on_added() self:every(20, "eat") end
function Hog:on_timer()
  local trough = ("x"):rep(200000):upper():lower():reverse()
  return #trough
end
realm.command("bang", {}, function(player) error("bang") end)
END
  printf '%s\n' 'clock.Clock = {}' 'bomb.Bomb = {}' 'hog.Hog = {}' 'player.Graphic.glyph = "@"' >>world/prototypes/all.toml
  cat >>world/realm.toml <<END
players = { prototype = "player", dungeon = "hall", at = [2, 1] }
listen.telnet = "127.0.0.1:0"
recorder.enabled = ${1:-false}
END
}

run_workshop() {
  make_workshop "$@"
  start_daemon
  clock=$(realmctl spawn clock hall:1,1)
  bomb=$(realmctl spawn bomb hall:1,1)
}

explode() { realmctl set "$bomb" "Bomb.why=$1" >/dev/null; }
count_recordings() { find "$1/state" -name '*.rec' | wc -l; }
has_recordings() { (($(count_recordings "$1") == $2)); }

test_errors_are_grouped_by_line_and_the_log_has_the_traceback() {
  run_workshop
  same "$(ask . errors)" '[]'
  for why in first second third; do explode "$why"; done
  same "$(ask 'map([.where, .count, .dungeon, .recording])' errors)" '[["scripts/shop.lua:6",3,"hall",null]]'
  has "$(realmctl errors)" "at scripts/shop.lua:6 in Bomb:on_edited() of bomb $bomb"
  has "$(realmctl errors)" 'printed: fuse { "third" } one'
  eventually grep -qF 'hall:   |   two' daemon.log
  fails 1 'the flight recorder is off' realmctl record hall bug.rec --last
}

test_only_a_builder_is_told_of_the_failure_of_their_own_command() {
  run_workshop
  enters ann create
  enters bob create
  realmctl role ann builder >/dev/null
  types ann bang
  reads ann 'A script has failed at scripts/shop.lua:13: bang'
  reads ann 'in the command "bang"()'
  types bob bang 'say over'
  for who in ann bob; do
    while read -r -t 20 -u "${lines[$who]}" line && [[ $line != *over* ]]; do
      [[ $line != *shop.lua* ]] || fail "$who was told '$line'"
    done
  done
}

test_eval_is_undone_unless_it_is_committed() {
  run_workshop
  local more="realm.spawn('coin', { 2, 1 }) print('made', { 1 }) return #realm.instances('coin'), nil, { a = 1 }"
  same "$(ask . eval hall "$more")" '{"values":[3,null,{"a":1}],"printed":["made { 1 }"]}'
  same "$(realmctl eval hall "$more" --commit)" $'made { 1 }\n3\nnil\n{ a = 1 }'
  same "$(printf '\xef\xbb\xbf-- count\r\nreturn #realm.instances("coin")\r\n' | realmctl eval hall -)" 3
  same "$(realmctl eval hall "realm.find('$bomb'):get('Bomb'), print")" $'{ why = "" }\nfunction'
  local named="setmetatable({}, { __tostring = function() return 'Bert' end })"
  same "$(realmctl eval hall "$named, { [10] = 1, [4] = 2, a = 3 }")" $'"Bert"\n{ [4] = 2, [10] = 1, a = 3 }'
  same "$(ask '.values[0][:3]' eval hall '("x"):rep(1e6)')" xxx
  fails 1 'eval:1: Bert' realmctl eval hall "error($named)"
  fails 1 'raised a table' realmctl eval hall 'error(setmetatable({}, { __tostring = error }))'
  fails 1 'time budget' realmctl eval hall 'error(setmetatable({}, { __tostring = function() while true do end end }))'
  same "$(ask 'map(select(.command | startswith("eval"))) | length' audit)" 1

  fails 1 'eval:1: late' realmctl eval hall "realm.spawn('coin', { 2, 1 }) error('late')" --commit
  fails 1 'time budget' realmctl eval hall 'while true do end'
  fails 1 'eval:1: unexpected symbol' realmctl eval hall '1 +'
  fails 1 'did you mean "hall"' realmctl eval hal 1
  same "$(realmctl eval hall '#realm.instances("coin")')" 3
  same "$(ask . errors)" '[]'
  realmctl stop under/cellar
  fails 1 'is stopped' realmctl eval under/cellar 1
}

test_eval_needs_no_scripts() {
  run_world
  same "$(realmctl eval hall 'realm.dungeon()')" '"hall"'
}

test_the_console_keeps_variables_and_joins_lines() {
  run_workshop
  same "$(realmctl console hall <<END
chest = realm.find("$chest")
for _, it in ipairs(chest:children()) do
  print(it.prototype)
end
chest:remove()
chest.exists
.commit
chest:remove()
.dungeon under/cellar
realm.dungeon()
END
  )" $'coin\ncoin\ntrue\n"under/cellar"'
  fails 1 'no object' realmctl inspect "$chest"
  fails 1 '1 chunk failed' realmctl console hall <<<'error()'
}

test_the_console_completes_and_remembers_at_a_terminal() {
  run_workshop
  unset TMUX
  export HOME=$PWD TMUX_TMPDIR=$PWD
  at_exit+=(end_terminal)
  tmux new-session -d 'realmctl console hall; echo again; realmctl console hall'
  eventually shows 'hall>'
  tmux send-keys rea Tab .dung Tab '():upp' Tab '()' Enter
  eventually shows '"HALL"'
  tmux send-keys "realm.find('$bomb'):get('Bomb').wh" Tab Enter
  eventually shows '""'
  tmux send-keys 'kept = 6' Enter 'mistake'
  eventually shows 'hall> mistake'
  tmux send-keys C-c
  eventually shows $'\nhall> mistake\nhall>'
  tmux send-keys 'kept * 7' Enter
  eventually shows 42
  tmux send-keys C-d
  eventually shows $'again\nType Lua, or .help. Tab completes, and Ctrl-D ends.\nhall>'
  tmux send-keys Up Up Up Up
  eventually shows $'ends.\nhall> realm.dungeon():upper()'
}

shows() { [[ $(tmux capture-pane -p) == *"$1"* ]]; }
end_terminal() { tmux kill-server; }

test_the_profile_names_the_costliest_handler_and_line() {
  run_workshop
  realmctl spawn hog under/cellar:1,0 >/dev/null
  release_mice
  realmctl profile --seconds 2 --json >costs
  same "$(jq -c '[.handlers[].name] | map(select(test("Hog|Clock|Wander"))) | sort' costs)" \
    '["Clock:on_timer","Hog:on_timer","Wander"]'
  same "$(jq -r '.lines[0].where' costs)" scripts/shop.lua:10
  same "$(ask '[.lines[].where]' profile hall --seconds 0.5)" '["scripts/shop.lua:3"]'
  fails 2 'no number of seconds' realmctl profile --seconds 0
}

test_a_replay_needs_only_the_file_and_edited_scripts_can_be_tried() {
  run_workshop
  local count
  count=$(ask .activations record hall bug.rec --seconds 1)
  fails 1 'is there already' realmctl record hall bug.rec --seconds 1
  stop_daemon
  mv world away
  same "$(ask '[.activations, .matches, .failures]' replay bug.rec)" "[$count,true,[]]"
  same "$(ask '.changes[0] | [.field, .to - .from, .by]' replay bug.rec --object "$clock")" \
    '["Clock.ticks",1,"scripts/shop.lua:3 in Clock:on_timer"]'
  has "$(realmctl replay bug.rec --watch --speed 10)" '#( >#'
  has "$(realmctl replay bug.rec --until 0.5)" 'stopped before activation'
  fails 1 'outside the recording' realmctl replay bug.rec --until 99
  fails 1 'no script fails' realmctl replay bug.rec --until failure

  mv away world
  holds .matches replay bug.rec --edited
  sed -i 's/ticks + 1/ticks + 2/' world/scripts/shop.lua
  fails 1 'first differs after activation 1,' realmctl replay bug.rec --edited --json
  same "$(jq -c '[.activations, .matches]' stdout)" "[$count,false]"
  echo 'if' >world/scripts/broken.lua
  fails 1 'broken.lua' realmctl replay bug.rec --edited

  head -c 100 bug.rec >short.rec
  fails 1 'short.rec: it is cut short' realmctl replay short.rec
  fails 1 'no recording' realmctl replay world/realm.toml
}

test_a_recording_of_format_1_replays() {
  same "$(ask '[.matches, .failures[0].where]' replay "$root/tests/tools/formats/recording-1.rec")" \
    '[true,"scripts/shop.lua:6"]'
}

test_a_recording_ends_at_ctrl_c_and_holds_no_secret() {
  make_workshop
  echo 'mssp.CONTACT = "swordfish@example.org"' >>world/realm.toml
  start_daemon
  realmctl record hall bug.rec >/dev/null &
  local recorder=$!
  sleep 1
  dial ann
  types ann 'create ann swordfish1' 'password swordfish1 swordfish2' 'pasword swordfish2 x' 'password swordfish2' 'say haddock'
  reads ann 'haddock'
  kill -TERM "$recorder"
  wait "$recorder"
  tail -c +41 bug.rec | zstd --decompress >unpacked
  grep -q haddock unpacked
  same "$(grep -c swordfish unpacked || true)" 0
  holds .matches replay bug.rec
}

test_the_flight_recorder_writes_each_new_way_to_fail_once() {
  run_workshop true
  explode 'no coin 17'
  eventually holds '.[0].recording != null' errors
  explode 'no coin 18'
  explode 'another way'
  eventually has_recordings world 2
  eventually holds '.[0].recording == "'"$(find world/state -name '*.rec' | sort | tail -n 1)"'"' errors
  same "$(ask '[.matches, (.failures | length)]' replay "$(ask '.[0].recording' errors)")" '[true,3]'
  realmctl record hall asked.rec --last
  has "$(realmctl replay asked.rec --until failure --console <<<"realm.find('$bomb'):get('Bomb').why"$'\n.next\n'"realm.find('$bomb'):get('Bomb').why")" \
    $'""\nactivation'
  stop_daemon
  same "$(count_recordings world)" 2
}

test_a_program_replays_what_has_its_own_properties() {
  make_workshop
  # shellcheck disable=SC2317  # start_daemon calls it.
  realmd() { exec "$sticky" "$@"; }
  start_daemon
  realmctl spawn clock hall:1,1 >/dev/null
  realmctl record hall bug.rec --seconds 0.5
  fails 1 'lacks the native property Glue' realmctl replay bug.rec
  has "$(<stderr)" 'PROGRAM --replay FILE'
  has "$("$sticky" --replay bug.rec)" 'the replay matches'
  has "$("$sticky" --replay bug.rec --edited -w world --json)" '"matches":true'
}

test_all_of_it_reaches_across_a_cluster() {
  make_workshop true
  start_cluster a b
  runs_on hall a || realmctl migrate hall a
  realmctl spawn clock hall:1,1 >/dev/null
  bomb=$(realmctl spawn bomb hall:1,1)
  explode first
  eventually holds '.[0] | .count == 1 and .node == "a" and .recording_node == "a"' errors
  holds '.matches and (.failures | length) == 1' replay "a/$(ask '.[0].recording' errors)"
  realmctl record hall last.rec --last
  holds '.matches and (.failures | length) == 1' replay last.rec
  same "$(realmctl eval hall '#realm.instances("bomb")')" 1
  same "$(ask '.handlers[0].name' profile --seconds 0.5)" Clock:on_timer

  realmctl migrate hall b
  explode second
  same "$(on a ask '.[0] | [.count, .node]' errors)" '[2,"b"]'
  on a realmctl record hall moved.rec --seconds 0.5
  holds '.matches and .activations > 0' replay moved.rec
}

test_the_bug_of_the_page_goes_from_its_report_to_its_test() {
  init_starter
  cp world/scripts/guild.lua mended.lua
  sed -i '/local host = /d; s/tell(host.name/tell(realm.account(host_id).name/' world/scripts/guild.lua
  start_daemon
  joins bob
  leaves bob
  joins ann
  types ann 'guild found owls'
  reads ann 'You join owls'
  types ann 'guild invite bob'
  reads ann 'You invite bob'
  local ann
  ann=$(character_of ann)
  realmctl delete-account ann
  dial bob
  types bob 'login bob secret'
  eventually holds '.[0].recording != null' errors
  cp "$(ask '.[0].recording' errors)" invitation.rec
  has "$(realmctl errors)" 'Member:on_message("invitation", "owls"'
  realmctl replay invitation.rec --until failure --console <<<"realm.account('$ann')" >seen
  has "$(<seen)" 'the letter "invitation" for bob'
  has "$(<seen)" $'\nnil'
  fails 1 'attempt to index a nil value' realmctl test outlasts

  cp mended.lua world/scripts/guild.lua
  fails 1 'first differs' realmctl replay invitation.rec --edited --object "$(character_of bob)"
  has "$(<stdout)" 'Member.invited_to: "" -> "owls"'
  has "$(<stdout)" '0 failures'
  realmctl test outlasts
  leaves bob
  realmctl set "$(character_of bob)" Member.invited_to=owls
  has "$(<"$root/docs/debugging.md")" "$(tail -n 7 world/tests/guild.lua)"
}

run_test "$@"
