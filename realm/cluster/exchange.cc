#include "realm/cluster/exchange.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::cluster {

Exchange::Quay::Quay(const RealmSetup& setup, const Clock& clock)
    : loop(setup.services->MakeStrand("exchange"), clock),
      bell(loop.Here(
          [on_ring = on_ring](std::shared_ptr<Port> port) { (*on_ring)(std::move(port)); })),
      registrar(Berth::MakePort(kRegistrar, "registrar", nullptr, setup.services, bell)) {}

Exchange::Exchange(std::shared_ptr<Life> life, std::unique_ptr<Quay> quay, RealmCore& realm,
                   const RealmSetup& setup)
    : life_(std::move(life)),
      quay_(std::move(quay)),
      loop_(quay_->loop),
      realm_(realm),
      mesh_(*life_, loop_, realm.node.journal,
            [this](uint32_t from, proto::NodeMessage& message) { Receive(from, message); }),
      news_(life_->boot(), mesh_, realm.node.lobby),
      relay_(life_->boot(), loop_, view_, *realm.state.directory, mesh_, news_),
      inquiries_(loop_, mesh_),
      mirror_(realm.state),
      surveyor_(*life_, realm.state, loop_.Here([this](const std::shared_ptr<Findings>& findings) {
        Apply(*findings);
      })),
      adopter_(*life_, realm, PartsForRegistrar(setup),
               loop_.Here([this](const std::shared_ptr<Adopter::Adoptee>& adoptee) {
                 WhenAt(adoptee->version, [this, adoptee] { Install(adoptee); });
               })),
      residents_(*life_, loop_, view_, realm.state, adopter_),
      reporter_(life_->boot(), realm, view_, mesh_, residents_),
      mover_(*life_, loop_, view_, realm.state, surveyor_) {
  *quay_->on_ring = [this](const std::shared_ptr<Port>& port) { relay_.Empty(port); };
  realm.node.lobby.Divert(
      loop_.Here([this](std::vector<News> news) { news_.Route(std::move(news)); }));
  realm.state.directory->AddPort(quay_->registrar);
}

// Tasks that never ran may hold ports, which hold Tasks.
Exchange::~Exchange() {
  while (quay_->registrar->Take() != nullptr) {
  }
  loop_.Discard();
}

absl::Status Exchange::Start() {
  loop_.Post([this] { Tick(0); });
  RK_RETURN_IF_ERROR(loop_.Start([this] { return mesh_.Flush(); }));
  RK_RETURN_IF_ERROR(adopter_.Start());
  return surveyor_.Start();
}

// A new dungeon is built on the registrar's node, in epoch 1.
RegistrarParts Exchange::PartsForRegistrar(const RealmSetup& setup) {
  RegistrarParts parts = realm_.PartsForRegistrar(setup);
  parts.hold_dungeon = [this](const proto::DungeonRecord& record,
                              const proto::Commit* /*saved*/) -> absl::StatusOr<HeldDungeon*> {
    const auto gauges = std::make_shared<Gauges>();
    const std::shared_ptr<Port> port = MakePort(record, gauges);
    port->set_here(true);
    port->set_epoch(1);
    RK_ASSIGN_OR_RETURN(
        DungeonRunner* const runner,
        DungeonRunner::Hold(std::make_unique<DungeonRunner>(realm_.node, realm_.state, record,
                                                            DungeonRunner::Stay{port, gauges, 1})));
    loop_.Post([this, port] { residents_.OnCreated(port); });
    return runner;
  };
  return parts;
}

std::shared_ptr<Port> Exchange::MakePort(const proto::DungeonRecord& record,
                                         std::shared_ptr<Gauges> gauges) {
  return Berth::MakePort(IdOf(record), "d:" + record.name(), std::move(gauges),
                         realm_.node.dungeons, quay_->bell);
}

void Exchange::Apply(Findings& findings) {
  if (findings.changes.version > view_.version()) ApplyChanges(findings);
  life_->directory->Learn(findings.rows, findings.mark);
}

