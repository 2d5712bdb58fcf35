#include "realm/trial/sim/link_simulation.h"

#include <algorithm>

#include "base/status.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "proto/sources.pb.h"
#include "realm/control/registrar.h"
#include "realm/link/identity.h"
#include "realm/link/office.h"
#include "realm/report/audit.h"
#include "realm/store/saved_realm.h"
#include "realm/trial/sim/archipelago.h"
#include "realm/trial/sim/auditor.h"
#include "realm/trial/sim/link_auditor.h"

namespace realmkeep::trial {
namespace {

using Island = Archipelago::Island;
using LinkChange = proto::admin::LinkRequest;

constexpr int kLinkSteps = 150;
constexpr uint64_t kCharactersOfIsland = 2;
constexpr const char* kIslandDungeons[] = {"a", "b"};

class LinkSimulation {
 public:
  LinkSimulation(uint64_t seed, LinkCounts& counts)
      : random_(seed),
        counts_(counts),
        sea_(random_.Below(2) == 0 ? std::vector<std::string>{"east", "west"}
                                   : std::vector<std::string>{"east", "west", "north"},
             random_.Next()),
        has_restores_(random_.Below(3) != 0) {}

  absl::Status Run() {
    ++counts_[islands().size() == 2 ? "seeds_of_two_realms" : "seeds_of_three_realms"];
    // With one realm that cannot be called, as behind a router.
    const uint64_t hidden = random_.Below(islands().size() + 1);
    for (Island& island : islands()) {
      Author(island, hidden < islands().size() ? &islands()[hidden] : nullptr);
      Watch(island);
      RK_RETURN_IF_ERROR(Boot(island));
    }
    sea_.executor().RunFor(Milliseconds(600));
    sea_.weather = {.loss = random_.Below(3) * 2, .delay = random_.Below(3) * 3};
    for (int step = 0; step < kLinkSteps && verdict_.ok(); ++step) {
      RK_RETURN_IF_ERROR(Act(Pick(islands())));
      sea_.executor().RunFor(Duration(random_.Below(random_.Below(8) == 0 ? 600'000 : 20'000)));
    }
    RK_RETURN_IF_ERROR(verdict_);
    return Drain();
  }

 private:
  std::deque<Island>& islands() { return sea_.islands(); }
  template <class Range>
  std::ranges::range_reference_t<Range> Pick(Range& range) {
    return range[random_.Below(std::size(range))];
  }

  Island& Other(const Island& island) {
    Island& other = Pick(islands());
    return &other != &island ? other : Other(island);
  }

  static ObjectId CharacterOfIsland(uint64_t number) {
    return ObjectId::Mint(kBirthplaceOfCharacters, 1, number);
  }

  void Author(Island& island, const Island* hidden) {
    Logic logic;
    logic.manners.start = {"a"};
    for (const Island& other : islands()) {
      if (&other == &island) continue;
      proto::LinkTerms terms = Archipelago::TermsFor(other);
      if (&other == hidden) terms.clear_url();
      terms.set_admits(0, "thing");
      terms.set_visitors(random_.Below(4) == 0 ? 4 : 100);
      terms.set_per_second(random_.Below(4) == 0 ? 5 : 1000);
      // Verdicts are then pruned as early as the protocol allows.
      if (!has_restores_) terms.set_ledger_days(0);
      logic.links[other.name] = std::make_shared<proto::LinkTerms>(terms);
    }
    island.game.author = [logic](Content& content) {
      content.Define("thing", {});
      content.Define("contraband", {});
      for (const char* dungeon : kIslandDungeons) content.Place(dungeon, {"thing"}, {});
      content.logic = logic;
    };
  }

  void Watch(Island& island) {
    island.store->after_write = [this, &island] { verdict_.Update(auditor_.OnWrite(island)); };
  }

  absl::Status Boot(Island& island) {
    RK_RETURN_IF_ERROR(Within(island.name, sea_.Boot(island)));
    for (uint64_t i = 0; i < kCharactersOfIsland; ++i)
      island.realm->state.directory->PutAccount({fmt::format("p{}", i), CharacterOfIsland(i)});
    return absl::OkStatus();
  }

  absl::Status Act(Island& island) {
    if (island.realm == nullptr) return random_.Below(2) == 0 ? Boot(island) : absl::OkStatus();
    const uint64_t roll = random_.Below(100);
    if (roll < 52) {
      Play(island);
    } else if (roll < 70) {
      LogIn(island);
    } else if (roll < 80) {
      Consent(island);
    } else if (roll < 84) {
      Administer(island);
    } else {
      return Disturb(island);
    }
    return absl::OkStatus();
  }

