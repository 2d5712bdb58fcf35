#!/usr/bin/env bash
# Shows that the simulator's checkers bite. In a copy of the checkout, it breaks one rule of
# docs/architecture.md, cluster-architecture.md or link-protocol.md at a time, and fails unless
# `realm-load simulate` then does. With an argument, it breaks only those whose names match that.
set -euo pipefail
readonly wanted=${1:-.}
cd -P "$(dirname "${BASH_SOURCE[0]}")/.."
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents --target-directory "$copy"
cd "$copy"
source third_party/toolchain.sh
configure build -DREALMKEEP_TESTS=OFF -DREALMKEEP_WEB=OFF

build() { cmake --build build --target realm-load >build.log; }
simulate() { build/bin/realm-load simulate "${simulation[@]}" 2>&1; }

missed=0

# choose OPTION... names the simulation for the mutations that follow.
choose() {
  simulation=("$@")
  build || die "$(<build.log)"
  simulate >/dev/null || die "The simulator fails with no rule broken."
}

# mutate RULE FILE OLD NEW counts a catch only if a simulation ran, and named the seed that failed.
mutate() {
  local sound verdict
  sound=$(<"$2")
  [[ $sound == *"$3"* ]] || die "$2 no longer has: $3"
  [[ $1 =~ $wanted ]] || return 0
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

choose --seeds 500
mutate 'Rule 2: envelopes are posted although their commit has no place' realm/host/runner.cc \
  'if (commits) committer_.Commit();' 'commits ? committer_.Commit() : post_.OnPlaced();'
mutate 'Rule 3: a batch that fails is skipped' realm/store/journal.cc \
  'if (!status.ok()) return;' ''
mutate 'Rule 4: a reader counts outbox entries that their receiver has taken' \
  realm/store/saved_realm.cc 'if (envelope.number() <= marks[{receiver, sender}]) continue;' ''
mutate 'Rule 6: outboxes are not sent again after a crash' task/post/post_office.cc \
  $'epoch();\n    PostWhatFits(*peer);' 'epoch();'
mutate 'Rule 6: a receiver forgets what it has taken' task/post/post_office.cc \
  'peer.taken = entry.taken();' ''
mutate 'Rule 9: a stop does not wait for envelopes on their way in' realm/host/runner.cc \
  'port()->drained()' 'true'
mutate 'Rule 11: departure does not point the directory at the destination' \
  realm/host/dungeon_border.cc 'committer_.directory().Point(id, dungeon);' 'std::ignore = std::pair(id, dungeon);'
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
  'parts_.directory->Point(character, receiver);' 'std::ignore = receiver;'
mutate 'Rule 19: a parcel that misses its addressee is dropped' realm/host/dungeon_border.cc \
  'HandOver(traveller);' ''
mutate 'Rule 20: the depot keeps the record of a parcel that it has sent' realm/control/depot.cc \
  'parked_.Erase(traveller.blueprint());' ''
mutate 'Rule 20: the depot is not told of one who is back in play' realm/control/entrance.cc \
  'depot_.OnSent(character);' ''
mutate 'Timers: a missed repeat shifts the phase' dungeon/core.cc \
  '+= ((now - fired.due) / fired.period + 1) * fired.period' '= now + fired.period'

choose --cluster --seeds 500
mutate 'Rule C1: a node mints ids with the boot number of an earlier one' realm/host/runner.cc \
  'record.name(), node.boot,' 'record.name(), 1,'
mutate 'Rule C2: a batch of unknown outcome is repeated under a new number' realm/cluster/node_store.cc \
  'return version.status();' '++saved_batches_; return version.status();'
mutate 'Rule C3: an envelope leaves its node before it is durable' realm/cluster/relay.cc \
  'mesh_.SendWhenDurable(node_, message);' 'mesh_.Send(node_, message);'
mutate 'Rule C3: envelopes are not sent again to a new owner' task/post/post_office.cc \
  'peer->posted = peer->cleared;' ''
mutate 'Rule C4: a node takes a message although it is behind its sender' realm/cluster/mesh.cc \
  ' && peer.held.front().first <= version_' ''
mutate 'Rule C5: the database takes a batch from another era' realm/cluster/memory_database.cc \
  'if (self.era != era_) return Outdated();' ''
mutate 'Rule C7: the dungeons of a node that drains are handed out before it is fenced' \
  realm/control/placement.cc 'survey.draining.push_back(id);' 'survey.orphans.push_back(id);'
mutate 'Rule C9: a dungeon migrates without a last commit' realm/host/committer.cc \
  '  Append({.owners' '  node_.journal.Append({.on_durable = on_durable_, .owners'
mutate 'Rule C10: an adopter does not read where its natives are' realm/cluster/adopter.cc \
  'life_.directory->Adopt(natives, mark);' 'std::ignore = mark;'
mutate 'Rule C12: a dungeon stops before all are vouched for' realm/control/closer.cc \
  'if (job->unvouched.empty())' 'if (true)'
mutate 'Rule C13: rows are not saved with their commit' realm/host/committer.cc \
  'entry.rows = directory_.TakeRows();' 'directory_.TakeRows();'
mutate 'Rule C13: the cache drops entries for what was born on its node' \
  realm/directory/directory_cache.cc '|| !last.second' '|| true'
mutate 'Rule C14: a row replaces a newer entry' realm/directory/directory_cache.cc \
  'if (!entry.IsBehind(mark)) return;' ''
mutate 'Rule C14: a letter comes back on the word of a cached entry' task/post/letter_desk.cc \
  'if (!bag.doubt.Confirms(directory_, target, where))' 'if (false)'
mutate 'Rule C16: a character runs a command that is not above its stamp' realm/host/seats.cc \
  'if (next <= StampOf(core, slot)) return false;' ''
mutate 'Rule C17: a reload does not journal its sources' realm/control/reloader.cc \
  'commit.set_sources(' 'std::ignore = ('

choose --links --seeds 500
mutate 'Rules L1 and L2: offers and verdicts leave before they are durable' realm/link/link.cc \
  'desk_.Answer(std::exchange(session_->collector, nullptr), answer);' \
  'std::exchange(session_->collector, nullptr)(Desk::ResultOf(answer));'
mutate 'Rule L1: escrow is released when the connection ends' realm/link/link.cc \
  'held.is_offered = false;' \
  'if (held.root) return Withdraw(ObjectId(held.root), Missed()).IgnoreError();'
mutate 'Rule L2: a refusal is not remembered' realm/link/arrivals.cc \
  'ledger_.Add(ruling, /*is_inward=*/true, "");' ''
mutate 'Rule L6: a restored realm counts its boots from the backup' realm/boot.cc \
  'number = std::max(number,' 'std::ignore = std::max(number,'
mutate 'Rule L8: a forgotten verdict is passed over' realm/link/agreement.cc \
  'if (record_.consent() == 0) {' 'if (record_.consent() == 0) { return true;'
mutate 'Rule L9: a replay leaves in play what had left' realm/link/agreement.cc \
  'if (!is_out) return false;' 'if (!is_out) break;'
mutate 'Rule L10: a replay brings home what another link has abroad' realm/link/arrivals.cc \
  'return OtherHostOf(IdOf(object)) == nullptr;' 'return true;'
mutate 'Rule L10: a link opens before the others have been read' realm/link/agreement.cc \
  ' && FirstUnchecked() == nullptr' ''
mutate 'Rule L11: verdicts are dropped that the peer has not confirmed' realm/link/link.cc \
  'ledger_.Prune(standing.known(),' 'ledger_.Prune(ledger_.last(),'
exit "$missed"