// No message is delivered or stamped in between, so to other nodes all of this is one step.
void Exchange::ApplyChanges(Findings& findings) {
  const Database::Changes& changes = findings.changes;
  const auto states = [this] {
    std::vector<std::pair<uint32_t, int>> all;
    for (const Member& member : view_.Members())
      all.emplace_back(member.record.boot(), member.record.state());
    return all;
  };
  const auto states_before = states();
  const std::vector<DungeonId> deleted = mirror_.Note(findings);
  view_.Apply(changes, deleted);
  const bool has_new_states = states() != states_before;

  FollowReload(findings);
  mirror_.Reflect(residents_.HasRegistrar(view_.OwnerOf(kRegistrar)));
  FollowAccounts(findings.records);

  const std::vector<uint32_t> fenced = mesh_.Meet(changes.nodes, changes.version);
  for (const uint32_t node : fenced) {
    relay_.OnFenced(node);
    news_.OnFenced(node);
    inquiries_.OnFenced(node);
  }
  for (const DungeonId id : deleted) residents_.OnDeleted(id);
  for (const auto& [id, owner] : changes.owners) residents_.OnNewOwner(id, owner);
  mirror_.Expect(residents_.HasRegistrar(view_.OwnerOf(kRegistrar)));

  if (has_new_states) reporter_.Repeat();
  if ((has_new_states || !changes.owners.empty()) && quay_->registrar->is_here())
    quay_->registrar->PostReserved(
        MakeTask<Registrar>([](Registrar& registrar) { registrar.OnNewShape(); }));
  TellFollower(std::move(findings.records), has_new_states);

  mesh_.DeliverHeld();
  while (!waiting_.empty() && waiting_.begin()->first <= changes.version)
    waiting_.extract(waiting_.begin()).mapped()();
  SettleServing();
}

// The registrar asks each dungeon to follow too, but may die before it has.
void Exchange::FollowReload(const Findings& findings) {
  if (findings.catalog == nullptr) return;
  realm_.state.editions.Publish(findings.catalog);
  realm_.state.edition = findings.edition;
  proto::Input input;
  input.mutable_reload();
  const SharedInput reload = Share(std::move(input));
  for (const std::shared_ptr<Port>& port : residents_.Dungeons())
    port->PostReserved(MakeTask(reload));
}

void Exchange::FollowAccounts(const std::vector<proto::Record>& records) {
  RealmDirectory& directory = *realm_.state.directory;
  for (const proto::Record& record : records) {
    proto::Account account;
    if (record.kind() != proto::Record::ACCOUNT || !account.ParseFromString(record.value()))
      continue;
    AccountEntry entry = EntryFor(account);
    entry.online = account.login().is_playing();
    if (const auto before = directory.FindAccount(record.key());
        before && before->character != entry.character) {
      directory.RemoveAccount(before->character);
      news_.SetGateway(before->character, 0);
    }
    if (!record.has_value()) continue;
    directory.PutAccount(entry);
    news_.SetGateway(entry.character, account.login().node());
  }
}

void Exchange::TellFollower(std::vector<proto::Record> records, bool has_new_shape) {
  const std::lock_guard lock(listeners_mutex_);
  if (follower_ && (has_new_shape || !records.empty()))
    follower_(std::move(records), has_new_shape);
}

void Exchange::WhenAt(uint64_t version, std::function<void()> callback) {
  if (view_.version() >= version) return callback();
  life_->HearOf(version);
  waiting_.emplace(version, std::move(callback));
}

void Exchange::Install(const std::shared_ptr<Adopter::Adoptee>& adoptee) {
  if (!residents_.Install(*adoptee))
    return loop_.After(Milliseconds(1), [this, adoptee] { Install(adoptee); });
  if (adoptee->stay.port == quay_->registrar) TellFollower({}, /*has_new_shape=*/true);
}

void Exchange::Receive(uint32_t from, proto::NodeMessage& message) {
  switch (message.kind_case()) {
    case proto::NodeMessage::kCall:
      return relay_.Take(from, *message.mutable_call());
    case proto::NodeMessage::kOutcome:
      return relay_.Take(*message.mutable_outcome());
    case proto::NodeMessage::kNews:
      return news_.Take(*message.mutable_news());
    case proto::NodeMessage::kQuestion:
      return Answer(from, message.question());
    case proto::NodeMessage::kAnswer:
      return inquiries_.Take(from, *message.mutable_answer());
    case proto::NodeMessage::kReport:
      return reporter_.Take(from, std::move(*message.mutable_report()));
    case proto::NodeMessage::kNote: {
      const std::lock_guard lock(listeners_mutex_);
      if (const Listener& listener = listeners_[static_cast<Topic>(message.note().topic())])
        listener(from, std::move(*message.mutable_note()->mutable_bytes()));
      return;
    }
    case proto::NodeMessage::KIND_NOT_SET:
      return;
  }
}

