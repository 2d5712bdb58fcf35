#include "realm/seats.h"

#include <algorithm>

#include "dungeon/character.h"
#include "dungeon/ghost/replicator.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/spawn.h"
#include "realm/runner.h"

namespace realmkeep {
namespace {

// What the standard commands need. A character gets those that its prototype lacks.
constexpr std::string_view kNeededProperties[] = {"Container", "Equipment", "Listener", "Party"};

// One that holds another must not take it out of play.
void ParkAlone(DungeonCore& core, Slot slot) {
  for (const Slot inner : core.tree.Subtree(slot)) {
    if (inner != slot && IsCharacter(core.table[inner].id)) {
      core.funnel.Move(inner, {.at = core.table.at(inner)});
    }
  }
  core.travel.Expel(core.Handle(slot), std::nullopt, nullptr);
}

}  // namespace

void ParkCharacters(DungeonCore& core) {
  std::vector<Slot> characters;
  for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
    if (IsCharacter(core.table[slot].id) && core.table.live(slot)) characters.push_back(slot);
  }
  for (const Slot slot : characters) core.funnel.Move(slot, {.at = core.table.at(slot)});
  for (const Slot slot : characters) core.travel.Expel(core.Handle(slot), std::nullopt, nullptr);
}

Seats::Seats(DungeonRunner& runner) : runner_(runner) {}
Seats::~Seats() = default;

void Seats::Embody(ObjectId character, const std::string& name, const std::string& prototype,
                   Position at) {
  if (!runner_.in_play()) return Report(News::kMissed, character);
  runner_.FollowReloads();
  DungeonCore& core = runner_.dungeon();
  absl::Status status;
  runner_.Activate([&] {
    const absl::StatusOr<GameObject> made = SpawnWithId(core, prototype, character, at);
    status = made.status();
    if (!status.ok()) return;
    proto::Name called;
    called.set_text(name);
    status = made->Add<Name>(called);
    for (const std::string_view property : kNeededProperties) {
      if (!made->Get(property)) made->Add(property).IgnoreError();
    }
    core.travel.Usher(*made);
  });
  if (!status.ok()) return Report(News::kFailed, character, std::string(MessageOf(status)));
  runner_.WhenDurable([&lobby = runner_.realm().lobby, character] {
    lobby.Send({{.kind = News::kDone, .character = character}});
  });
}

void Seats::Take(const Seat& seat, bool draw) {
  DungeonCore& core = runner_.dungeon();
  if (!runner_.in_play() || core.table.Find(seat.character) == kNoSlot) {
    // If it has been destroyed, the directory says so only after a commit.
    if (runner_.IsGone(seat.character)) runner_.WhenDurable([] {});
    return Report(News::kMissed, seat.character);
  }
  runner_.FollowReloads();
  Vacate(seat.character);
  seats_[seat.character] = seat;
  // Whoever held an input down is gone.
  if (seat.is_first) runner_.Activate([&] { interaction::Release(core.Find(seat.character)); });
  if (!seat.screen) {
    if (replicator_ == nullptr) replicator_ = std::make_unique<ghost::Replicator>(core);
    replicator_->Add({seat.character, seat.scene, seat.sight, seat.answered});
  } else if (draw) {
    runner_.Activate([&] { Draw(core.Find(seat.character), seat); });
  }
  Report(News::kDone, seat.character);
}