  void Play(Island& island) {
    const auto act = [this, &island](Dungeon& dungeon) {
      std::vector<GameObject> objects = dungeon.Objects();
      const uint64_t roll = random_.Below(20);
      if (objects.empty() || roll < 3) return Spawn(island, dungeon);
      const auto character = std::ranges::find_if(objects, IsCharacter, &GameObject::id);
      const GameObject it =
          character != objects.end() && random_.Below(3) == 0 ? *character : Pick(objects);
      const GameObject other = Pick(objects);
      const std::optional<Passport> passport = it.passport();
      if (roll < 6) {
        if (!IsCharacter(it.id())) it.Move(Place::Inside(other));
      } else if (roll < 7) {
        it.Move(Position());
      } else if (roll < 9) {
        it.Transfer({Pick(kIslandDungeons)});
      } else if (roll < (passport ? 14 : 10) && IsCharacter(it.id()) && it.children().empty()) {
        auditor_.Doom(passport ? LinkAuditor::Thing{passport->realm, passport->id}
                               : LinkAuditor::Thing{island.name, it.id()});
        it.Remove();
      } else if (roll < 11) {
        IsCharacter(it.id()) ? void(it.Park()) : it.Deliver(CharacterOfIsland(0)).IgnoreError();
      } else {
        it.Transfer({.realm = passport && roll > 11 ? passport->realm : Other(island).name});
      }
    };
    island.realm->Post(Pick(kIslandDungeons), act).IgnoreError();
  }

  void Spawn(const Island& island, Dungeon& dungeon) {
    const ObjectId id =
        dungeon.Spawn(random_.Below(6) == 0 ? "contraband" : "thing", Position()).value().id();
    if (auditor_.has_seen({island.name, id}))
      verdict_.Update(Damaged("{} has minted {} twice", island.name, id.ToString()));
  }

  // As a lobby would, for one of its own players or for a guest.
  void LogIn(Island& island) {
    ObjectId character = CharacterOfIsland(random_.Below(kCharactersOfIsland));
    proto::Petition petition;
    proto::Petition::Entry& entry = *petition.mutable_entry();
    entry.mutable_at()->set_dungeon("a");
    if (random_.Below(2) == 0) {
      entry.set_home(Other(island).key);
      character = links::VisitorId(entry.home(), character);
    } else if (island.realm->state.directory->EntryOf(character) == DungeonId::kNone) {
      entry.mutable_made()->set_prototype("thing");
    }
    SetId(character, *petition.mutable_object());
    Registrar::Ask(island.realm->state, petition, [this](const Reply::Result& result) {
      if (result.ok()) ++counts_[result->has_link() ? "players_sent_onward" : "logins"];
    });
  }

  void Change(Island& island, const std::string& link, LinkChange::Change change,
              const char* count) {
    proto::LinkPetition petition;
    petition.mutable_change()->set_name(link);
    petition.mutable_change()->set_change(change);
    links::Petition(island.realm->state, petition, [this, count](const auto& answer) {
      if (answer.ok() && count != nullptr) ++counts_[count];
    });
  }

  // Its owner agrees to any replay.
  void Consent(Island& island) {
    proto::LinkPetition petition;
    petition.mutable_list();
    links::Petition(island.realm->state, petition, [this, &island](const auto& answer) {
      for (const proto::admin::LinkReply& link : answer->links().links()) {
        if (link.last_trouble().starts_with("bad input"))
          verdict_.Update(
              Damaged("{} blames {} for {}", island.name, link.name(), link.last_trouble()));
        if (link.state() != "restored") continue;
        if (!auditor_.was_restored(island.name))
          verdict_.Update(Damaged("{} was not restored, and is asked to replay", island.name));
        Change(island, link.name(), LinkChange::REPLAY, "replays");
      }
    });
  }

  void Administer(Island& island) {
    const uint64_t roll = random_.Below(6);
    const Done nothing = [](const absl::Status& /*outcome*/) {};
    if (roll == 0) {
      Change(island, Other(island).name, LinkChange::CLOSE, "closings");
    } else if (roll == 1) {
      proto::LinkPetition petition;
      SetId(CharacterOfIsland(random_.Below(kCharactersOfIsland)), *petition.mutable_send_home());
      links::Petition(island.realm->state, petition,
                      [this](const auto& answer) { counts_["summonses"] += answer.ok() ? 1 : 0; });
    } else if (roll == 2) {
      island.realm->Stop(Pick(kIslandDungeons), nothing);
    } else {
      for (const char* dungeon : kIslandDungeons) island.realm->Start(dungeon, nothing);
    }
  }

