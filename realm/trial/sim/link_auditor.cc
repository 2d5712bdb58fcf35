#include "realm/trial/sim/link_auditor.h"

#include <algorithm>

#include "base/check.h"
#include "base/status.h"
#include "dungeon/objects/character.h"
#include "dungeon/save/object_codec.h"
#include "proto/fields.h"
#include "realm/link/identity.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::trial {
namespace {

using Thing = LinkAuditor::Thing;

template <class Message>
Message Decoded(const std::string& bytes) {
  Message message;
  RK_CHECK(message.ParseFromString(bytes));
  return message;
}

void AddThings(const google::protobuf::RepeatedPtrField<proto::Object>& objects,
               const std::string& realm, std::vector<Thing>& things) {
  for (const proto::Object& object : objects) {
    const proto::Passport& passport = object.passport();
    things.push_back(object.has_passport()
                         ? Thing{passport.realm(), {passport.id_high(), passport.id_low()}}
                         : Thing{realm, IdOf(object)});
  }
}

}  // namespace

absl::Status LinkAuditor::OnWrite(const Archipelago::Island& island) {
  RK_ASSIGN_OR_RETURN(censuses_[island.name], Count(island));
  return Judge();
}

// What only the lost part of its past knew of is owed to nobody.
absl::Status LinkAuditor::OnRestore(const Archipelago::Island& island) {
  restored_.insert(island.name);
  RK_ASSIGN_OR_RETURN(censuses_[island.name], Count(island));
  due_.clear();
  for (const Archipelago::Island& each : islands_) {
    const Census& census = censuses_[each.name];
    due_.insert(census.standing.begin(), census.standing.end());
    due_.insert(census.abroad.begin(), census.abroad.end());
    for (const auto& [ticket, things] : census.escrow) due_.insert(things.begin(), things.end());
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*each.store));
    RK_RETURN_IF_ERROR(
        saved.VisitRecords(proto::Record::MANIFEST, [&](const proto::Record& record) {
          const auto manifest = Decoded<proto::link::Manifest>(record.value());
          const std::string& peer = NameOf(record.key());
          const bool is_inward = census.inward.contains(record.key());
          for (const proto::link::Manifest::Thing& thing : manifest.things())
            due_.insert({thing.is_homebound() == is_inward ? each.name : peer, IdOf(thing.id())});
          return absl::OkStatus();
        }));
  }
  return Judge();
}

bool LinkAuditor::has_waiting() const {
  return std::ranges::any_of(censuses_, [](const auto& entry) {
    return entry.second.has_waiting || !entry.second.escrow.empty();
  });
}

const std::string& LinkAuditor::NameOf(std::string_view key_in_hex) const {
  return std::ranges::find_if(islands_,
                              [&](const Archipelago::Island& island) {
                                return key_in_hex.starts_with(links::Hex(island.key));
                              })
      ->name;
}

absl::StatusOr<LinkAuditor::Census> LinkAuditor::Count(const Archipelago::Island& island) const {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*island.store));
  Census census;
  std::map<DungeonId, proto::PostCommit> posts;
  for (const proto::DungeonRecord* record : saved.Dungeons()) {
    RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(*record)));
    AddThings(commit->objects(), island.name, census.standing);
    posts[IdOf(*record)] = commit->post();
  }
  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(saved, std::move(posts)));
  for (const InFlight& envelope : in_flight)
    AddThings(envelope.blueprint().objects(), island.name, census.standing);
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& parked) {
    const proto::Crossing& crossing = parked.crossing();
    if (crossing.has_offer()) {
      const Ticket ticket{Decoded<proto::link::Offer>(crossing.offer()).ticket(),
                          NameOf(links::Hex(crossing.key()))};
      AddThings(parked.objects(), island.name, census.escrow[ticket]);
    } else {
      AddThings(parked.objects(), island.name, census.standing);
      census.has_waiting |=
          parked.has_crossing() && !(crossing.is_landing() && IsCharacter(IdOf(parked.objects(0))));
    }
    return absl::OkStatus();
  }));
  RK_RETURN_IF_ERROR(CountRecords(saved, island.name, census));
  return census;
}

absl::Status LinkAuditor::CountRecords(const SavedRealm& saved, const std::string& name,
                                       Census& census) const {
  using proto::Record;
  RK_RETURN_IF_ERROR(saved.VisitRecords(Record::VERDICT, [&](const Record& record) {
    const auto entry = Decoded<proto::LedgerEntry>(record.value());
    census.ledger[{entry.verdict().ticket(), NameOf(record.key())}] = entry.verdict().is_accepted();
    if (entry.is_inward()) census.inward.insert(record.key());
    return absl::OkStatus();
  }));
  RK_RETURN_IF_ERROR(saved.VisitRecords(Record::LINK, [&](const Record& record) {
    const auto link = Decoded<proto::LinkRecord>(record.value());
    census.is_mending |= link.has_replaying() || link.is_unchecked();
    if (link.horizon_ms() > 0) census.has_pruned.insert(NameOf(record.key()));
    for (const proto::link::Offer& obituary : link.obituaries())
      census.escrow.try_emplace({obituary.ticket(), NameOf(record.key())});
    return absl::OkStatus();
  }));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> abroad, saved.Abroad());
  for (const ObjectId id : abroad) census.abroad.push_back({name, id});
  return absl::OkStatus();
}

std::set<std::string> LinkAuditor::Forgetful() const {
  std::set<std::string> names;
  for (const auto& [name, census] : censuses_) {
    for (const auto& [ticket, is_accepted] : census.ledger) {
      const Census& other = censuses_.at(ticket.second);
      const Ticket theirs{ticket.first, name};
      if (!other.ledger.contains(theirs) && !other.escrow.contains(theirs) &&
          !other.has_pruned.contains(name)) {
        names.insert(ticket.second);
      }
    }
  }
  return names;
}

absl::Status LinkAuditor::Judge() {
  for (const Archipelago::Island& island : islands_) censuses_.try_emplace(island.name);
  const std::set<std::string> forgetful = Forgetful();
  for (const std::string& name : forgetful) {
    if (!was_restored(name))
      return Damaged("{} has no trace of a crossing, and was not restored", name);
  }
  std::vector<Thing> things;
  is_promised_ = forgetful.empty();
  for (const auto& [name, census] : censuses_) {
    is_promised_ &= !census.is_mending;
    things.insert(things.end(), census.standing.begin(), census.standing.end());
    for (const auto& [ticket, held] : census.escrow) {
      const std::map<Ticket, bool>& ledger = censuses_.at(ticket.second).ledger;
      const auto verdict = ledger.find({ticket.first, name});
      if (verdict == ledger.end() || !verdict->second)
        things.insert(things.end(), held.begin(), held.end());
    }
  }
  seen_.insert(things.begin(), things.end());
  if (!is_promised_) return absl::OkStatus();

  ++audits_;
  std::ranges::sort(things);
  if (const auto twin = std::ranges::adjacent_find(things); twin != things.end())
    return Damaged("{} of {} stands twice", twin->id.ToString(), twin->home);
  for (const auto& [name, census] : censuses_)
    due_.insert(census.abroad.begin(), census.abroad.end());
  for (const Thing& thing : due_) {
    if (!std::ranges::binary_search(things, thing) && !doomed_.contains(thing))
      return Damaged("{} of {} is lost", thing.id.ToString(), thing.home);
  }
  due_.insert(things.begin(), things.end());
  return absl::OkStatus();
}

}  // namespace realmkeep::trial
