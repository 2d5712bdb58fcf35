// What Realm promises, in terms of the parts behind it.

#include <absl/container/flat_hash_map.h>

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

}  // namespace

void Realm::DungeonTask::Run(Actor& actor) {
  HostedDungeon& dungeon = static_cast<DungeonRunner&>(actor).dungeon();
  dungeon.Activate([&] { RunIn(dungeon.core); });
}

absl::Status Realm::PostTask(std::string_view dungeon, std::unique_ptr<Task> task) {
  const RealmCore& core = RealmCore::Of(*this);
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
  Registrar::Request(
      RealmCore::Of(*this).state, std::move(done),
      [name = std::move(name), from = std::move(from)](Registrar& registrar, const Done& done) {
        return registrar.life_cycle().Create(name, from, done);
      });
}

void Realm::Start(std::string name, Done done) {
  Registrar::Request(RealmCore::Of(*this).state, std::move(done),
                     [name = std::move(name)](Registrar& registrar, const Done& done) {
                       return registrar.life_cycle().Start(name, done);
                     });
}

void Realm::Stop(std::string name, Done done) {
  Registrar::Request(RealmCore::Of(*this).state, std::move(done),
                     [name = std::move(name)](Registrar& registrar, const Done& done) {
                       return registrar.life_cycle().Stop(name, done);
                     });
}

void Realm::Delete(std::string name, bool force, Done done) {
  Registrar::Request(RealmCore::Of(*this).state, std::move(done),
                     [name = std::move(name), force](Registrar& registrar, const Done& done) {
                       return registrar.life_cycle().Delete(name, force, done);
                     });
}

void Realm::Unpark(ObjectId object, Destination to, Done done) {
  Registrar::Request(RealmCore::Of(*this).state, std::move(done),
                     [object, to = std::move(to)](Registrar& registrar, const Done& done) {
                       return registrar.entrance().Unpark(object, to, done);
                     });
}

void Realm::Save(Done done) {
  Registrar::Request(
      RealmCore::Of(*this).state, std::move(done),
      [](Registrar& registrar, const Done& done) { return registrar.life_cycle().Save(done); });
}

std::vector<std::string> Realm::DungeonNames() const {
  std::vector<std::string> names;
  for (Roster::Entry& dungeon : RealmCore::Of(*this).state.roster.All()) {
    if (!dungeon.record->has_service()) names.push_back(std::move(dungeon.name));
  }
  return names;
}

}  // namespace realmkeep