  absl::Status Disturb(Island& island) {
    const Time soon = sea_.clock().Now() + Duration(random_.Below(500'000));
    switch (random_.Below(8)) {
      case 0:
        ++counts_["crashes"];
        sea_.Crash(island);
        break;
      case 1:
        sea_.CutLine();
        break;
      case 2:
        island.process->Stall("journal", soon);
        break;
      case 3:
        random_.Below(2) == 0 ? island.process->Freeze(soon)
                              : void(island.store->failures_ahead = 1);
        break;
      case 4:
      case 5: {
        RK_ASSIGN_OR_RETURN(backups_[island.name].emplace_back(), Archipelago::BackUp(island));
        break;
      }
      default:
        return Restore(island);
    }
    return absl::OkStatus();
  }

  // It keeps to what docs/links.md makes a promise about.
  absl::Status Restore(Island& island) {
    std::vector<Store::Batch>& backups = backups_[island.name];
    const bool has_third = islands().size() > 2;
    if (!has_restores_ || backups.empty() ||
        (has_third && !auditor_.is_promised() && last_restored_ != &island))
      return absl::OkStatus();
    backups.resize(1 + random_.Below(backups.size()));
    RK_RETURN_IF_ERROR(sea_.Restore(island, backups.back(), has_third || random_.Below(2) == 0));
    last_restored_ = &island;
    ++counts_["restores"];
    Watch(island);
    return auditor_.OnRestore(island);
  }

  // Whether every link is open, and has nothing in escrow.
  absl::StatusOr<bool> Reopen(Island& island, std::string& why_not) {
    for (const char* dungeon : kIslandDungeons)
      island.realm->Start(dungeon, [](const absl::Status&) {});
    Consent(island);
    proto::LinkPetition petition;
    petition.mutable_list();
    RK_ASSIGN_OR_RETURN(const proto::LinkAnswer answer, sea_.Ask(island, petition));
    bool is_quiet = true;
    for (const proto::admin::LinkReply& link : answer.links().links()) {
      if (link.state() == "open" && link.escrow() == 0) continue;
      is_quiet = false;
      why_not = fmt::format("{} has its link to {} {}, with {} in escrow: {}", island.name,
                            link.name(), link.state(), link.escrow(), link.reason());
      if (link.state().starts_with("clos")) Change(island, link.name(), LinkChange::OPEN, nullptr);
    }
    return is_quiet;
  }

  absl::Status Drain() {
    constexpr int kMostRounds = 200;
    sea_.weather = {};
    for (Island& island : islands()) {
      if (island.realm == nullptr) RK_RETURN_IF_ERROR(Boot(island));
    }
    std::string why_not;
    for (int round = 0, quiet_rounds = 0; quiet_rounds < 3; ++round) {
      RK_RETURN_IF_ERROR(verdict_);
      if (round == kMostRounds) return Damaged("it never drains: {}", why_not);
      sea_.executor().RunFor(Milliseconds(700));
      bool is_quiet = auditor_.is_promised() && !auditor_.has_waiting();
      if (!is_quiet) why_not = "a traveller or a verdict is left over";
      for (Island& island : islands()) {
        RK_ASSIGN_OR_RETURN(const bool is_open, Reopen(island, why_not));
        is_quiet &= is_open;
      }
      quiet_rounds = is_quiet ? quiet_rounds + 1 : 0;
    }
    for (Island& island : islands()) RK_RETURN_IF_ERROR(Tally(island));
    counts_["durable_states_audited"] += auditor_.audits();
    counts_["lost_frames"] += sea_.lost_frames;
    counts_["connections"] += sea_.lines;
    return verdict_;
  }

  absl::Status Tally(const Island& island) {
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*island.store));
    RK_RETURN_IF_ERROR(Within(island.name, AuditRealm(saved).status()));
    RK_ASSIGN_OR_RETURN(const uint32_t hash, HashOfSaved(saved));
    counts_["state_hash"] += hash;
    RK_RETURN_IF_ERROR(saved.VisitRecords(proto::Record::LINK, [&](const proto::Record& record) {
      proto::LinkRecord link;
      link.ParseFromString(record.value());
      counts_["crossings"] += link.received();
      counts_["ledgers_pruned"] += link.horizon_ms() > 0 ? 1 : 0;
      return absl::OkStatus();
    }));
    RK_RETURN_IF_ERROR(
        saved.VisitRecords(proto::Record::MANIFEST, [&](const proto::Record& record) {
          proto::link::Manifest manifest;
          manifest.ParseFromString(record.value());
          counts_["obituaries_in_ledgers"] += manifest.is_obituary() ? 1 : 0;
          return absl::OkStatus();
        }));
    return saved.VisitRecords(proto::Record::VERDICT, [&](const proto::Record& record) {
      proto::LedgerEntry entry;
      entry.ParseFromString(record.value());
      counts_["refusals_in_ledgers"] += entry.is_inward() && !entry.verdict().is_accepted() ? 1 : 0;
      return absl::OkStatus();
    });
  }

  Random random_;
  LinkCounts& counts_;
  absl::Status verdict_;
  Archipelago sea_;
  const bool has_restores_;
  LinkAuditor auditor_{sea_.islands()};
  // By the island's name, the oldest first.
  std::map<std::string, std::vector<Store::Batch>> backups_;
  const Island* last_restored_ = nullptr;
};

}  // namespace

absl::Status SimulateLinks(uint64_t seed, LinkCounts& counts) {
  return Within(fmt::format("seed {}", seed), LinkSimulation(seed, counts).Run());
}

}  // namespace realmkeep::trial