void Exchange::Answer(uint32_t from, const proto::NodeMessage::Question& question) {
  proto::NodeMessage message;
  proto::NodeMessage::Answer& answer = *message.mutable_answer();
  answer.set_id(question.id());
  if (!question.has_vouch_for()) {
    *answer.mutable_report() = reporter_.Describe();
    return mesh_.Send(from, message);
  }
  for (const DungeonId id : residents_.VouchFor(DungeonId{question.vouch_for()}))
    answer.add_vouched(static_cast<uint32_t>(id));
  mesh_.SendWhenDurable(from, message);
}

void Exchange::Tick(int count) {
  constexpr int kTicksPerReport = 1000 / limits::kRenewalMs;
  loop_.After(Milliseconds(limits::kRenewalMs),
              [this, count] { Tick((count + 1) % kTicksPerReport); });
  life_->directory->Sweep([this](DungeonId birthplace) { return residents_.IsHomeOf(birthplace); });
  if (count == 0) reporter_.Tick(loop_.now());

  const bool is_paused = realm_.node.is_paused();
  if (std::exchange(was_paused_, is_paused) == is_paused || departure_) return;
  TellFollower({}, /*has_new_shape=*/true);
}

// A dungeon that was built here is here before the database knows of it.
std::string Exchange::NodeOf(DungeonId dungeon) const {
  const std::shared_ptr<Port> port = realm_.state.directory->PortOf(dungeon);
  return port != nullptr && port->is_here() ? self().name()
                                            : view_.NameOf(view_.OwnerOf(dungeon).node);
}

std::string Exchange::WhyPaused() const {
  const absl::Status trouble = life_->trouble();
  return fmt::format("play is paused until the database answers{}{}", trouble.ok() ? "" : ": ",
                     MessageOf(trouble));
}

void Exchange::Tell(uint32_t node, Topic topic, std::string note) {
  const auto message = std::make_shared<proto::NodeMessage>();
  message->mutable_note()->set_topic(static_cast<uint32_t>(topic));
  message->mutable_note()->set_bytes(std::move(note));
  loop_.Post([this, node, message] {
    if (node == life_->boot()) return Receive(node, *message);
    for (const uint32_t each : node == kAllOthers ? mesh_.Peers() : std::vector{node})
      mesh_.Send(each, *message);
  });
}

void Exchange::Listen(Topic topic, Listener listener) {
  const std::lock_guard lock(listeners_mutex_);
  listeners_[topic] = std::move(listener);
}

void Exchange::Follow(Follower follower) {
  const std::lock_guard lock(listeners_mutex_);
  follower_ = std::move(follower);
}

void Exchange::WhenCurrent(std::function<void()> callback) {
  loop_.Post([this, callback = std::move(callback)] { WhenAt(life_->saved_version, callback); });
}

void Exchange::CatchUp(std::function<void()> done) {
  surveyor_.Survey(loop_.Here(std::move(done)));
}

void Exchange::Canvass(std::function<void()> done) {
  loop_.Post([this, done = std::move(done)] {
    proto::NodeMessage::Question question;
    question.mutable_report();
    inquiries_.Ask(
        std::move(question), /*speaks_of_saved_state=*/false,
        [this](uint32_t node, proto::NodeMessage::Answer& answer) {
          reporter_.Take(node, std::move(*answer.mutable_report()));
        },
        [this, done] {
          reporter_.Summarize();
          done();
        });
  });
}

void Exchange::AskToVouch(DungeonId closing, std::function<void(std::vector<DungeonId>)> done) {
  loop_.Post([this, closing, done = std::move(done)] {
    const auto vouched = std::make_shared<std::vector<DungeonId>>(residents_.VouchFor(closing));
    proto::NodeMessage::Question question;
    question.set_vouch_for(static_cast<uint32_t>(closing));
    inquiries_.Ask(
        std::move(question), /*speaks_of_saved_state=*/true,
        [vouched](uint32_t /*node*/, proto::NodeMessage::Answer& answer) {
          for (const uint32_t id : answer.vouched()) vouched->push_back(DungeonId{id});
        },
        [vouched, done] { done(std::move(*vouched)); });
  });
}

