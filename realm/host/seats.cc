#include "realm/host/seats.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/text.h"
#include "base/tick.h"
#include "dungeon/command/command.h"
#include "dungeon/display/panel.h"
#include "dungeon/display/panel_watch.h"
#include "dungeon/display/situation.h"
#include "dungeon/ghost/replicator.h"
#include "dungeon/interaction/fights.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/utterance.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/host/activations.h"

namespace realmkeep {
namespace {

constexpr size_t kUsualNewsPerTurn = 8;

std::optional<command::Screen> ScreenOf(const proto::PlayerInput& input) {
  if (!input.has_screen()) return std::nullopt;
  return command::Screen{input.screen().columns(), input.screen().rows(), input.screen().colored()};
}

Stamp StampOf(const DungeonCore& core, Slot slot) {
  const OwnState* const own = slot != kNoSlot ? core.table[slot].own.get() : nullptr;
  return own != nullptr && own->stamp != nullptr ? *own->stamp : Stamp();
}

bool AnswersErrand(News::Kind kind) {
  return kind == News::kRefusal || kind == News::kHandedBack || kind == News::kFighting ||
         kind == News::kTaken || kind == News::kOutrun || kind == News::kDone ||
         kind == News::kMissed;
}

proto::Trigger& Of(ObjectId character, proto::Trigger& trigger) {
  SetId(character, *trigger.mutable_object());
  return trigger;
}

void DescribeCommand(const command::Command& command, std::span<const ObjectId> objects,
                     proto::Trigger::Command& out) {
  out.set_verb(command.words.verb);
  out.set_text(command.words.text);
  out.set_role(static_cast<uint32_t>(command.role));
  out.set_sight(command.sight);
  for (const ObjectId id : objects) SetId(id, *out.add_objects());
  if (command.addressee) SetId(command.addressee, *out.mutable_addressee());
  if (command.serial != 0) out.set_serial(command.serial);
  if (command.held_ms != 0) out.set_held_ms(command.held_ms);
}

}  // namespace

Seats::Seats(HostedDungeon& dungeon, LobbyLine& lobby) : dungeon_(dungeon), lobby_(lobby) {}
Seats::~Seats() = default;

void Seats::Apply(const proto::PlayerInput& input) {
  const ObjectId character = IdOf(input.character());
  asker_ = input.gateway();
  if (IsSuperseded(character, input))
    return input.has_errand() ? Report(News::kMissed, character) : void();
  switch (input.kind_case()) {
    case proto::PlayerInput::kSeatRequest:
      return Take(character, input);
    case proto::PlayerInput::kCommand:
      return Perform(character, input);
    case proto::PlayerInput::kPark:
      return Park(character, input);
    case proto::PlayerInput::kAck:
      if (replicator_ != nullptr) replicator_->Acknowledge(character, input.ack());
      return;
    case proto::PlayerInput::KIND_NOT_SET:
      return CheckGuesses(character, input);
  }
}

bool Seats::IsSuperseded(ObjectId character, const proto::PlayerInput& input) const {
  const DungeonCore& core = dungeon_.core;
  return input.has_stamp() &&
         input.stamp().login() < StampOf(core, core.table.Find(character)).login;
}

bool Seats::MoveStamp(ObjectId character, const proto::PlayerInput& input) {
  if (!input.has_stamp()) return true;
  DungeonCore& core = dungeon_.core;
  const Slot slot = core.table.Find(character);
  const Stamp next{input.stamp().login(), input.stamp().command()};
  if (next <= StampOf(core, slot)) return false;
  core.funnel.SetStamp(slot, next);
  return true;
}

void Seats::Take(ObjectId character, const proto::PlayerInput& input) {
  DungeonCore& core = dungeon_.core;
  if (!dungeon_.in_play() || core.table.Find(character) == kNoSlot) {
    return Report(News::kMissed, character);
  }
  Vacate(character);
  MoveStamp(character, input);
  const proto::PlayerInput::SeatRequest& request = input.seat_request();
  const Seat fresh{character, request.scene(), request.sight(), ScreenOf(input)};
  Seat& seat = seats_.emplace(character, fresh).first->second;
  seat.gateway = input.gateway();
  if (seat.screen) ++screens_;
  core.has_spectators = true;
  if (seats_.size() == 1 && display::HasPanel(*core.catalog)) {
    panels_ = std::make_unique<display::PanelWatch>(core);
  }
  if (panels_ != nullptr) panels_->Add(character, request.role());
  // Whoever held an input down is gone.
  if (request.is_first()) {
    dungeon_.Activate(
        [&] { interaction::Release(core.Find(character)); },
        [&](proto::Trigger& trigger) { Of(character, trigger).mutable_release_inputs(); });
  }
  if (!seat.screen) {
    if (replicator_ == nullptr)
      replicator_ = std::make_unique<ghost::Replicator>(core, panels_.get());
    replicator_->Add(
        {character, seat.scene, seat.sight, request.answered(), request.takes_brief_packets()});
  } else if (request.is_newcomer()) {
    dungeon_.Observe([&] { Draw(core.Find(character), seat); });
  } else {
    dungeon_.Observe([&] { ReportSituation(core.Find(character), seat); });
  }
  if (request.is_login()) {
    dungeon_.Activate([&] { LogIn(core, character); },
                      [&](proto::Trigger& trigger) { Of(character, trigger).mutable_log_in(); });
  }
  Report(News::kDone, character);
}

void Seats::Perform(ObjectId id, const proto::PlayerInput& input) {
  Seat* const seat = Find(id);
  if (seat == nullptr) return Report(News::kMissed, id);
  DungeonCore& core = dungeon_.core;
  if (seat->screen) seat->screen = ScreenOf(input);
  const proto::PlayerInput::Command& order = input.command();
  if (order.has_ack() && replicator_ != nullptr) replicator_->Acknowledge(id, order.ack());
  if (order.has_menus_heard()) {
    if (order.menus_heard() != seat->menus) return Report(News::kOutrun, id);
    Report(News::kTaken, id);
  }
  // It has run, and its answer was lost with a node.
  if (!MoveStamp(id, input)) {
    if (replicator_ != nullptr) replicator_->Answer(id, order.number());
    return Report(News::kDone, id);
  }
  if (panels_ != nullptr) panels_->OnCommand(id, order.role());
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
  std::vector<ObjectId> named;
  if (!command.objects.empty()) {
    dungeon_.Observe([&] {
      for (const GameObject object : command.objects) named.push_back(object.id());
    });
  }

  const auto told = std::ssize(news_);
  if (command.words.verb == "look" && command.words.text.empty())
    dungeon_.Observe([&] { Draw(core.Find(id), *seat); });
  bool moved = false;
  const absl::Status status =
      command.words.verb.empty() ? absl::OkStatus() : Obey(id, command, named, moved);
  CheckGuesses(id, input);
  if (absl::IsUnimplemented(status)) {
    Report(News::kHandedBack, id, order.verb() + ' ' + order.text(), order.number());
  } else if (!status.ok()) {
    Report(News::kRefusal, id, std::string(MessageOf(status)), order.number());
  }
  if (Find(id) != nullptr && moved && seat->screen) {
    // The map goes first, or it would push what the step led to off the screen.
    const auto said = std::ssize(news_);
    auto drawn = said;
    dungeon_.Observe([&] {
      const GameObject character = core.Find(id);
      Draw(character, *seat);
      drawn = std::ssize(news_);
      if (const std::string here = command::DescribeCell(character); !here.empty())
        character.Tell(here);
    });
    std::rotate(news_.begin() + told, news_.begin() + said, news_.begin() + drawn);
  } else if (Find(id) != nullptr && seat->screen) {
    dungeon_.Observe([&] { ReportSituation(core.Find(id), *seat); });
  }
  if (replicator_ != nullptr) replicator_->Answer(id, order.number());
  Report(News::kDone, id);
}

absl::Status Seats::Obey(ObjectId id, const command::Command& command,
                         std::span<const ObjectId> named, bool& moved) {
  absl::Status status;
  const auto obey = [&] {
    const GameObject character = dungeon_.core.Find(id);
    const Position before = character.position();
    status = command::Obey(character, command);
    moved = character.position() != before;
  };
  // The lobby keeps a well-formed `password` from all dungeons. But one may be misspelt or lack a
  // word, and a player may type a password where none is asked for.
  const auto describe = [&](proto::Trigger& trigger) {
    const bool is_foreign = absl::IsUnimplemented(status) || command::IsUnknownCommand(status);
    if (is_foreign && !dungeon_.recorder->has_changed_state())
      return void(Of(id, trigger).mutable_withheld_command());
    DescribeCommand(command, named, *Of(id, trigger).mutable_command());
    const std::string& verb = command.words.verb;
    if (is_foreign && (verb == "password" || verb == "account"))
      trigger.mutable_command()->clear_text();
  };
  commander_ = id;
  failures_to_tell_ = command.role >= command::Role::kBuilder ? limits::kMaxFailuresTold : 0;
  dungeon_.Activate(obey, describe);
  commander_ = {};
  failures_to_tell_ = 0;
  return status;
}

void Seats::OnFailure(const Output& failure) {
  if (failures_to_tell_ == 0) return;
  --failures_to_tell_;
  std::string text = dungeon_.core.catalog->phrases().Text(
      "command.script_failed", {{"where", failure.topic}, {"error", failure.text}});
  for (const absl::string_view line : absl::StrSplit(failure.detail, '\n', absl::SkipEmpty()))
    absl::StrAppend(&text, "\n  ", line);
  ReportText(News::kText, commander_, MendUtf8(text));
}

void Seats::Park(ObjectId character, const proto::PlayerInput& input) {
  DungeonCore& core = dungeon_.core;
  Vacate(character);
  const Slot slot = core.table.Find(character);
  if (slot == kNoSlot) return Report(News::kMissed, character);
  MoveStamp(character, input);
  bool is_fighting = false;
  if (input.park().unless_fighting())
    dungeon_.Observe([&] { is_fighting = interaction::IsFighting(core.Handle(slot)); });
  if (is_fighting) return Report(News::kFighting, character);
  dungeon_.Activate([&] { LogOut(core, slot); },
                    [&](proto::Trigger& trigger) { Of(character, trigger).mutable_log_out(); });
  // One that is too large to leave is still here, and a miss has the lobby pause before it asks
  // again.
  Report(core.table.Find(character) == kNoSlot ? News::kDone : News::kMissed, character);
}

void Seats::CheckGuesses(ObjectId character, const proto::PlayerInput& input) {
  if (input.guesses().empty() || Find(character) == nullptr) return;
  const std::vector guesses(input.guesses().begin(), input.guesses().end());
  dungeon_.Activate([&] { interaction::CheckGuesses(dungeon_.core.Find(character), guesses); },
                    [&](proto::Trigger& trigger) {
                      *Of(character, trigger).mutable_guesses()->mutable_guesses() =
                          input.guesses();
                    });
}

void Seats::Tell(ObjectId character, std::string text, const Voice& voice) {
  const auto seat = seats_.find(character);
  if (seat != seats_.end() && !voice && seat->second.spectator.IsRetold(dungeon_.core, text)) {
    news_[seat->second.last_cue].told.clear();
  }
  if (News* const news = ReportText(News::kText, character, std::move(text))) news->voice = voice;
}

void Seats::Display(const Output& output) {
  proto::Display display;
  RK_CHECK(display.ParseFromString(output.text));
  if (display.has_menu()) return ShowMenu(output.object, display.menu());
  if (display.has_notice()) return void(ReportText(News::kText, output.object, display.notice()));
  const proto::Display::Cue& cue = display.cue();
  if (!output.object) {
    for (auto& [character, seat] : seats_) ShowCue(seat, cue);
  } else if (cue.shown().subject().empty()) {
    News* const news = ReportText(News::kCue, output.object, Serialized(cue.shown()));
    if (news != nullptr) news->told = cue.told();
  } else if (const auto seat = seats_.find(output.object); seat != seats_.end()) {
    ShowCue(seat->second, cue);
  }
}

void Seats::Relay(const Output& output) {
  if (output.kind == Output::kListen) return Report(News::kListen, output.object, output.text);
  if (News* const news = ReportText(News::kChannel, {}, output.text)) {
    news->voice = output.voice;
    news->channel = output.topic;
    news->gateway = output.topic == kit::kChatLogChannel ? News::kThisNode : News::kAllNodes;
  }
}

void Seats::ShowMenu(ObjectId character, const proto::Display::Menu& menu) {
  News* const news = ReportText(News::kMenu, character, Serialized(menu));
  if (news == nullptr) return;
  news->is_asked_for = character == commander_;
  if (const auto seat = seats_.find(character); seat != seats_.end()) {
    news->number = ++seat->second.menus;
  }
}

void Seats::ShowCue(Seat& seat, const proto::Display::Cue& cue) {
  const std::optional<protocol::Cue> seen = seat.spectator.Watch(dungeon_.core, cue.shown());
  News* const news = seen ? ReportText(News::kCue, seat.character, Serialized(*seen)) : nullptr;
  if (news == nullptr || !seat.screen) return;
  news->told = seat.spectator.Narrate(dungeon_.core, cue, *seen);
  seat.last_cue = news_.size() - 1;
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
  if (replicator_ != nullptr) replicator_->CountTimeIn(is_ticking() ? kTick : Duration(1));
  if (replicator_ != nullptr && replicator_->next_due() <= dungeon_.now()) {
    dungeon_.Observe([&] {
      replicator_->Flush([&](ObjectId character, std::string message) {
        Report(News::kView, character, std::move(message));
      });
    });
  }
  const Time panels_due = FlushPanels();
  const Time due = std::min(panels_due, FlushSituations());
  if (!news_.empty()) lobby_.Send(std::exchange(news_, {}));
  return std::min(due, replicator_ != nullptr ? replicator_->next_due() : kNever);
}

Time Seats::FlushPanels() {
  if (panels_ == nullptr) return kNever;
  if (panels_->next_due() <= dungeon_.now()) {
    dungeon_.Observe([&] {
      panels_->Flush([&](ObjectId character, const protocol::Panel& panel) {
        Report(News::kPanel, character, Serialized(panel));
      });
    });
  }
  return panels_->next_due();
}

// Nothing changes between turns, so a dungeon that rests is woken once at most.
Time Seats::FlushSituations() {
  if (screens_ == 0 || !dungeon_.in_play()) return kNever;
  if (dungeon_.now() < situations_due_) return situations_due_;
  situations_due_ = dungeon_.now() + Milliseconds(limits::kPacketGapMs);
  DungeonCore& core = dungeon_.core;
  for (auto& entry : seats_) {
    Seat& seat = entry.second;
    const Slot slot = seat.screen ? core.table.Find(seat.character) : kNoSlot;
    if (slot != kNoSlot && display::IsOutOfDate(seat.situation, core, slot))
      dungeon_.Observe([&] { ReportSituation(core.Handle(slot), seat); });
  }
  return kNever;
}

News* Seats::ReportText(News::Kind kind, ObjectId character, std::string bytes) {
  if (!lobby_.ReserveText(bytes.size())) return nullptr;
  Report(kind, character, std::move(bytes));
  return &news_.back();
}

void Seats::Report(News::Kind kind, ObjectId character, std::string bytes, uint32_t number) {
  const auto seat = seats_.find(character);
  if (news_.empty()) news_.reserve(kUsualNewsPerTurn);
  news_.push_back(
      {kind, character, seat != seats_.end() ? seat->second.scene : 0, number, std::move(bytes)});
  if (AnswersErrand(kind)) {
    news_.back().gateway = asker_;
  } else if (seat != seats_.end()) {
    news_.back().gateway = seat->second.gateway;
  }
}

void Seats::ReportSituation(GameObject character, Seat& seat) {
  if (!character) return;
  proto::Situation situation = display::SituationOf(character);
  std::string bytes = Serialized(situation);
  if (bytes == Serialized(seat.situation)) return;
  seat.situation = std::move(situation);
  Report(News::kSituation, seat.character, std::move(bytes));
}

void Seats::Draw(GameObject character, Seat& seat) {
  if (!seat.screen) return;
  ReportSituation(character, seat);
  const std::string bars = display::SummarizeBars(character);
  command::Screen screen = *seat.screen;
  if (!bars.empty()) --screen.rows;
  Report(News::kView, seat.character, command::DrawView(character, seat.sight, screen) + bars);
}

void Seats::Vacate(ObjectId character) {
  if (!seats_.contains(character)) return;
  Report(News::kVacated, character);
  if (seats_.at(character).screen) --screens_;
  seats_.erase(character);
  if (replicator_ != nullptr) replicator_->Remove(character);
  if (replicator_ != nullptr && replicator_->empty()) replicator_.reset();
  if (panels_ != nullptr) panels_->Remove(character);
  if (!seats_.empty()) return;
  panels_.reset();
  dungeon_.core.has_spectators = false;
}

Seat* Seats::Find(ObjectId character) {
  if (!dungeon_.in_play() || dungeon_.core.table.Find(character) == kNoSlot) Vacate(character);
  const auto found = seats_.find(character);
  return found != seats_.end() ? &found->second : nullptr;
}

}  // namespace realmkeep
