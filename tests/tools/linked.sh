# shellcheck shell=bash
# Two small realms with a link between them, for a script that has sourced harness.sh.
# Each is in the folder of its name, and logs to NAME.log. Both end with the test.
#
# hollow has the dungeon `hall`, and isles has `quay`. In each, players start and travellers land on
# 1,0, and the portal is on 0,0. realmctl asks hollow unless it is told otherwise.
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "${BASH_SOURCE[0]}")/telnet.sh"

export REALM_WORLD=hollow
readonly officer=c4e57000-0000-4000-8000-000000000002
declare -A dungeon_of=([hollow]=hall [isles]=quay) peer_of=([hollow]=isles [isles]=hollow)
# The process id of each realm that has been started, and not awaited.
declare -A realms=()
at_exit+=(end_realms)

# at WORLD COMMAND... runs it with realmctl asking that world.
at() { REALM_WORLD=$1 "${@:2}"; }

quietly() { "$@" >/dev/null; }

# make_realm NAME writes a world with no link.
make_realm() {
  mkdir -p "$1"/{prototypes,dungeons,scripts}
  cat >"$1/realm.toml" <<END
name = "$1"
players = { prototype = "hero", dungeon = "${dungeon_of[$1]}", at = [1, 0], step_ms = 0 }
listen = { http = "127.0.0.1:0", telnet = "127.0.0.1:0" }
limits.commands_per_second = 1000
END
  cat >"$1/prototypes/all.toml" <<'END'
hero = { Graphic.glyph = "@", Health.max = 10, contents = ["sword"] }
sword = { Portable = {}, Wear.max = 50 }
coin = { Portable = {}, Stack = {} }
bag = { Portable = {}, Container.capacity = 5 }
relic.Portable = {}
END
  cat >"$1/dungeons/${dungeon_of[$1]}.toml" <<END
legend = { "." = { Graphic.glyph = "." }, ">" = { Portal.realm = "${peer_of[$1]}" } }
layer = [{ map = ">....." }]
object = [{ id = "$officer", at = [5, 0], Customs = {} }]
END
  cat >"$1/scripts/all.lua" <<'END'
local Customs = realm.property("Customs", { stays = "", barred = "", refusal = "" })
Customs.range = { on_transfer_refused = 8 }
function Customs:on_leaving_realm(traveller, link)
  if traveller.prototype == self.stays then return "no " .. self.stays .. " goes to " .. link end
end
function Customs:on_entering_realm(traveller, link)
  if traveller.prototype ~= self.barred then return end
  local passport = traveller:passport()
  return passport and ("not %s from %s"):format(passport.id, passport.realm) or link ~= ""
end
function Customs:on_transfer_refused(_, link, why) self.refusal = link .. ": " .. why end

local Stowaway = realm.property("Stowaway", { link = "" })
function Stowaway:on_added() assert(self.object:cross(self.link)) end
END
}

# add_link NAME gives its realm.toml a link to the other realm, without a url.
add_link() {
  local key
  key=$(at "${peer_of[$1]}" realmctl identity)
  cat >>"$1/realm.toml" <<END
[links.${peer_of[$1]}]
key = "$key"
admits = ["hero", "sword", "coin", "bag"]
dungeon = "${dungeon_of[$1]}"
at = [1, 0]
END
}

# write_term WORLD KEY VALUE sets that key of its link.
write_term() {
  sed -i "/^\[links\./,\$ { /^$2 = /d }" "$1/realm.toml"
  echo "$2 = $3" >>"$1/realm.toml"
}

# set_term WORLD KEY VALUE also reloads.
set_term() {
  write_term "$@"
  at "$1" quietly realmctl reload
}

# calls WORLD OTHER gives it the url that the other has now.
calls() { set_term "$1" url "\"http://$(at "$2" ask .listen.http status)\""; }

has_started() {
  grep -q '^ready' "$1.out" && return
  kill -0 "${realms[$1]}" 2>/dev/null || fail "the realm $1 did not start"
  return 1
}

# start_realms NAME...
start_realms() {
  local name
  for name; do
    : >"$name.out"
    realmd "$name" >>"$name.out" 2>>"$name.log" &
    realms[$name]=$!
  done
  for name; do eventually has_started "$name"; done
}

# end_realm NAME SIGNAL CODE
end_realm() {
  local process=${realms[$1]} code=0
  unset "realms[$1]"
  kill "-$2" "$process"
  wait "$process" 2>/dev/null || code=$?
  ((code == $3)) || fail "the realm $1 exited with $code, not $3"
}

stop_realm() { end_realm "$1" TERM 0; }
kill_realm() { end_realm "$1" KILL 137; }
freeze_realm() { kill -STOP "${realms[$1]}"; }

# link_has WORLD FILTER succeeds if that is true of its link.
link_has() { at "$1" holds ".[0] | $2" links; }