void Seats::Perform(ObjectId id, Order order) {
  Seat* const seat = Find(id);
  if (seat == nullptr) return Report(News::kMissed, id);
  DungeonCore& core = runner_.dungeon();
  command::Command& command = order.command;
  if (seat->screen) seat->screen = order.screen;
  command.sight = seat->sight;
  for (const uint32_t index : order.ghosts) {
    const bool of_this_scene = replicator_ != nullptr && order.scene == seat->scene;
    command.objects.push_back(of_this_scene ? replicator_->Resolve(id, index, order.seen)
                                            : GameObject());
  }

  absl::Status status;
  bool moved = false;
  const auto told = std::ssize(news_);
  runner_.Activate([&] {
    if (command.words.verb.empty()) return;
    const GameObject character = core.Find(id);
    const Position before = character.position();
    if (command.words.verb == "look" && command.words.text.empty()) Draw(character, *seat);
    status = command::Obey(character, command);
    moved = character.position() != before;
  });
  if (order.guesses != nullptr) Check(id, order.guesses);
  if (!status.ok()) Report(News::kRefusal, id, std::string(MessageOf(status)), order.number);
  if (Find(id) != nullptr && moved && seat->screen) {
    // The map goes first, or it would push what the step led to off the screen.
    const auto said = std::ssize(news_);
    runner_.Activate([&] {
      const GameObject character = core.Find(id);
      Draw(character, *seat);
      if (const std::string here = command::DescribeCell(character); !here.empty())
        character.Tell(here);
    });
    std::rotate(news_.begin() + told, news_.begin() + said, news_.begin() + said + 1);
  }
  if (replicator_ != nullptr) replicator_->Answer(id, order.number);
  Report(News::kDone, id);
}

void Seats::Park(ObjectId character) {
  DungeonCore& core = runner_.dungeon();
  Vacate(character);
  const Slot slot = core.table.Find(character);
  if (slot == kNoSlot) return Report(News::kMissed, character);
  runner_.Activate([&] { ParkAlone(core, slot); });
  Report(News::kDone, character);
}

void Seats::Acknowledge(ObjectId character, const protocol::Ack& ack) {
  if (replicator_ != nullptr) replicator_->Acknowledge(character, ack);
}

void Seats::Check(ObjectId character, const Guesses& guesses) {
  if (Find(character) == nullptr) return;
  runner_.Activate([&] { interaction::CheckGuesses(runner_.dungeon().Find(character), *guesses); });
}

void Seats::Tell(ObjectId character, std::string text, const Voice& voice) {
  if (!runner_.realm().lobby.ReserveText(text.size())) return;
  Report(News::kText, character, std::move(text));
  news_.back().voice = voice;
}

void Seats::Clear() {
  while (!seats_.empty()) Vacate(seats_.begin()->first);
}

Time Seats::Flush() {
  DungeonCore& core = runner_.dungeon();
  if (std::exchange(someone_left_, false)) {
    std::vector<ObjectId> absent;
    for (const auto& [character, seat] : seats_) {
      if (core.table.Find(character) == kNoSlot) absent.push_back(character);
    }
    for (const ObjectId character : absent) Vacate(character);
  }
  if (replicator_ != nullptr && replicator_->next_due() <= runner_.now()) {
    runner_.Activate([&] {
      replicator_->Flush([&](ObjectId character, protocol::Packet& packet) {
        protocol::ServerMessage message;
        message.mutable_packet()->Swap(&packet);
        Report(News::kView, character, message.SerializeAsString());
      });
    });
  }
  if (!news_.empty()) runner_.realm().lobby.Send(std::exchange(news_, {}));
  return replicator_ != nullptr ? replicator_->next_due() : kNever;
}

void Seats::Report(News::Kind kind, ObjectId character, std::string bytes, uint32_t number) {
  const auto seat = seats_.find(character);
  news_.push_back(
      {kind, character, seat != seats_.end() ? seat->second.scene : 0, number, std::move(bytes)});
}

void Seats::Draw(GameObject character, const Seat& seat) {
  if (!seat.screen) return;
  Report(News::kView, seat.character, command::DrawView(character, seat.sight, *seat.screen));
}

void Seats::Vacate(ObjectId character) {
  if (!seats_.contains(character)) return;
  Report(News::kVacated, character);
  seats_.erase(character);
  if (replicator_ == nullptr) return;
  replicator_->Remove(character);
  if (replicator_->empty()) replicator_.reset();
}

Seat* Seats::Find(ObjectId character) {
  if (!runner_.in_play() || runner_.dungeon().table.Find(character) == kNoSlot) Vacate(character);
  const auto found = seats_.find(character);
  return found != seats_.end() ? &found->second : nullptr;
}

}  // namespace realmkeep
