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
configure build -DREALMKEEP_TESTS=OFF -DREALMKEEP_WERROR=ON

build() { cmake --build build --target realm-load >build.log || die "$(<build.log)"; }
simulate() { build/bin/realm-load simulate --seeds 500 2>&1; }

missed=0

# mutate RULE FILE OLD NEW
mutate() {
  local sound verdict
  sound=$(<"$2")
  [[ $sound == *"$3"* ]] || die "$2 no longer has: $3"
  printf '%s\n' "${sound/"$3"/"$4"}" >"$2"
  build
  if verdict=$(simulate); then
    printf 'MISSED  %s\n' "$1"
    missed=1
  else
    printf 'caught  %s\n        %s\n' "$1" "$(grep -oP 'realm-load: \K[^;]*' <<<"$verdict")"
  fi
  printf '%s\n' "$sound" >"$2"
}

build
simulate >/dev/null || die "The simulator fails with no rule broken."

mutate 'Rule 2: envelopes are posted although their commit has no place' realm/runner.cc \
  'if (possible) Commit();' 'possible ? Commit() : post_.OnPlaced();'
mutate 'Rule 3: a batch that fails is skipped' realm/store/journal.cc \
  'if (!status.ok()) return;' ''
mutate 'Rule 4: a reader counts outbox entries that their receiver has taken' \
  realm/store/saved_realm.cc 'if (envelope.number() <= marks[{receiver, sender}]) continue;' ''
mutate 'Rule 6: outboxes are not sent again after a crash' task/post/post_office.cc \
  $'    }\n    PostWhatFits(*link);' '    }'
mutate 'Rule 6: a receiver forgets what it has taken' task/post/post_office.cc \
  'link.taken = entry.taken();' ''
mutate 'Rule 9: a stop does not wait for envelopes on their way in' realm/runner.cc \
  'port_->drained()' 'true'
mutate 'Rule 11: departure does not point the directory at the destination' realm/runner.cc \
  'realm_.directory->Point(id, dungeon);' 'std::ignore = std::pair(id, dungeon);'
mutate 'Rule 12: a letter overtakes earlier ones' task/post/letter_desk.cc \
  'bag.letters.push_back(std::move(letter));' \
  'bag.letters.insert(bag.letters.begin() + std::max(bag.saved, bag.in_flight), std::move(letter));'
mutate 'Rule 12: a letter that cannot be delivered is dropped' task/post/letter_desk.cc \
  'Write(writer, std::move(letter));' 'std::ignore = writer;'
mutate 'Rule 13: a catalog is published but not journalled' realm/reloader.cc \
  'realm_.journal.Append({.realm_commit = commit.SerializeAsString()});' ''
mutate 'Rule 13: a dungeon takes a traveller before it follows a reload' realm/runner.cc \
  $'heard of a reload first.\n  FollowReloads();' ''
mutate 'Rule 15: a retirement deletes without looking for visitors' realm/private_dungeons.cc \
  '/*force=*/false' '/*force=*/true'
mutate 'Timers: a missed repeat shifts the phase' dungeon/core.cc \
  '+= ((now - fired.due) / fired.period + 1) * fired.period' '= now + fired.period'
exit "$missed"