# awaits_link WORLD STATE [PART] waits until its link is in that state, with PART in the reason.
awaits_link() {
  eventually link_has "$1" ".state == \"$2\" and (.reason // \"\" | contains(\"${3:-}\"))"
}

await_open() {
  awaits_link hollow open
  awaits_link isles open
}

make_linked_realms() {
  make_realm hollow
  make_realm isles
  add_link hollow
  add_link isles
}

# Hollow calls. It makes the worlds unless the test has.
run_linked_realms() {
  [[ -d hollow ]] || make_linked_realms
  start_realms hollow isles
  calls hollow isles
  await_open
}

# makes WORLD PROTOTYPE [HOLDER] prints the id of a new one.
makes() { at "$1" ask '.ids[0]' spawn "$2" "${3:-${dungeon_of[$1]}:3,0}"; }

# pushes WORLD ID moves it onto the portal.
pushes() { at "$1" quietly realmctl move "$2" "${dungeon_of[$1]}:0,0"; }

# objects_of WORLD prints all that it has now, as one list.
objects_of() {
  at "$1" quietly realmctl save
  at "$1" realmctl dump | jq --slurp --compact-output .
}

# visitor WORLD ID prints the id there of what has that id at home, or nothing.
visitor() { objects_of "$1" | jq --raw-output ".[] | select(.passport.id == \"$2\").id"; }

# is_in_play WORLD ID
is_in_play() { [[ $(at "$1" ask .dungeon locate "$2" 2>/dev/null) == "${dungeon_of[$1]}" ]]; }

is_visiting() { is_in_play "$1" "$(visitor "$1" "$2")"; }
is_settled() { link_has hollow '.escrow == 0' && link_has isles '.escrow == 0'; }

# goes_abroad HOME ID sends a native across, and returns once both realms know that it has arrived.
goes_abroad() {
  pushes "$1" "$2"
  eventually is_visiting "${peer_of[$1]}" "$2"
  eventually is_settled
}

# comes_home HOME ID
comes_home() {
  pushes "${peer_of[$1]}" "$(visitor "${peer_of[$1]}" "$2")"
  eventually is_in_play "$1" "$2"
  eventually is_settled
}

has_noted_refusal() { at "$1" holds '.properties.Customs.refusal != ""' inspect "$officer"; }

# is_turned_back WORLD ID WHY pushes it onto the portal, and leaves it on 3,0 again.
is_turned_back() {
  at "$1" quietly realmctl set "$officer" 'Customs={refusal=""}'
  pushes "$1" "$2"
  eventually has_noted_refusal "$1"
  same "$(at "$1" ask .properties.Customs.refusal inspect "$officer")" "${peer_of[$1]}: $3"
  at "$1" quietly realmctl move "$2" "${dungeon_of[$1]}:3,0"
}

# stands_in HOME ID prints the name of a realm for each copy of that native. Both realms mint the same
# ids, so an id alone does not say whose it is.
stands_in() {
  {
    objects_of "$1" | jq --raw-output ".[] | select(.id == \"$2\") | \"$1\""
    visitor "${peer_of[$1]}" "$2" | sed "s/.*/${peer_of[$1]}/"
  } | xargs
}

verify_both() {
  local name
  for name in hollow isles; do
    at "$name" quietly realmctl save
    at "$name" quietly realmctl verify
  done
}

# says WHO LINE ANSWER
says() {
  types "$1" "$2"
  reads "$1" "$3"
}

# follows WHO connects to where that player is told to, and leaves the pass, if any, in $pass.
follows() {
  local address connection
  reads "$1" 'To follow, connect to '
  [[ $line =~ connect\ to\ ([0-9.]+):([0-9]+)\ and\ (type:\ pass\ ([0-9a-f]+))? ]] || fail "$1 read '$line'"
  address=${BASH_REMATCH[1]}/${BASH_REMATCH[2]}
  pass=${BASH_REMATCH[4]}
  exec {connection}<>"/dev/tcp/$address"
  lines[$1]=$connection
}

# follows_abroad WHO [DUNGEON]
follows_abroad() {
  follows "$1"
  types "$1" "pass $pass"
  reads "$1" "[${2:-quay} "
}

# follows_home WHO [DUNGEON]
follows_home() {
  follows "$1"
  same "$pass" ''
  types "$1" "login $1 secret"
  reads "$1" "[${2:-hall} "
}

# It sees `result` of clean_up.
end_realms() {
  if ((${#realms[@]} > 0)); then
    kill -KILL "${realms[@]}" 2>/dev/null || true
    wait "${realms[@]}" 2>/dev/null || true
  fi
  if ((${result:-0} != 0)); then tail -v -n 30 hollow.log isles.log 2>/dev/null; fi
}
