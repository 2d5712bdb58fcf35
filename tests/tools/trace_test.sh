#!/usr/bin/env bash
# What traces tell of stacks, deaths and parcels.
# shellcheck source=tests/tools/harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=tests/tools/telnet.sh
source "$(dirname "$0")/telnet.sh"

run_market() {
  make_world
  mkdir world/scripts
  cat >>world/realm.toml <<'END'
players = { prototype = "hero", dungeon = "hall", at = [2, 1] }
listen.telnet = "127.0.0.1:0"
END
  cat >>world/prototypes/all.toml <<'END'
hero = { Health.max = 5, Container.capacity = 9 }
penny = { Name.text = "penny", Portable = {}, Stack.count = 10 }
ring = { Portable = {} }
END
  cat >world/scripts/orders.lua <<'END'
local Pay = realm.property("Pay", { count = 0, into = "", fails = false })
function Pay:on_added()
  local purse, count, into, fails = self.object, self.count, realm.find(self.into), self.fails
  purse:remove("Pay")
  assert(purse:split(count):merge(into))
  assert(not fails)
end
local Post = realm.property("Post", { to = "", from = "" })
function Post:on_added() assert(self.object:deliver(self.to, self.from)) end
END
  start_daemon
}

kinds() { ask '[.entries[].kind] | join(" ")' trace "$1"; }
has_kinds() { [[ $(kinds "$1") == "$2" ]]; }

test_coins_are_followed_through_a_split_into_anothers_purse() {
  local ann bob purse part theirs
  run_market
  ann=$(realmctl spawn hero hall:1,1) bob=$(realmctl spawn hero hall:2,1)
  purse=$(realmctl spawn penny "$ann") theirs=$(realmctl spawn penny "$bob")
  realmctl set "$purse" "Pay={count=3, into=\"$theirs\"}"
  part=$(ask '.entries[-1].data.object.id' trace "$purse")
  has "$(realmctl trace "$purse")" "3 split off as penny ($part)"
  has "$(realmctl trace "$part")" "3 split off from penny ($purse)"
  has "$(realmctl trace "$part")" "3 merged into penny ($theirs) inside hero ($bob)"
  has "$(realmctl trace "$theirs")" "3 merged in from penny ($part)"

  realmctl set "$purse" "Pay={count=2, into=\"$theirs\", fails=true}"
  eventually grep -q 'assertion failed' daemon.log
  same "$(kinds "$purse")/$(kinds "$theirs")" 'made split/made merged'
}

test_a_death_is_in_the_traces_of_the_character_and_of_what_it_carried() {
  local ann ring
  run_market
  dial ann
  types ann 'create ann secret'
  reads ann '[hall '
  ann=$(character_of ann)
  ring=$(realmctl spawn ring "$ann")
  realmctl set "$ann" Health.points=0
  has "$(kinds "$ann")" ' died'
  has "$(realmctl trace "$ring")" "carried by ann ($ann), who died"
}

test_a_parcel_is_sent_waits_for_room_and_is_delivered() {
  local box ring first
  run_market
  box=$(realmctl spawn bag under/cellar:1,0)
  first=$(realmctl spawn coin "$box" --count 3 | head -1)
  ring=$(realmctl spawn ring "$chest")
  realmctl set "$ring" "Post={to=\"$box\", from=\"$chest\"}"
  eventually has_kinds "$ring" 'made sent waiting'
  has "$(realmctl trace "$ring")" "waiting as a parcel for $box"
  realmctl remove "$first"
  eventually has_kinds "$ring" 'made sent waiting delivered'
  has "$(realmctl trace "$ring")" "delivered to bag ($box), from $chest"
}

test_a_parcel_for_what_is_gone_is_returned() {
  local box ring
  run_market
  box=$(realmctl spawn bag under/cellar:1,0)
  realmctl remove "$box"
  ring=$(realmctl spawn ring hall:2,1)
  realmctl set "$ring" "Post={to=\"$box\", from=\"$chest\"}"
  eventually has_kinds "$ring" 'made sent waiting returned'
  has "$(realmctl trace "$ring")" "returned to bag ($chest), having missed $box"
}

test_a_parcel_within_one_dungeon_is_delivered_at_once() {
  local ann ring
  run_market
  ann=$(realmctl spawn hero hall:2,1)
  ring=$(realmctl spawn ring "$ann")
  realmctl set "$ring" "Post={to=\"$chest\", from=\"$ann\"}"
  has "$(realmctl trace "$ring")" "delivered to bag ($chest), from hero ($ann)"
}

run_test "$@"
