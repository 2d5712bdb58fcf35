#include "tools/realm-load/link/census.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/status.h"
#include "dungeon/core.h"
#include "dungeon/save/object_codec.h"
#include "proto/link_state.pb.h"
#include "realm/report/audit.h"
#include "realm/report/dump.h"
#include "realm/store/saved_realm.h"
#include "realm/store/sqlite_store.h"
#include "realm/trial/couriers.h"
#include "tools/realm-load/cluster/await.h"

namespace realmkeep::load {
namespace {

using Tickets = std::set<std::string>;

absl::StatusOr<SavedRealm> SoundCutOf(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(auto reader, OpenSqliteReader(StateFileOf(world)));
  RK_ASSIGN_OR_RETURN(SavedRealm saved, SavedRealm::Open(std::move(reader)));
  RK_RETURN_IF_ERROR(AuditRealm(saved).status());
  return saved;
}

// Counts the verdicts that the realm has given, and returns the tickets that it has accepted.
absl::StatusOr<Tickets> CountVerdicts(const SavedRealm& saved, PairCensus& census) {
  Tickets accepted;
  RK_RETURN_IF_ERROR(saved.VisitRecords(proto::Record::VERDICT, [&](const proto::Record& record) {
    proto::LedgerEntry entry;
    if (!entry.ParseFromString(record.value())) return Damaged("a verdict does not parse");
    if (!entry.is_inward()) return absl::OkStatus();
    if (entry.verdict().is_accepted()) accepted.insert(entry.verdict().ticket());
    ++(entry.verdict().is_accepted() ? census.crossings : census.refusals);
    return absl::OkStatus();
  }));
  return accepted;
}

// Counts those in escrow, and returns the local ids of all that the other realm has accepted.
absl::StatusOr<std::set<ObjectId>> CountEscrow(const SavedRealm& saved, const Tickets& accepted,
                                               PairCensus& census) {
  std::set<ObjectId> departed;
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& traveller) {
    if (!traveller.crossing().has_offer()) return absl::OkStatus();
    ++census.in_escrow;
    proto::link::Offer offer;
    if (!offer.ParseFromString(traveller.crossing().offer()))
      return Damaged("an offer does not parse");
    if (!accepted.contains(offer.ticket())) return absl::OkStatus();
    ++census.in_both;
    for (const proto::Object& object : traveller.objects()) departed.insert(IdOf(object));
    return absl::OkStatus();
  }));
  return departed;
}

absl::Status CountObjects(const SavedRealm& saved, Side side, const std::set<ObjectId>& departed,
                          PairCensus& census) {
  return VisitSaved(saved, std::nullopt, [&](const DungeonCore& core) {
    for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
      if (!core.table.live(slot) || departed.contains(core.table.id(slot))) continue;
      if (const Passport* const passport = core.table.PassportOf(slot)) {
        census.natives[OtherThan(side)].push_back(passport->id);
      } else {
        census.natives[side].push_back(core.table.id(slot));
      }
    }
  });
}

absl::StatusOr<std::set<ObjectId>> ParkedIn(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SoundCutOf(world));
  std::set<ObjectId> roots;
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& traveller) {
    roots.insert(IdOf(traveller.objects(0)));
    return absl::OkStatus();
  }));
  return roots;
}

}  // namespace

absl::StatusOr<PairCensus> PairCensus::Take(const LinkedPair& pair) {
  PairCensus census;
  std::array<SavedRealm, kSides.size()> cuts;
  for (const Side side : kSides) {
    absl::StatusOr<SavedRealm> cut = SoundCutOf(pair.WorldOf(side));
    RK_RETURN_IF_ERROR(Within(fmt::format("the {}", NameOf(side)), cut.status()));
    cuts[side] = *std::move(cut);
  }
  for (const Side side : kSides) {
    RK_ASSIGN_OR_RETURN(const Tickets accepted, CountVerdicts(cuts[OtherThan(side)], census));
    RK_ASSIGN_OR_RETURN(const auto departed, CountEscrow(cuts[side], accepted, census));
    RK_RETURN_IF_ERROR(CountObjects(cuts[side], side, departed, census));
  }
  for (std::vector<ObjectId>& ids : census.natives) std::ranges::sort(ids);
  return census;
}

absl::Status PairCensus::CompareWith(const PairCensus& before) const {
  for (const Side side : kSides) {
    RK_RETURN_IF_ERROR(Within(fmt::format("of the {}'s natives", NameOf(side)),
                              trial::CompareIds(before.natives[side], natives[side])));
  }
  return absl::OkStatus();
}

absl::Status AwaitUnparking(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(std::set<ObjectId> waiting, ParkedIn(world));
  return Await("the parked travellers to move on", [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(const std::set<ObjectId> parked, ParkedIn(world));
    std::erase_if(waiting, [&](ObjectId id) { return !parked.contains(id); });
    if (waiting.empty()) return absl::OkStatus();
    return Unavailable("{} is stuck", waiting.begin()->ToString());
  });
}

}  // namespace realmkeep::load
