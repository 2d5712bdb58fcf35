#include "realm/cluster/berth.h"

#include <utility>

#include "base/fence.h"

namespace realmkeep::cluster {

class Berth::Guest final : public Actor {
 public:
  Guest(std::shared_ptr<Berth> berth, std::unique_ptr<Actor> actor)
      : berth_(std::move(berth)), actor_(std::move(actor)) {}

  Time RunTurn() override {
    const Time due = actor_->RunTurn();
    if (due == kFinished) {
      berth_->guest_ = nullptr;
      berth_->Wake();
    }
    return due;
  }

 private:
  const std::shared_ptr<Berth> berth_;
  const std::unique_ptr<Actor> actor_;
};

std::shared_ptr<Port> Berth::MakePort(DungeonId id, std::string name,
                                      std::shared_ptr<Gauges> gauges,
                                      std::shared_ptr<Executor> executor, Bell bell) {
  const auto berth = std::make_shared<Berth>();
  auto port = std::make_shared<Port>(id, berth);
  port->set_here(false);
  berth->name_ = std::move(name);
  berth->gauges_ = std::move(gauges);
  berth->executor_ = std::move(executor);
  berth->bell_ = std::move(bell);
  berth->port_ = port;
  return port;
}

absl::Status Berth::Start(std::unique_ptr<Actor> actor) {
  Strand& strand = *strands_.emplace_back(executor_->MakeStrand(name_));
  guest_ = &strand;
  return strand.Start(std::make_unique<Guest>(shared_from_this(), std::move(actor)));
}

void Berth::Wake() {
  if (Strand* const guest = guest_) return guest->Wake();
  if (has_rung_.exchange(true)) return;
  if (std::shared_ptr<Port> port = port_.lock()) bell_(std::move(port));
}

void Berth::Rearm() {
  has_rung_ = false;
  FenceBeforePop();
}

}  // namespace realmkeep::cluster
