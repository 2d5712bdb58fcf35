#include "realm/host/seats.h"

#include <algorithm>

#include "dungeon/command/command.h"
#include "dungeon/ghost/replicator.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

std::optional<command::Screen> ScreenOf(const proto::PlayerInput& input) {
  if (!input.has_screen()) return std::nullopt;
  return command::Screen{input.screen().columns(), input.screen().rows(), input.screen().colored()};
}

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

Seats::Seats(HostedDungeon& dungeon, LobbyLine& lobby) : dungeon_(dungeon), lobby_(lobby) {}
Seats::~Seats() = default;

void Seats::Apply(const proto::PlayerInput& input) {
  const ObjectId character = IdOf(input.character());
  switch (input.kind_case()) {
    case proto::PlayerInput::kSeatRequest:
      return Take(character, input);
    case proto::PlayerInput::kCommand:
      return Perform(character, input);
    case proto::PlayerInput::kPark:
      return Park(character);
    case proto::PlayerInput::kAck:
      if (replicator_ != nullptr) replicator_->Acknowledge(character, input.ack());
      return;
    case proto::PlayerInput::KIND_NOT_SET:
      return CheckGuesses(character, input);
  }
}

void Seats::Take(ObjectId character, const proto::PlayerInput& input) {
  DungeonCore& core = dungeon_.core;
  if (!dungeon_.in_play() || core.table.Find(character) == kNoSlot) {
    return Report(News::kMissed, character);
  }
  Vacate(character);
  const proto::PlayerInput::SeatRequest& request = input.seat_request();
  const Seat seat{character, request.scene(), request.sight(), ScreenOf(input)};
  seats_[character] = seat;
  // Whoever held an input down is gone.
  if (request.is_first()) dungeon_.Activate([&] { interaction::Release(core.Find(character)); });
  if (!seat.screen) {
    if (replicator_ == nullptr) replicator_ = std::make_unique<ghost::Replicator>(core);
    replicator_->Add({character, seat.scene, seat.sight, request.answered()});
  } else if (request.is_newcomer()) {
    dungeon_.Activate([&] { Draw(core.Find(character), seat); });
  }
  Report(News::kDone, character);
}

void Seats::Perform(ObjectId id, const proto::PlayerInput& input) {
  Seat* const seat = Find(id);
  if (seat == nullptr) return Report(News::kMissed, id);
  DungeonCore& core = dungeon_.core;
  if (seat->screen) seat->screen = ScreenOf(input);
  const proto::PlayerInput::Command& order = input.command();
  command::Command command{.words = {order.verb(), order.text()},
                           .role = static_cast<command::Role>(order.role()),
                           .sight = seat->sight,
                           .addressee = IdOf(order.addressee()),
                           .serial = order.serial(),
                           .held_ms = order.held_ms()};
  for (const uint32_t index : order.ghosts()) {
    const bool of_this_scene = replicator_ != nullptr && order.scene() == seat->scene;
    command.objects.push_back(of_this_scene ? replicator_->Resolve(id, index, order.seen())
                                            : GameObject());
  }

  absl::Status status;
  bool moved = false;
  const auto told = std::ssize(news_);
  dungeon_.Activate([&] {
    if (command.words.verb.empty()) return;
    const GameObject character = core.Find(id);
    const Position before = character.position();
    if (command.words.verb == "look" && command.words.text.empty()) Draw(character, *seat);
    status = command::Obey(character, command);
    moved = character.position() != before;
  });
  CheckGuesses(id, input);
  if (!status.ok()) Report(News::kRefusal, id, std::string(MessageOf(status)), order.number());
  if (Find(id) != nullptr && moved && seat->screen) {
    // The map goes first, or it would push what the step led to off the screen.
    const auto said = std::ssize(news_);
    dungeon_.Activate([&] {
      const GameObject character = core.Find(id);
      Draw(character, *seat);
      if (const std::string here = command::DescribeCell(character); !here.empty())
        character.Tell(here);
    });
    std::rotate(news_.begin() + told, news_.begin() + said, news_.begin() + said + 1);
  }
  if (replicator_ != nullptr) replicator_->Answer(id, order.number());
  Report(News::kDone, id);
}

void Seats::Park(ObjectId character) {
  DungeonCore& core = dungeon_.core;
  Vacate(character);
  const Slot slot = core.table.Find(character);
  if (slot == kNoSlot) return Report(News::kMissed, character);
  dungeon_.Activate([&] { ParkAlone(core, slot); });
  // One that is too large to leave is still here, and a miss has the lobby pause before it asks
  // again.
  Report(core.table.Find(character) == kNoSlot ? News::kDone : News::kMissed, character);
}

void Seats::CheckGuesses(ObjectId character, const proto::PlayerInput& input) {
  if (input.guesses().empty() || Find(character) == nullptr) return;
  const std::vector guesses(input.guesses().begin(), input.guesses().end());
  dungeon_.Activate([&] { interaction::CheckGuesses(dungeon_.core.Find(character), guesses); });
}

void Seats::Tell(ObjectId character, std::string text, const Voice& voice) {
  if (!lobby_.ReserveText(text.size())) return;
  Report(News::kText, character, std::move(text));
  news_.back().voice = voice;
}

void Seats::Clear() {
  while (!seats_.empty()) Vacate(seats_.begin()->first);
}

Time Seats::Flush() {
  DungeonCore& core = dungeon_.core;
  if (std::exchange(someone_left_, false)) {
    std::vector<ObjectId> absent;
    for (const auto& [character, seat] : seats_) {
      if (core.table.Find(character) == kNoSlot) absent.push_back(character);
    }
    for (const ObjectId character : absent) Vacate(character);
  }
  if (replicator_ != nullptr && replicator_->next_due() <= dungeon_.now()) {
    dungeon_.Activate([&] {
      replicator_->Flush([&](ObjectId character, protocol::Packet& packet) {
        protocol::ServerMessage message;
        message.mutable_packet()->Swap(&packet);
        Report(News::kView, character, Serialized(message));
      });
    });
  }
  if (!news_.empty()) lobby_.Send(std::exchange(news_, {}));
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
  if (!dungeon_.in_play() || dungeon_.core.table.Find(character) == kNoSlot) Vacate(character);
  const auto found = seats_.find(character);
  return found != seats_.end() ? &found->second : nullptr;
}

}  // namespace realmkeep
