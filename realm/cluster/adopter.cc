#include "realm/cluster/adopter.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/objects/character.h"
#include "task/parallel.h"

namespace realmkeep::cluster {

Adopter::Adopter(Life& life, RealmCore& realm, RegistrarParts parts, Sink sink)
    : life_(life),
      realm_(realm),
      parts_(std::move(parts)),
      sink_(std::move(sink)),
      loop_(realm.node.services->MakeStrand("adopter"), *life.clock) {}

absl::Status Adopter::Start() {
  return loop_.Start([this] { return Work(); });
}

// The registrar goes first, as it has the dungeons of a dead node to hand out.
void Adopter::Adopt(DungeonRunner::Stay stay) {
  loop_.Post([this, stay = std::move(stay)] {
    waiting_.insert(stay.port->id() == kRegistrar ? waiting_.begin() : waiting_.end(), stay);
  });
}

Time Adopter::Work() {
  // Enough to share the cost of a cut, and few enough that the first need not wait for the last.
  constexpr size_t kMostAtOnce = 64;
  if (waiting_.empty()) return kNever;
  if (loop_.now() < retry_at_) return retry_at_;

  std::vector<std::shared_ptr<Adoptee>> adoptees;
  for (size_t i = 0; i < std::min(waiting_.size(), kMostAtOnce); ++i)
    adoptees.push_back(std::make_shared<Adoptee>(Adoptee{waiting_[i]}));
  if (!life_.Survives(Load(adoptees)))
    return retry_at_ = loop_.now() + Milliseconds(limits::kRenewalMs);

  waiting_.erase(waiting_.begin(), waiting_.begin() + std::ssize(adoptees));
  life_.has_new_streams = true;
  std::ranges::for_each(adoptees, sink_);
  return loop_.now();
}

absl::Status Adopter::Load(const std::vector<std::shared_ptr<Adoptee>>& adoptees) {
  const uint64_t mark = life_.directory->Mark();
  RK_ASSIGN_OR_RETURN(std::unique_ptr<Database::Cut> cut, life_.database().OpenCut(life_.identity));

  std::vector<DungeonId> birthplaces;
  for (const std::shared_ptr<Adoptee>& adoptee : adoptees) {
    adoptee->version = cut->version();
    birthplaces.push_back(adoptee->stay.port->id());
    if (birthplaces.back() == kRegistrar)
      birthplaces.insert(birthplaces.end(), {DungeonId::kNone, kBirthplaceOfCharacters});
  }
  RK_ASSIGN_OR_RETURN(const std::vector<DirectoryRow> natives, cut->RowsBornIn(birthplaces));
  life_.directory->Adopt(natives, mark);

  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(std::move(cut)));
  return ParallelFor(adoptees.size(), adoptees.size() > 1 ? parts_.threads : 1,
                     [&](size_t i) { return LoadOne(saved, *adoptees[i]); });
}

absl::Status Adopter::LoadOne(const SavedRealm& saved, Adoptee& adoptee) const {
  const DungeonId id = adoptee.stay.port->id();
  if (id == kRegistrar) {
    RegistrarParts parts = parts_;
    parts.epoch = adoptee.stay.epoch;
    parts.directory = std::make_shared<DirectoryEditor>(*realm_.state.directory);
    parts.has_left = std::make_shared<std::atomic<bool>>(false);
    adoptee.registrar = std::make_unique<Registrar>(std::move(parts), saved.realm());
    return adoptee.registrar->LoadShared(saved);
  }
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(id));
  adoptee.dungeon =
      std::make_unique<DungeonRunner>(realm_.node, realm_.state, *saved.Find(id), adoptee.stay);
  return adoptee.dungeon->Load(*commit);
}

}  // namespace realmkeep::cluster
