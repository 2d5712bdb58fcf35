#include "realm/realm.h"

#include "realm/core.h"
#include "realm/registrar.h"
#include "realm/runner.h"

namespace realmkeep {

absl::Status Realm::Post(std::string_view dungeon, std::function<void(Dungeon&)> task) {
  RealmCore& core = RealmCore::Of(*this);
  const DungeonId id = core.directory->Find(dungeon);
  if (id == DungeonId::kNone) return NotFound("there is no dungeon \"{}\"", dungeon);
  const absl::Status posted =
      core.Post(id, MakeTask<DungeonRunner>([task = std::move(task)](DungeonRunner& runner) {
                  runner.Activate([&] { task(runner.dungeon()); });
                }));
  return Within(dungeon, posted);
}

absl::Status Realm::Broadcast(std::string_view topic, std::string_view body) {
  RealmCore& core = RealmCore::Of(*this);
  Mail mail{.topic = std::string(topic), .body = std::string(body)};
  RK_RETURN_IF_ERROR(CheckSize(mail));
  RK_RETURN_IF_ERROR(core.broadcasts.CheckRoom(1));
  core.Notify([broadcast = core.broadcasts.Take(std::move(mail))](Registrar& registrar) {
    registrar.Spread(broadcast);
  });
  return absl::OkStatus();
}

void Realm::Create(std::string name, std::string from, Done done) {
  RealmCore::Of(*this).Request(std::move(done), [name = std::move(name), from = std::move(from)](
                                                    Registrar& registrar, const Done& done) {
    return registrar.Create(name, from, done);
  });
}

void Realm::Start(std::string name, Done done) {
  RealmCore::Of(*this).Request(std::move(done),
                               [name = std::move(name)](Registrar& registrar, const Done& done) {
                                 return registrar.Start(name, done);
                               });
}

void Realm::Stop(std::string name, Done done) {
  RealmCore::Of(*this).Request(std::move(done),
                               [name = std::move(name)](Registrar& registrar, const Done& done) {
                                 return registrar.Stop(name, done);
                               });
}

void Realm::Delete(std::string name, bool force, Done done) {
  RealmCore::Of(*this).Request(
      std::move(done), [name = std::move(name), force](Registrar& registrar, const Done& done) {
        return registrar.Delete(name, force, done);
      });
}

void Realm::Unpark(ObjectId object, Destination to, Done done) {
  RealmCore::Of(*this).Request(
      std::move(done), [object, to = std::move(to)](Registrar& registrar, const Done& done) {
        return registrar.Unpark(object, to, done);
      });
}

void Realm::Save(Done done) {
  RealmCore::Of(*this).Request(
      std::move(done), [](Registrar& registrar, const Done& done) { return registrar.Save(done); });
}

std::vector<std::string> Realm::DungeonNames() const { return RealmCore::Of(*this).roster.Names(); }

}  // namespace realmkeep
