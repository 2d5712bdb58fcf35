// What Realm promises, in terms of the parts behind it.

#include <absl/container/flat_hash_map.h>

#include "proto/fields.h"
#include "realm/control/registrar.h"
#include "realm/core.h"
#include "realm/host/runner.h"

namespace realmkeep {

namespace {

// The open port of that name, or null; valid until this thread asks again.
//
// Looking in the directory writes to memory that all threads share, so each thread remembers what
// it found. A name cannot pass to another port until this one has closed.
Port* OpenPortNamed(const RealmCore& realm, std::string_view name) {
  struct Known {
    const RealmCore* realm;
    std::shared_ptr<Port> port;
  };
  thread_local absl::flat_hash_map<std::string, Known> known;
  const auto found = known.find(absl::string_view(name.data(), name.size()));
  if (found != known.end() && found->second.realm == &realm && found->second.port->open()) {
    return found->second.port.get();
  }
  std::shared_ptr<Port> port = realm.state.directory->PortOf(realm.state.directory->Find(name));
  if (port == nullptr) return nullptr;
  if (known.size() == limits::kMaxRememberedPorts) known.clear();
  return (known[std::string(name)] = {&realm, std::move(port)}).port.get();
}

// Keeps its dungeon on this node until it has run.
struct PinnedTask final : Task {
  void Run(Actor& actor) override { task->Run(actor); }

  std::unique_ptr<Task> task;
  std::shared_ptr<void> pin;
};

absl::Status PostPinned(const RealmState& realm, std::string_view name,
                        std::unique_ptr<Task> task) {
  const DungeonId id = realm.directory->Find(name);
  if (id == DungeonId::kNone) return NotFound("there is no dungeon \"{}\"", name);
  const std::shared_ptr<Port> port = realm.directory->PortOf(id);
  if (port == nullptr) return Within(name, StatusOf(Mailbox::Posted::kClosed));
  auto pinned = std::make_unique<PinnedTask>();
  pinned->task = std::move(task);
  pinned->pin = Port::Pin(port);
  if (pinned->pin == nullptr) return Refused("{} does not run on this node", name);
  return Within(name, StatusOf(port->Post(std::move(pinned))));
}

// A start, a stop and a save can be asked for again, if the registrar leaves them undone.
void Petition(const Realm& realm, proto::Petition petition, Realm::Done done) {
  const bool repeats = petition.has_start() || petition.has_stop() || petition.has_save();
  const auto on_result = [&realm, repeats, petition,
                          done = std::move(done)](const Reply::Result& result) {
    if (repeats && absl::IsUnknown(result.status())) return Petition(realm, petition, done);
    if (done) done(result.status());
  };
  Registrar::Ask(RealmCore::Of(realm).state, std::move(petition), on_result);
}

}  // namespace

void Realm::DungeonTask::Run(Actor& actor) {
  HostedDungeon& dungeon = static_cast<DungeonRunner&>(actor).dungeon();
  dungeon.ActivateUnrecordable("a Task of the program", [&] { RunIn(dungeon.core); });
}

absl::Status Realm::PostTask(std::string_view dungeon, std::unique_ptr<Task> task) {
  const RealmCore& core = RealmCore::Of(*this);
  if (core.cluster != nullptr) return PostPinned(core.state, dungeon, std::move(task));
  Port* const port = OpenPortNamed(core, dungeon);
  if (port == nullptr && core.state.directory->Find(dungeon) == DungeonId::kNone) {
    return NotFound("there is no dungeon \"{}\"", dungeon);
  }
  const auto posted = port != nullptr ? port->Post(std::move(task)) : Mailbox::Posted::kClosed;
  return posted == Mailbox::Posted::kAccepted ? absl::OkStatus()
                                              : Within(dungeon, StatusOf(posted));
}

absl::Status Realm::Broadcast(std::string_view topic, std::string_view body) {
  const RealmState& realm = RealmCore::Of(*this).state;
  Mail mail{.topic = std::string(topic), .body = std::string(body)};
  RK_RETURN_IF_ERROR(CheckSize(mail));
  RK_RETURN_IF_ERROR(realm.broadcasts.CheckRoom(1));
  realm.registrar->PostReserved(MakeTask(MakeBroadcast(realm, std::move(mail))));
  return absl::OkStatus();
}

void Realm::Create(std::string name, std::string from, Done done) {
  Registrar::Summon(
      RealmCore::Of(*this).state, std::move(done),
      [name = std::move(name), from = std::move(from)](Registrar& registrar, const Done& done) {
        return registrar.life_cycle().Create(name, from, done);
      });
}

void Realm::Start(std::string name, Done done) {
  proto::Petition petition;
  petition.set_start(std::move(name));
  Petition(*this, std::move(petition), std::move(done));
}

void Realm::Stop(std::string name, Done done) {
  proto::Petition petition;
  petition.set_stop(std::move(name));
  Petition(*this, std::move(petition), std::move(done));
}

void Realm::Delete(std::string name, bool force, Done done) {
  proto::Petition petition;
  petition.mutable_deletion()->set_dungeon(std::move(name));
  petition.mutable_deletion()->set_force(force);
  Petition(*this, std::move(petition), std::move(done));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is released.
void Realm::Unpark(ObjectId object, Destination to, Done done) {
  proto::Petition petition;
  SetId(object, *petition.mutable_object());
  *petition.mutable_unpark() = ExitTo(to);
  Petition(*this, std::move(petition), std::move(done));
}

void Realm::Save(Done done) {
  proto::Petition petition;
  petition.mutable_save();
  Petition(*this, std::move(petition), std::move(done));
}

std::vector<std::string> Realm::DungeonNames() const {
  std::vector<std::string> names;
  for (Roster::Entry& dungeon : RealmCore::Of(*this).state.roster.All()) {
    if (!dungeon.record->has_service()) names.push_back(std::move(dungeon.name));
  }
  return names;
}

}  // namespace realmkeep