absl::Status Exchange::Reread(std::span<const ObjectId> objects) {
  if (objects.empty()) return absl::OkStatus();
  const uint64_t mark = life_->directory->Mark();
  RK_ASSIGN_OR_RETURN(const std::vector<DirectoryRow> rows,
                      life_->database().ReadRows(life_->identity, objects));
  life_->directory->Learn(rows, mark);
  return absl::OkStatus();
}

Done Exchange::WhenPrepared() {
  return loop_.Here([this](const absl::Status& status) {
    preparation_ = status;
    if (status.ok()) WhenAt(1, [this] { ComeUp(loop_.now()); });
    SettleServing();
  });
}

// Only once each node that serves has answered it, so one that is cut off is given no dungeon.
void Exchange::ComeUp(Time since) {
  constexpr Milliseconds kPause{20};
  const auto silent = std::make_shared<std::map<uint32_t, std::string>>();
  for (const Member& member : view_.Members()) {
    const proto::NodeRecord& node = member.record;
    if (node.boot() != life_->boot() &&
        (node.state() == proto::NodeRecord::UP || node.state() == proto::NodeRecord::DRAINING))
      silent->emplace(node.boot(), node.name());
  }
  const auto conclude = [this, silent, since, kPause] {
    if (silent->empty()) {
      return surveyor_.Write([&life = *life_] {
        return life.database().Advance(life.identity, life.boot(), proto::NodeRecord::UP);
      });
    }
    if (loop_.now() > since + Milliseconds(3 * limits::kMaxPeerSilenceMs)) {
      return life_->End(Unavailable("the node {} does not answer this one; check the firewall",
                                    silent->begin()->second));
    }
    // A node that has died is not fenced while the database is down.
    loop_.After(kPause, [this, since] { ComeUp(realm_.node.is_paused() ? loop_.now() : since); });
  };
  if (silent->empty()) return conclude();
  proto::NodeMessage::Question question;
  question.mutable_report();
  inquiries_.Ask(
      std::move(question), /*speaks_of_saved_state=*/false,
      [silent](uint32_t node, proto::NodeMessage::Answer& /*answer*/) { silent->erase(node); },
      conclude);
}

void Exchange::WhenServing(Done done) {
  loop_.Post([this, done = std::move(done)] {
    awaiting_service_.push_back(done);
    SettleServing();
  });
}

// A save follows each dungeon to where the registrar has just sent it, and is answered from there.
void Exchange::SettleServing() {
  if (!preparation_ || awaiting_service_.empty()) return;
  const proto::NodeRecord::State state = view_.StateOf(life_->boot());
  if (preparation_->ok() && state != proto::NodeRecord::UP && state != proto::NodeRecord::DRAINING)
    return;
  for (Done& done : std::exchange(awaiting_service_, {}))
    preparation_->ok() ? realm_.Save(std::move(done)) : done(*preparation_);
}

void Exchange::Migrate(DungeonId dungeon, std::string node, Done done) {
  loop_.Post([=, this, node = std::move(node), done = std::move(done)] {
    mover_.Migrate(dungeon, node, done);
  });
}

void Exchange::Drain(std::string node, Done done) {
  loop_.Post([this, node = std::move(node), done = std::move(done)] { mover_.Drain(node, done); });
}

void Exchange::Leave(Done done) {
  loop_.Post([this, done = std::move(done)] {
    if (departure_) return done(*departure_);
    leaving_.push_back(done);
    if (leaving_.size() > 1) return;
    surveyor_.Write([&life = *life_] {
      return life.database().Advance(life.identity, life.boot(), proto::NodeRecord::DRAINING);
    });
    const Done on_fenced = loop_.Here([this](const absl::Status& status) {
      departure_ = status;
      for (const Done& each : std::exchange(leaving_, {})) each(status);
    });
    residents_.Quit([this, on_fenced] {
      realm_.node.journal.WhenDurable([this, on_fenced] {
        surveyor_.Write([&life = *life_] { return life.Withdraw(); }, on_fenced);
      });
    });
  });
}

}  // namespace realmkeep::cluster
