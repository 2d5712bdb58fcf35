#include "realm/trial/sim/archipelago.h"

#include <algorithm>
#include <array>

#include "base/check.h"
#include "base/status.h"
#include "proto/sources.pb.h"
#include "realm/link/identity.h"
#include "realm/link/office.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::trial {

struct Archipelago::Line {
  struct End {
    // Its realm is the one that the line was made with.
    bool is_alive() const { return island->realm != nullptr && island->life == life; }

    Island* island = nullptr;
    uint64_t life = 0;
    // When the last that was sent to it arrives.
    Time busy_until;
    // Nothing more reaches it.
    bool is_deaf = false;
  };

  uint64_t number = 0;
  std::array<End, 2> ends;
};

class Archipelago::Postman final : public Actor {
 public:
  explicit Postman(Archipelago& sea) : sea_(sea) {}

  Time RunTurn() override {
    auto& under_way = sea_.under_way_;
    while (under_way.begin()->first <= sea_.clock_->Now())
      under_way.extract(under_way.begin()).mapped()();
    return under_way.begin()->first;
  }

 private:
  Archipelago& sea_;
};

Archipelago::Archipelago(const std::vector<std::string>& names, uint64_t seed)
    : random_(seed),
      executor_(std::make_shared<SimulatedExecutor>(clock_, random_.Next())),
      postman_(executor_->MakeStrand("postman")) {
  // Boot numbers go by the date.
  clock_->AdvanceTo(Time(std::chrono::years(57)));
  for (const std::string& name : names) {
    Island& island = islands_.emplace_back(Island{name, links::DigestOf(name)});
    island.key = links::PublicKeyOf(island.secret);
    RK_CHECK(links::SaveSecret(*island.store, island.secret).ok());
  }
  MakeCalls();
  RK_CHECK(postman_->Start(std::make_unique<Postman>(*this)).ok());
}

Archipelago::~Archipelago() {
  for (Island& island : islands_) island.realm.reset();
  executor_->Halt();
}

proto::LinkTerms Archipelago::TermsFor(const Island& other) {
  proto::LinkTerms terms;
  terms.set_name(other.name);
  terms.set_key(other.key);
  terms.set_url("http://" + other.name);
  terms.add_admits("*");
  terms.set_dungeon("a");
  return terms;
}

absl::Status Archipelago::Boot(Island& island) {
  Crash(island);
  island.process = std::make_shared<Process>(executor_, *clock_);
  ++island.life;
  RK_ASSIGN_OR_RETURN(island.realm, trial::Boot({.clock = clock_,
                                                 .store = island.store,
                                                 .dungeons = island.process,
                                                 .services = island.process,
                                                 .seed = random_.Next(),
                                                 .journal_room = {.min_compaction_bytes = 4096}},
                                                island.game));
  return absl::OkStatus();
}

// Now and then the machine goes with it, and the other ends hear nothing.
void Archipelago::Crash(Island& island) {
  for (const std::weak_ptr<Line>& each : lines_) {
    const std::shared_ptr<Line> line = each.lock();
    for (int end = 0; line != nullptr && end < 2; ++end) {
      if (line->ends[end].island == &island && line->ends[end].is_alive() && !Happens(weather.loss))
        HangUp(line, end);
    }
  }
  island.realm.reset();
}

absl::StatusOr<Store::Batch> Archipelago::BackUp(const Island& island) {
  RK_ASSIGN_OR_RETURN(const std::unique_ptr<StoreReader> cut, island.store->OpenReader());
  Store::Batch backup;
  for (const DungeonId stream : cut->Streams()) {
    RK_ASSIGN_OR_RETURN(const std::vector<Blob> blobs, cut->Read(stream));
    backup.snapshots.push_back(blobs.front());
    backup.journal.insert(backup.journal.end(), blobs.begin() + 1, blobs.end());
  }
  for (uint32_t kind = 0; kind < proto::Record::Kind_ARRAYSIZE; ++kind) {
    RK_RETURN_IF_ERROR(cut->VisitRecords(kind, [&](const RecordKey& key, const Blob& blob) {
      backup.records[key] = blob;
      return absl::OkStatus();
    }));
  }
  return backup;
}

absl::Status Archipelago::Restore(Island& island, const Store::Batch& backup, bool is_marked) {
  Crash(island);
  RK_ASSIGN_OR_RETURN(const SavedRealm replaced, SavedRealm::Open(*island.store));
  island.store = std::make_shared<FaultyStore>();
  RK_RETURN_IF_ERROR(island.store->Append(backup));
  if (is_marked) return links::MarkRestored(*island.store, replaced.realm().boot());
  // Only the clock then keeps it from minting ids again.
  clock_->AdvanceTo(clock_->Now() + std::chrono::hours(1));
  return absl::OkStatus();
}

