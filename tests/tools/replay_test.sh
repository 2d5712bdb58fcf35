#!/usr/bin/env bash
# Recordings of real daemons under play. $REPLAY_ROUNDS asks for more than one daemon of each kind,
# and each gives five recordings.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

readonly deeds=(n s e w n s e w ne sw look inventory attack special 'take all' 'drop 1 coin' 'say hello'
  'whisper bot1 psst' 'class mage' 'class warrior' firebolt mend talk 1 2 'buy bread' 'sell bread'
  'eat bread' 'deposit 1' 'withdraw 1' 'mail bot2 1 coin' 'give 1 coin to bot3' 'trade bot1' accept
  decline 'party invite bot2' 'party join bot1' 'party leave' 'guild found owls' 'open door' xyzzy
  'spawn goblin' 'spawn coin' 'teleport town 23 4' 'teleport town 44 3' 'teleport caves/upper'
  'teleport caves/deep' 'teleport town 9 4')

# plays WHO SEED types at random for as long as the file `playing` is there.
plays() {
  RANDOM=$2
  cat <&"${lines[$1]}" >/dev/null &
  while [[ -e playing ]]; do
    types "$1" "${deeds[RANDOM % ${#deeds[@]}]}"
    sleep 0.06
  done
  kill "$!"
}

# meddles WARDEN does what admins do, for as long as the file `playing` is there.
meddles() {
  local edit=0 rat
  while [[ -e playing ]]; do
    rat=$(realmctl spawn rat town:20,7)
    realmctl move "$rat" caves/deep:5,2 || true
    realmctl eval town "realm.broadcast('tick', $((++edit))); realm.spawn('bomb', { 20, 8 })" --commit
    write_bomb "$edit"
    realmctl reload
    realmctl map town
    ((edit % 3 != 0)) || realmctl rebuild caves/upper
    sleep 0.3
  done >/dev/null 2>>daemon.log
}

# It draws on luck, the clock and accounts, and now and then fails or overruns.
write_bomb() {
  cat >world/scripts/bomb.lua <<END
local Bomb = realm.property("Bomb", { ticks = 0, edit$(($1 % 2)) = $1, seen = realm.store() })
function Bomb:on_added() self:every(70, "tick") end
function Bomb:on_broadcast(_, body) self.seen:set(body, realm.now()) end
function Bomb:on_timer()
  local account, luck = realm.account("bot" .. math.random(5)), math.random(60)
  self.ticks = self.ticks + (account and account.online and $1 or 1)
  assert(luck > 2, "a dud")
  while luck == 3 do end
  if luck > 56 then self.object:transfer(luck > 58 and "nowhere" or "caves/upper", { 3, 3 }) end
end
END
}

has_private_dungeon() { holds 'any(.name | startswith("barrow/"))' list; }

# round THREADING SEED
round() {
  local bot name number=0 recorders=() players=()
  rm -rf world ./*.rec
  init_starter >/dev/null
  echo 'bomb = { Bomb = {} }' >world/prototypes/bomb.toml
  write_bomb 0
  start_daemon_with world --threading "$1"
  for bot in bot{1..4}; do
    joins "$bot"
    realmctl role "$bot" builder >/dev/null
  done
  realmctl move "$(character_of bot4)" "town:$(ask '.values[0] | join(",")' eval town 'realm.objects("Entrance")[1]:cell()')" >/dev/null
  eventually has_private_dungeon
  local barrow
  barrow=$(ask 'map(.name | select(startswith("barrow/")))[0]' list)

  touch playing
  for bot in bot{1..4}; do
    plays "$bot" "$2${bot#bot}" &
    players+=("$!")
  done
  meddles &
  players+=("$!")
  for name in "$barrow" town caves/upper caves/deep @bank; do
    ((++number))
    realmctl record "$name" "$number.rec" --seconds 5 >/dev/null 2>>daemon.log &
    recorders+=("$!")
    sleep 0.2
  done
  sleep 2
  joins bot5
  realmctl eval "$barrow" 'realm.objects("Warden")[1]:retire_dungeon(realm.dungeon(), "town", { 22, 10 })' --commit >/dev/null
  types bot5 quit
  for name in "${recorders[@]}"; do wait "$name"; done
  rm playing
  for name in "${players[@]}"; do wait "$name"; done
  stop_daemon

  for name in {1..5}.rec world/state/recordings/*.rec; do
    realmctl replay "$name" --verbose >replayed 2>>daemon.log || fail "$name differs, with the seed $2"
    [[ $name == world/* ]] || cat replayed >>all-replayed
    echo "$name: $(tail -n 1 replayed)"
  done
}

replays_under() {
  local seed kind
  for ((seed = 1; seed <= ${REPLAY_ROUNDS:-1}; ++seed)); do round "$1" "$seed"; done
  for kind in 'the command' 'the timer' 'the arrival of' 'a reload' 'the broadcast' "an admin's"; do
    grep -q "): $kind" all-replayed || fail "no recording has $kind"
  done
  grep -oP '\): \K(the|an?) \S+' all-replayed | sort | uniq -c
  same "$(grep -F ' error: ' daemon.log | grep -vF -e bomb.lua -e '  | ' || true)" ''
}

test_recordings_of_dedicated_threads_replay_to_the_same_hash() {
  replays_under dedicated
}

test_recordings_of_a_pool_replay_to_the_same_hash() {
  replays_under pooled
}

run_test "$@"
