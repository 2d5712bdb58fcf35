#include "realm/trial/sim/auditor.h"

#include <utility>

#include "base/hash.h"
#include "dungeon/objects/character.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/save/state_hash.h"
#include "proto/trial.pb.h"
#include "realm/report/dump.h"
#include "realm/report/object_json.h"
#include "realm/report/still_dungeon.h"
#include "realm/trial/sim/pilgrims.h"

namespace realmkeep::trial {
namespace {

absl::Status CheckReceiversRun(const SavedRealm& saved, const proto::PostCommit& post) {
  for (const proto::Envelope& envelope : post.sent()) {
    const proto::DungeonRecord* const to = saved.Find(DungeonId{envelope.receiver()});
    if (to != nullptr && to->state() != proto::DungeonRecord::RUNNING)
      return Damaged("an envelope is stranded: {} is stopped", to->name());
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Auditor::Check(const SavedRealm& saved,
                            const std::shared_ptr<const Catalog>& catalog) {
  pilgrim_prototype_ = (*catalog->Find("pilgrim"))->number;
  clerk_prototype_ = (*catalog->Find("clerk"))->number;
  if (saved.realm().clock_us() < std::exchange(clock_us_, saved.realm().clock_us())) {
    return Damaged("the realm's clock went back");
  }
  prototypes_ = saved.catalog() != nullptr ? saved.catalog()->prototypes_size() : 0;
  next_ = {};
  news_ = {};

  std::map<DungeonId, proto::PostCommit> posts;
  for (const proto::DungeonRecord* record : saved.Dungeons()) {
    RK_RETURN_IF_ERROR(ReadDungeon(saved, *record, catalog, posts[IdOf(*record)]));
  }
  RK_ASSIGN_OR_RETURN(const SavedDungeon registrar, saved.Read(kRegistrar));
  RK_RETURN_IF_ERROR(CheckReceiversRun(saved, registrar->post()));
  next_.under_way += registrar->post().sent_size();
  for (const proto::Mailbag& bag : registrar->post().mailbags()) {
    const auto target = next_.objects.find({bag.target_high(), bag.target_low()});
    const bool is_in_play =
        target != next_.objects.end() &&
        saved.Find(target->second.dungeon)->state() == proto::DungeonRecord::RUNNING;
    next_.under_way += is_in_play ? 1 : 0;
    for (const proto::Letter& letter : bag.letters())
      next_.held.insert(letter.topic() + " " + letter.body());
  }
  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(saved, std::move(posts)));
  for (const InFlight& envelope : in_flight) {
    const proto::DungeonRecord* const to = saved.Find(envelope.receiver);
    if (const proto::NewCharacter& made = envelope.delivery.new_character(); made.has_id_high())
      next_.unborn[{made.id_high(), made.id_low()}] = envelope.receiver;
    const bool timers_run = to != nullptr && !envelope.delivery.traveller().unparked();
    RK_RETURN_IF_ERROR(ReadBlueprint(envelope.blueprint(), {envelope.receiver, true}, timers_run));
  }
  RK_RETURN_IF_ERROR(saved.VisitParked([this](const proto::Blueprint& blueprint) {
    return ReadBlueprint(blueprint, {kParked}, /*timers_run=*/false);
  }));
  for (const auto& [id, is] : next_.objects) {
    const proto::DungeonRecord* const record = saved.Find(is.dungeon);
    if (record != nullptr && record->is_closing()) absentees_.insert(id);
  }
  RK_RETURN_IF_ERROR(CompareWithLast());
  last_ = std::move(next_);
  return absl::OkStatus();
}

absl::Status Auditor::ReadDungeon(const SavedRealm& saved, const proto::DungeonRecord& record,
                                  const std::shared_ptr<const Catalog>& catalog,
                                  proto::PostCommit& post) {
  auto& [position, stream] = streams_[IdOf(record)];
  if (const uint64_t latest = saved.reader().PositionOf(IdOf(record));
      stream == nullptr || position != latest) {
    RK_ASSIGN_OR_RETURN(SavedDungeon read, saved.Read(IdOf(record)));
    // Loading refuses a cycle, and a parent that is not there.
    RK_RETURN_IF_ERROR(StillDungeon(catalog, record.name()).Load(record, *read));
    stream = std::make_shared<SavedDungeon>(std::move(read));
    position = latest;
  }
  const SavedDungeon& commit = *stream;
  next_.dungeons.insert(IdOf(record));
  if (record.is_private()) next_.private_dungeons.insert(IdOf(record));
  post = commit->post();
  const size_t under_way = post.sent_size() + post.mailbags_size();
  const bool running = record.state() == proto::DungeonRecord::RUNNING;
  if (under_way > 0 && !running) return Damaged("{} stopped with post under way", record.name());
  RK_RETURN_IF_ERROR(CheckReceiversRun(saved, post));
  next_.under_way += under_way;

  for (const proto::Object& object : commit->objects()) {
    // A clerk never leaves, so its phase holds on its dungeon's own clock. A traveller's holds on
    // the realm's, for as long as its dungeon runs.
    const bool is_clerk = object.prototype() == clerk_prototype_;
    std::optional<int64_t> lag_us;
    if (is_clerk || running) lag_us = is_clerk ? 0 : record.clock_lag_us();
    RK_RETURN_IF_ERROR(Sight(object, {IdOf(record)}, lag_us));
    if (is_clerk) RK_RETURN_IF_ERROR(ReadBook(object, IdOf(record)));
  }
  return absl::OkStatus();
}

absl::Status Auditor::ReadBlueprint(const proto::Blueprint& blueprint, Sighting where,
                                    bool timers_run) {
  for (const proto::Object& object : blueprint.objects()) {
    RK_RETURN_IF_ERROR(Sight(object, where, timers_run ? std::optional(0) : std::nullopt));
  }
  return absl::OkStatus();
}

// `lag_us` is absent where ordinary timers stand still.
absl::Status Auditor::Sight(const proto::Object& object, Sighting where,
                            std::optional<int64_t> lag_us) {
  const ObjectId id = IdOf(object);
  if (object.prototype() >= prototypes_) {
    return Damaged("{} was saved before its catalog", id.ToString());
  }
  if (!lag_us) absentees_.insert(id);
  where.pilgrim = object.prototype() == pilgrim_prototype_;
  if (where.pilgrim && !sees_each_commit_) lag_us.reset();
  if (!next_.objects.emplace(id, where).second) return Damaged("{} is doubled", id.ToString());
  const int timers = where.pilgrim ? 2 : object.prototype() == clerk_prototype_ ? 1 : 0;
  // A pilgrim's chains have one more, which does not repeat.
  const auto beats = std::ranges::count_if(object.timers(), &proto::Timer::has_period_us);
  if (beats != timers || object.timers_size() > timers + (where.pilgrim ? 1 : 0)) {
    return Damaged("{} has {} timers instead of {}", id.ToString(), object.timers_size(), timers);
  }
  for (const proto::Timer& timer : object.timers()) {
    if (!timer.has_period_us() || (!timer.counts_downtime() && !lag_us)) continue;
    const int64_t beat = kBeat.count();
    const int64_t due = timer.due_us() + (timer.counts_downtime() ? 0 : *lag_us);
    const std::pair key(id, timer.name());
    const int64_t phase = next_.phases[key] = (due % beat + beat) % beat;
    if (const auto before = last_.phases.find(key);
        before != last_.phases.end() && before->second != phase) {
      return Damaged("the timer {} of {} lost its phase", timer.name(), id.ToString());
    }
  }
  return absl::OkStatus();
}

absl::Status Auditor::ReadBook(const proto::Object& clerk, DungeonId dungeon) {
  proto::trial::Clerk lists;
  if (!clerk.patches().empty()) lists.ParseFromString(clerk.patches(0).state());
  Book& book = books_.try_emplace(IdOf(clerk), Book{dungeon}).first->second;
  if (lists.born_size() < book.born || lists.burnt_size() < book.burnt ||
      lists.letters_written_size() < book.written || lists.letters_settled_size() < book.settled) {
    return Damaged("the clerk {} has forgotten what was saved", IdOf(clerk).ToString());
  }
  while (book.born < lists.born_size())
    news_.born.insert(*ObjectId::Parse(lists.born(book.born++)));
  while (book.burnt < lists.burnt_size()) {
    news_.burnt.insert(*ObjectId::Parse(lists.burnt(book.burnt++)));
  }
  while (book.written < lists.letters_written_size()) {
    written_.insert(lists.letters_written(book.written++));
  }
  while (book.settled < lists.letters_settled_size()) {
    const std::string& letter = lists.letters_settled(book.settled++);
    if (!settled_.insert(letter).second) return Damaged("the letter {} came twice", letter);
  }
  return absl::OkStatus();
}

absl::Status Auditor::CompareWithLast() {
  for (const auto& [id, was] : last_.objects) {
    if (next_.objects.contains(id)) continue;
    const bool deleted =
        was.dungeon != kParked && !was.travelling && !next_.dungeons.contains(was.dungeon);
    if (IsCharacter(id)) return Damaged("the character {} is lost", id.ToString());
    if (!deleted && !news_.burnt.contains(id)) return Damaged("{} is lost", id.ToString());
    if (deleted && last_.private_dungeons.contains(was.dungeon) && id.minted() &&
        id.birthplace() != was.dungeon) {
      return Damaged("the visitor {} was lost with a private dungeon", id.ToString());
    }
    gone_.insert(id);
  }
  for (const DungeonId id : last_.private_dungeons) retirements_ += !next_.dungeons.contains(id);
  births_ += news_.born.size();
  for (const ObjectId id : news_.born) {
    if (last_.objects.contains(id) || gone_.contains(id)) {
      return Damaged("{} was minted twice", id.ToString());
    }
    if (!next_.objects.contains(id) && !news_.burnt.contains(id)) {
      return Damaged("{} was lost at birth", id.ToString());
    }
  }
  for (const auto& [id, is] : next_.objects) {
    if (!id.minted()) continue;
    if (gone_.contains(id) || news_.burnt.contains(id)) {
      return Damaged("{} is back from the dead", id.ToString());
    }
    const bool built =
        next_.dungeons.contains(id.birthplace()) && !last_.dungeons.contains(id.birthplace());
    if (!last_.objects.contains(id) && !news_.born.contains(id) && !built && !IsCharacter(id)) {
      return Damaged("{} came from nowhere", id.ToString());
    }
  }
  return absl::OkStatus();
}

absl::Status Auditor::CheckRows(const std::map<ObjectId, DungeonId>& rows) const {
  std::map<ObjectId, DungeonId> due = last_.unborn;
  for (const auto& [id, is] : last_.objects) {
    if (is.travelling || is.dungeon != id.birthplace()) due[id] = is.dungeon;
  }
  const auto [missing, wrong] = std::ranges::mismatch(due, rows);
  if (missing == due.end() && wrong == rows.end()) return absl::OkStatus();
  const bool is_extra =
      missing == due.end() || (wrong != rows.end() && wrong->first < missing->first);
  return Damaged("the directory's row is wrong for {}",
                 (is_extra ? wrong : decltype(wrong)(missing))->first.ToString());
}

absl::Status Auditor::CheckSettled() const {
  if (last_.under_way > 0)
    return Damaged("the post never drained: {} envelopes or bags are saved", last_.under_way);
  for (const std::string& letter : written_) {
    if (settled_.contains(letter) || last_.held.contains(letter)) continue;
    // Unlike any other, one that waits can outlast the dungeon of its clerk.
    const bool is_orphan =
        letter.starts_with(kWaitingTopic) &&
        gone_.contains(*ObjectId::Parse(letter.substr(kWaitingTopic.size(), 36)));
    if (!is_orphan) return Damaged("the letter {} vanished", letter);
  }
  return absl::OkStatus();
}

absl::Status Auditor::CheckDrained(const RealmCore& realm) const {
  RK_RETURN_IF_ERROR(CheckSettled());
  if (realm.node.telemetry.in_transit != 0)
    return Damaged("{} travellers are still in transit", realm.node.telemetry.in_transit.load());
  if (realm.node.telemetry.objects != std::ssize(last_.objects)) {
    return Damaged("the realm counts {} objects but has {}", realm.node.telemetry.objects.load(),
                   last_.objects.size());
  }
  for (const auto& [id, is] : last_.objects) {
    const DungeonId entry = is.dungeon == id.birthplace() ? DungeonId::kNone : is.dungeon;
    if (realm.state.directory->EntryOf(id) != entry) {
      return Damaged("the directory is wrong about {}", id.ToString());
    }
  }
  for (const ObjectId id : gone_) {
    if (!last_.objects.contains(id) && realm.state.directory->EntryOf(id) != DungeonId::kNone) {
      return Damaged("the directory still has {}, which is gone", id.ToString());
    }
  }
  return absl::OkStatus();
}

void Portray(DungeonCore& core, Portraits& portraits) {
  ObjectJson json;
  std::string& lines = portraits[core.name()];
  for (const GameObject object : core.Objects()) {
    json.Write(core, core.Resolve(object), lines);
    lines += fmt::format(" after {}\n", core.tree.Before(core.Resolve(object)));
  }
}

absl::Status CompareWithSaved(const Portraits& live, const SavedRealm& saved) {
  Portraits stored;
  RK_RETURN_IF_ERROR(
      VisitSaved(saved, std::nullopt, [&](DungeonCore& core) { Portray(core, stored); }));
  for (const auto& [name, lines] : live) {
    if (lines == stored[name]) continue;
    const size_t differs = std::ranges::mismatch(lines, stored[name]).in1 - lines.begin();
    const size_t start = std::string_view(lines).substr(0, differs).rfind('\n') + 1;
    const auto line_of = [start](std::string_view text) {
      return text.substr(start, text.find('\n', start) - start);
    };
    return Damaged("what is saved of {} is not what runs: {} against {}", name,
                   line_of(stored[name]), line_of(lines));
  }
  return absl::OkStatus();
}

absl::StatusOr<uint32_t> HashOfSaved(const SavedRealm& saved) {
  uint64_t hash = 0;
  RK_RETURN_IF_ERROR(VisitSaved(saved, std::nullopt, [&](DungeonCore& core) {
    hash = StableHash(core.name(), hash + StateHash(core, core.border.realm_time()).value());
  }));
  return static_cast<uint32_t>(hash);
}

}  // namespace realmkeep::trial
