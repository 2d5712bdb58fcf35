#include "realm/cluster/residents.h"

#include <utility>

#include "base/status.h"
#include "dungeon/objects/character.h"
#include "realm/cluster/berth.h"

namespace realmkeep::cluster {

void Residents::OnNewOwner(DungeonId id, const Owner& owner) {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(id);
  if (port == nullptr) return;
  port->set_epoch(owner.epoch);
  if (owner.node != life_.boot()) return port->strand().Wake();
  if (has_quit_ || owner.epoch <= epochs_[id]) return;
  epochs_[id] = owner.epoch;
  adopter_.Adopt({port, Berth::Of(*port).gauges(), owner.epoch});
}

void Residents::OnCreated(std::shared_ptr<Port> port) {
  const DungeonId id = port->id();
  epochs_[id] = 1;
  ports_[id] = std::move(port);
}

bool Residents::Install(Adopter::Adoptee& adoptee) {
  if (has_quit_) return true;
  const std::shared_ptr<Port>& port = adoptee.stay.port;
  // Its last stay here is over, but may not have ended its turn.
  if (Berth::Of(*port).has_guest()) return false;

  const auto start = [&]() -> absl::Status {
    RK_RETURN_IF_ERROR(adoptee.registrar != nullptr ? adoptee.registrar->TakeOffice()
                                                    : adoptee.dungeon->post_office().Resume());
    port->set_here(true);
    if (adoptee.registrar != nullptr) return port->strand().Start(std::move(adoptee.registrar));
    RK_ASSIGN_OR_RETURN(DungeonRunner* const runner,
                        DungeonRunner::Hold(std::move(adoptee.dungeon)));
    runner->Release();
    ports_[port->id()] = port;
    return absl::OkStatus();
  };
  if (const absl::Status started = start(); !started.ok()) life_.End(started);
  return true;
}

bool Residents::HasRegistrar(const Owner& latest) const {
  const auto held = epochs_.find(kRegistrar);
  return held != epochs_.end() && held->second == latest.epoch;
}

bool Residents::IsHomeOf(DungeonId birthplace) const {
  if (birthplace == DungeonId::kNone || birthplace == kBirthplaceOfCharacters)
    birthplace = kRegistrar;
  const Owner owner = view_.OwnerOf(birthplace);
  // One that was built here may not have been saved yet.
  return owner.epoch == 0 ? realm_.directory->PortOf(birthplace) != nullptr
                          : owner.node == life_.boot();
}

std::vector<std::shared_ptr<Port>> Residents::Dungeons() {
  std::erase_if(ports_, [](const auto& entry) { return !entry.second->is_here(); });
  std::vector<std::shared_ptr<Port>> ports;
  for (const auto& [id, port] : ports_) ports.push_back(port);
  return ports;
}

// One that leaves stops being here before it takes its envelopes out of the count.
std::vector<DungeonId> Residents::VouchFor(DungeonId closing) {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(closing);
  if (port == nullptr || !port->is_paid_off()) return {};
  std::vector<DungeonId> ids;
  for (const std::shared_ptr<Port>& resident : Dungeons()) ids.push_back(resident->id());
  if (realm_.registrar->is_here()) ids.push_back(kRegistrar);
  return ids;
}

void Residents::Quit(const std::function<void()>& done) {
  has_quit_ = true;
  const auto left = std::make_shared<size_t>(1);
  const auto count_down = [left, done] {
    if (--*left == 0) done();
  };
  proto::Input input;
  input.mutable_quit();
  const SharedInput quit = Share(std::move(input));
  for (const auto& [id, port] : ports_) {
    if (!Berth::Of(*port).has_guest()) continue;
    ++*left;
    port->PostReserved(MakeTask(
        quit, {.on_applied = loop_.Here([count_down](const Reply::Result&) { count_down(); })}));
  }
  count_down();
}

}  // namespace realmkeep::cluster
