#!/usr/bin/env bash
# Shows that the simulator's checkers bite. In a copy of the checkout, it breaks one rule of
# docs/architecture.md at a time, and fails unless `realm-load simulate` then does.
set -euo pipefail
cd -P "$(dirname "${BASH_SOURCE[0]}")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents --target-directory "$copy"
cd "$copy"
source third_party/toolchain.sh
configure build -DREALMKEEP_TESTS=OFF -DREALMKEEP_WEB=OFF

build() { cmake --build build --target realm-load >build.log; }
simulate() { build/bin/realm-load simulate --seeds 500 2>&1; }

missed=0

# mutate RULE FILE OLD NEW counts a catch only if a simulation ran, and named the seed that failed.
mutate() {
  local sound verdict
  sound=$(<"$2")
  [[ $sound == *"$3"* ]] || die "$2 no longer has: $3"
  printf '%s\n' "${sound/"$3"/"$4"}" >"$2"
  if ! build; then
    printf 'BROKEN  %s\n        it does not compile: %s\n' "$1" "$(grep -m 1 error: build.log)"
    missed=1
  elif ! verdict=$(simulate) && verdict=$(grep -oP -m 1 'realm-load: \Kseed \d+[^;]*' <<<"$verdict"); then
    printf 'caught  %s\n        %s\n' "$1" "$verdict"
  else
    printf 'MISSED  %s\n' "$1"
    missed=1
  fi
  printf '%s\n' "$sound" >"$2"
}

build || die "$(<build.log)"
simulate >/dev/null || die "The simulator fails with no rule broken."

mutate 'Rule 2: envelopes are posted although their commit has no place' realm/host/runner.cc \
  'if (commits) committer_.Commit();' 'commits ? committer_.Commit() : post_.OnPlaced();'
mutate 'Rule 3: a batch that fails is skipped' realm/store/journal.cc \
  'if (!status.ok()) return;' ''
mutate 'Rule 4: a reader counts outbox entries that their receiver has taken' \
  realm/store/saved_realm.cc 'if (envelope.number() <= marks[{receiver, sender}]) continue;' ''
mutate 'Rule 6: outboxes are not sent again after a crash' task/post/post_office.cc \
  $'    }\n    PostWhatFits(*peer);' '    }'
mutate 'Rule 6: a receiver forgets what it has taken' task/post/post_office.cc \
  'peer.taken = entry.taken();' ''
mutate 'Rule 9: a stop does not wait for envelopes on their way in' realm/host/runner.cc \
  'port()->drained()' 'true'
mutate 'Rule 11: departure does not point the directory at the destination' \
  realm/host/dungeon_border.cc 'realm_.directory->Point(id, dungeon);' 'std::ignore = std::pair(id, dungeon);'
mutate 'Rule 12: a letter overtakes earlier ones' task/post/letter_desk.cc \
  'bag.letters.push_back(std::move(letter));' \
  'bag.letters.insert(bag.letters.begin() + std::max(bag.saved, bag.in_flight), std::move(letter));'
mutate 'Rule 12: a letter that cannot be delivered is dropped' task/post/letter_desk.cc \
  'Write(writer, std::move(letter));' 'std::ignore = writer;'
mutate 'Rule 13: a catalog is published but not journalled' realm/control/reloader.cc \
  'parts_.journal.Append({.realm_commit = Serialized(commit)});' ''
mutate 'Rule 13: a dungeon takes a traveller before it follows a reload' realm/host/inputs.cc \
  '  FollowReloads();' '  if (input.has_reload()) FollowReloads();'
mutate 'Rule 15: a retirement deletes without looking for visitors' realm/control/private_dungeons.cc \
  '/*force=*/false' '/*force=*/true'
mutate 'Rule 17: a record changes apart from its envelope' realm/control/registrar.cc \
  'post_.Cut(*commit.mutable_post());' \
  'post_.Cut(*commit.mutable_post()); parts_.journal.Append({.records = parked_.TakeWrites()});'
mutate 'Rule 17: what held a recalled character keeps it too' realm/control/entrance.cc \
  'if (!is_whole) parked_.Keep(parked);' ''
mutate 'Rule 17: an edited object is parked again, and stays too' realm/host/parked_edit.cc \
  'core.funnel.Destroy(root);' ''
mutate 'Rule 18: a character is made although one is on its way' realm/control/entrance.cc \
  'parts_.realm.directory->Point(character, receiver);' 'std::ignore = receiver;'
mutate 'Rule 19: a parcel that misses its addressee is dropped' realm/host/dungeon_border.cc \
  'HandOver(traveller);' ''
mutate 'Rule 20: the depot keeps the record of a parcel that it has sent' realm/control/depot.cc \
  'parked_.Erase(traveller.blueprint());' ''
mutate 'Rule 20: the depot is not told of one who is back in play' realm/control/entrance.cc \
  'depot_.OnSent(character);' ''
mutate 'Timers: a missed repeat shifts the phase' dungeon/core.cc \
  '+= ((now - fired.due) / fired.period + 1) * fired.period' '= now + fired.period'
exit "$missed"