absl::StatusOr<proto::LinkAnswer> Archipelago::Ask(Island& island,
                                                   const proto::LinkPetition& petition) {
  const auto answer = std::make_shared<std::optional<absl::StatusOr<proto::LinkAnswer>>>();
  links::Petition(island.realm->state, petition, [answer](absl::StatusOr<proto::LinkAnswer> given) {
    *answer = std::move(given);
  });
  executor_->RunUntil([&] { return answer->has_value(); }, std::chrono::minutes(1));
  return answer->value_or(absl::DeadlineExceededError("a petition was never answered"));
}

void Archipelago::CutLine() {
  std::erase_if(lines_, [](const std::weak_ptr<Line>& line) { return line.expired(); });
  if (lines_.empty()) return;
  const std::shared_ptr<Line> line = lines_[random_.Below(lines_.size())].lock();
  for (const int end : {0, 1}) {
    line->ends[end].is_deaf = true;
    if (Happens(70)) HangUp(line, end);
  }
}

void Archipelago::Later(Time time, std::function<void()> work) {
  under_way_.emplace(time, std::move(work));
  postman_->Wake();
}

Duration Archipelago::Lag() {
  return Duration(Happens(weather.delay) ? random_.Below(1'500'000) : 300);
}

void Archipelago::MakeCalls() {
  Later(clock_->Now() + Milliseconds(200), [this] { MakeCalls(); });
  proto::LinkPetition petition;
  petition.mutable_list_calls();
  for (Island& island : islands_) {
    if (island.realm == nullptr) continue;
    links::Petition(island.realm->state, petition, [this, &island](const auto& answer) {
      for (const proto::LinkAnswer::Call& call : answer->calls()) Connect(island, call.key());
    });
  }
}

void Archipelago::Connect(Island& caller, const std::string& key) {
  Island& called = *std::ranges::find(islands_, key, &Island::key);
  const auto line = std::make_shared<Line>(
      Line{++lines, {Line::End{&caller, caller.life}, Line::End{&called, called.life}}});
  if (called.realm == nullptr) return HangUp(line, 1);
  std::erase_if(lines_, [](const std::weak_ptr<Line>& each) { return each.expired(); });
  lines_.push_back(line);
  for (const int end : {0, 1}) {
    Deliver(line, end, [this, line, end] {
      proto::LinkPetition petition;
      petition.mutable_connected()->set_line(line->number);
      petition.mutable_connected()->set_key(line->ends[1 - end].island->key);
      links::Petition(line->ends[end].island->realm->state, petition,
                      [this, line, end](const auto& answer) {
                        answer.ok() ? Collect(line, end) : HangUp(line, end);
                      });
    });
  }
}

void Archipelago::Collect(const std::shared_ptr<Line>& line, int end) {
  proto::LinkPetition petition;
  petition.set_collect(line->number);
  links::Petition(line->ends[end].island->realm->state, petition,
                  [this, line, end](const auto& answer) {
                    if (!answer.ok()) return HangUp(line, end);
                    Carry(line, end, *answer);
                    Collect(line, end);
                  });
}

void Archipelago::Carry(const std::shared_ptr<Line>& line, int from,
                        const proto::LinkAnswer& frames) {
  Line::End& to = line->ends[1 - from];
  if (Happens(weather.loss)) {
    to.is_deaf = true;
    // The broken line is noticed, as a rule.
    if (Happens(80)) HangUp(line, from);
  }
  if (to.is_deaf) return void(lost_frames += frames.frames_size());
  proto::LinkPetition petition;
  petition.mutable_heard()->set_line(line->number);
  *petition.mutable_heard()->mutable_frames() = frames.frames();
  Deliver(line, 1 - from, [&to, petition] {
    links::Petition(to.island->realm->state, petition, [](const auto& /*answer*/) {});
  });
}

void Archipelago::HangUp(const std::shared_ptr<Line>& line, int end) {
  proto::LinkPetition petition;
  petition.mutable_ended()->set_line(line->number);
  petition.mutable_ended()->set_key(line->ends[end].island->key);
  petition.mutable_ended()->set_reason("the line is broken");
  Deliver(line, 1 - end, [&to = line->ends[1 - end], petition] {
    links::Petition(to.island->realm->state, petition, [](const auto& /*answer*/) {});
  });
}

void Archipelago::Deliver(const std::shared_ptr<Line>& line, int to, std::function<void()> work) {
  Line::End& end = line->ends[to];
  end.busy_until = std::max(end.busy_until, clock_->Now() + Lag());
  Later(end.busy_until, [line, &end, work = std::move(work)] {
    if (end.is_alive()) work();
  });
}

}  // namespace realmkeep::trial
