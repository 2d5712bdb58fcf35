#include "realm/players/lobby.h"

#include <algorithm>
#include <ranges>

#include "base/json_text.h"
#include "base/log.h"
#include "base/text.h"
#include "dungeon/ghost/portraits.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"
#include "realm/players/realm_commands.h"
#include "realm/registrar.h"
#include "realm/runner.h"

namespace realmkeep::players {
namespace {

constexpr int kTasksPerTurn = 64;

// The pause after a miss doubles from the first to about a second.
constexpr Duration kFirstPause{250};
constexpr int kDoublings = 12;

// A second step may come early, or the network's jitter would slow an honest player.
constexpr int kStepBurst = 2;

std::string PrintableLines(std::string_view text) {
  std::string lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines += Printable({line.begin(), line.end()}) + '\n';
  }
  if (!lines.empty()) lines.pop_back();
  return lines;
}

void Refuse(Link& link, std::string_view why, uint32_t command) {
  link.Tell(why.empty() ? "" : kit::Sentence(Printable(why)), command);
}

}  // namespace

absl::StatusOr<Lobby*> Lobby::Start(RealmCore& realm, std::shared_ptr<Strand> strand,
                                    const Settings& settings, HashCost cost) {
  RK_ASSIGN_OR_RETURN(Accounts accounts, Accounts::Load(realm));
  std::unique_ptr<Lobby> owned(
      new Lobby(realm, std::move(strand), settings, std::move(accounts), cost));
  Lobby* const lobby = owned.get();
  RK_RETURN_IF_ERROR(lobby->doorman_.Start());
  for (const auto& [name, account] : lobby->accounts_.all()) {
    const DungeonId where = realm.directory->EntryOf(CharacterOf(account));
    if (where != kParked && where != DungeonId::kNone)
      lobby->Postpone(lobby->SessionOf(account), lobby->now());
  }
  realm.lobby.Open(lobby->port_);
  RK_RETURN_IF_ERROR(lobby->port_->strand().Start(std::move(owned)));
  return lobby;
}

Lobby::Lobby(RealmCore& realm, std::shared_ptr<Strand> strand, Settings settings, Accounts accounts,
             HashCost cost)
    : realm_(realm),
      port_(std::make_shared<Port>(DungeonId::kNone, std::move(strand))),
      settings_(std::move(settings)),
      accounts_(std::move(accounts)),
      doorman_(realm, port_, accounts_, settings_.limits, cost) {}

Time Lobby::now() const { return realm_.setup.clock->Now(); }

Duration Lobby::GameTime() const { return settings_.calendar.Elapsed(now() - realm_.time.zero); }

std::shared_ptr<const std::string> Lobby::Schema() {
  const std::shared_ptr<const Catalog> catalog = realm_.catalog();
  if (std::exchange(schema_of_, catalog).lock() != catalog) {
    protocol::ServerMessage message;
    *message.mutable_schema() = ghost::Portraits(catalog->types()).Describe();
    for (const auto& [name, root] : interaction::LibraryOf(*catalog).roots()) {
      *message.mutable_schema()->add_interactions() = root;
    }
    schema_ = std::make_shared<std::string>(message.SerializeAsString());
  }
  return schema_;
}

void Lobby::Enter(const Account& account, std::shared_ptr<Link> link) {
  if (!settings_.players)
    return link->Dismiss("This realm takes no players: its realm.toml has no [players].");
  Session& session = SessionOf(account);
  Dismiss(session, "your character has been taken over by another login");
  session.link = std::move(link);
  ++realm_.telemetry.players;
  Emit("login", account);
  Advance(session);
}

void Lobby::Submit(const Account& account, const Link& link, Order order) {
  Session* const session = Find(account, link);
  if (session == nullptr) return;
  session->orders.push_back(std::move(order));
  if (session->due == kNever) Advance(*session);
}

// One that finds the mailbox full is dropped, and a probe asks again.
void Lobby::Acknowledge(const Account& account, const Link& link, const protocol::Ack& ack) {
  const Session* const session = Find(account, link);
  if (session == nullptr || session->seat == DungeonId::kNone || ack.scene() != session->scene)
    return;
  realm_
      .Post(session->seat,
            MakeTask<DungeonRunner>([character = CharacterOf(account), ack](DungeonRunner& runner) {
              runner.seats().Acknowledge(character, ack);
            }))
      .IgnoreError();
}

// These may be dropped too: they only save the server from believing a client that has gone astray.
void Lobby::Check(const Account& account, const Link& link, Guesses guesses) {
  Session* const session = Find(account, link);
  if (session == nullptr || session->seat == DungeonId::kNone) return;
  realm_
      .Post(session->seat, MakeTask<DungeonRunner>([character = CharacterOf(account),
                                                    guesses = std::move(guesses)](auto& runner) {
              runner.seats().Check(character, guesses);
            }))
      .IgnoreError();
}

void Lobby::Leave(const Account& account, const Link& link) {
  Session* const session = Find(account, link);
  if (session == nullptr) return;
  Unlink(*session);
  Advance(*session);
}

size_t Lobby::WaitingCommands(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() ? found->second.orders.size() : 0;
}

bool Lobby::IsPlaying(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() && found->second.link != nullptr;
}

std::vector<std::string_view> Lobby::NamesOfPlayers() const {
  std::vector<std::string_view> names;
  for (const auto& [character, session] : sessions_) {
    if (session.link != nullptr) names.push_back(session.account->name());
  }
  std::ranges::sort(names);
  return names;
}

bool Lobby::Kick(const Account& account, const std::string& reason) {
  if (!IsPlaying(account)) return false;
  Dismiss(SessionOf(account), reason);
  return true;
}

size_t Lobby::Announce(std::string_view text) {
  size_t told = 0;
  for (const auto& [character, session] : sessions_) {
    if (session.link == nullptr) continue;
    session.link->Tell("Announcement: " + Printable(text), 0);
    ++told;
  }
  return told;
}

void Lobby::Close() {
  closed_ = true;
  for (auto& [character, session] : sessions_) Dismiss(session, "the realm is shutting down");
}

void Lobby::Change(const Account& changed) {
  const Account& account = *accounts_.Find(changed.name());
  if (changed.banned()) Kick(account, "this account is banned");
  const bool has_new_password = changed.password_hash() != account.password_hash();
  if (has_new_password) Kick(account, "your password has been changed");
  Log(Severity::kInfo, "{}: account changed: {}{}{}", account.name(),
      command::NameOf(RoleOf(changed)), changed.banned() ? ", banned" : "",
      has_new_password ? ", with a new password" : "");
  doorman_.OnChanged(account);
  accounts_.Replace(changed);
}

Time Lobby::RunTurn() {
  for (int count = 0; count < kTasksPerTurn; ++count) {
    const bool is_due = !schedule_.empty() && schedule_.begin()->first <= now();
    if (is_due) Advance(sessions_.at(schedule_.begin()->second));
    if (const std::unique_ptr<Task> task = port_->Take()) {
      task->Run(*this);
    } else if (!is_due) {
      return schedule_.empty() ? kNever : schedule_.begin()->first;
    }
  }
  return now();
}

void Lobby::Hear(std::vector<News> news) {
  for (News& item : news) {
    if (const auto found = sessions_.find(item.character); found != sessions_.end())
      Hear(item, found->second);
  }
}

void Lobby::Hear(News& news, Session& session) {
  // A seat's news is for the link that asked for that seat.
  const bool is_current = session.seat != DungeonId::kNone && news.scene == session.scene;
  switch (news.kind) {
    case News::kText:
      if (session.link == nullptr) return;
      if (news.voice) return session.link->Quote(PrintableLines(news.bytes), news.voice);
      return session.link->Tell(PrintableLines(news.bytes), 0);
    case News::kRefusal:
      if (session.errand == Errand::kOrder) Refuse(*session.link, news.bytes, news.number);
      return;
    case News::kView:
      if (is_current) session.link->Show(std::move(news.bytes));
      return;
    case News::kVacated:
      if (!is_current) return;
      session.seat = DungeonId::kNone;
      return Advance(session);
    case News::kMissed:
      return Miss(session);
    case News::kFailed:
      if (std::exchange(session.errand, Errand::kNone) != Errand::kForsaken) {
        Dismiss(session, "your character cannot enter: " + news.bytes);
      }
      return Advance(session);
    case News::kDone:
      break;
  }
  const Errand errand = std::exchange(session.errand, Errand::kNone);
  session.misses = 0;
  if (errand == Errand::kSeat) {
    session.last_seat = session.seat;
    session.link->OnSeated();
  } else if (errand == Errand::kOrder) {
    session.answered = session.orders.front().number;
    session.orders.pop_front();
  }
  const std::shared_ptr<Link> link = session.link;
  Advance(session);
  if (errand == Errand::kOrder) link->OnRoom();
}

Lobby::Session& Lobby::SessionOf(const Account& account) {
  const Duration step = settings_.players ? settings_.players->step : Duration();
  const Session fresh{.account = &account,
                      .commands = Pace::PerSecond(settings_.limits.commands_per_second),
                      .steps = Pace(step, kStepBurst)};
  return sessions_.try_emplace(CharacterOf(account), fresh).first->second;
}

Lobby::Session* Lobby::Find(const Account& account, const Link& link) {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() && found->second.link.get() == &link ? &found->second : nullptr;
}

void Lobby::Emit(const char* kind, const Account& account) {
  std::string name;
  WriteJsonString(account.name(), name);
  realm_.Emit({kind, fmt::format(R"({{"account":{},"character":"{}"}})", name,
                                 CharacterOf(account).ToString())});
}

void Lobby::Unlink(Session& session) {
  --realm_.telemetry.players;
  Emit("logout", *session.account);
  session.link = nullptr;
  session.orders.clear();
  session.answered = 0;
  session.misses = 0;
  session.seat = session.last_seat = DungeonId::kNone;
  if (session.errand != Errand::kNone) session.errand = Errand::kForsaken;
}

// The session goes on in a later turn, so it is still there for the caller.
void Lobby::Dismiss(Session& session, const std::string& reason) {
  if (session.link == nullptr) return;
  session.link->Dismiss(kit::Sentence(Printable(reason)));
  Unlink(session);
  Postpone(session, now());
}

void Lobby::Advance(Session& session) {
  const ObjectId character = CharacterOf(*session.account);
  Postpone(session, kNever);
  if (session.errand != Errand::kNone) return;
  if (session.seat != DungeonId::kNone) return Dispatch(session);

  const DungeonId where = realm_.directory->EntryOf(character);
  const bool in_play = where != kParked && where != DungeonId::kNone;
  if (session.link == nullptr) {
    if (!in_play) return void(sessions_.erase(character));
    return Send(session, Errand::kPark, where,
                [character](Seats& seats) { seats.Park(character); });
  }
  if (!in_play) return Fetch(session, where);
  session.seat = where;
  const Seat seat{character,
                  ++session.scene,
                  settings_.players->sight,
                  session.link->screen(),
                  session.answered,
                  /*is_first=*/session.last_seat == DungeonId::kNone};
  Send(session, Errand::kSeat, where,
       [seat, draw = where != session.last_seat](Seats& seats) { seats.Take(seat, draw); });
}

void Lobby::Fetch(Session& session, DungeonId where) {
  const ObjectId character = CharacterOf(*session.account);
  const Settings::Players& start = *settings_.players;
  const bool was_seated = std::exchange(session.last_seat, DungeonId::kNone) != DungeonId::kNone;
  if (where == DungeonId::kNone) {
    if (was_seated) session.link->Tell("Your character is no more. You begin anew.", 0);
    const DungeonId dungeon = realm_.directory->Find(start.dungeon);
    if (realm_.directory->PortOf(dungeon) == nullptr) {
      return Dismiss(session,
                     fmt::format("your character cannot enter: {} is not running", start.dungeon));
    }
    return Send(session, Errand::kFetch, dungeon,
                [character, name = session.account->name(), start](Seats& seats) {
                  seats.Embody(character, name, start.prototype, start.at);
                });
  }
  session.errand = Errand::kFetch;
  const auto done = [&line = realm_.lobby, character](const absl::Status& status) {
    const News::Kind kind = status.ok()                   ? News::kDone
                            : absl::IsUnavailable(status) ? News::kMissed
                                                          : News::kFailed;
    line.Send({{.kind = kind, .character = character, .bytes = std::string(MessageOf(status))}});
  };
  realm_.Request(done, [character, fallback = Destination{start.dungeon, start.at}](
                           Registrar& registrar, const Realm::Done& done) {
    return registrar.Recall(character, fallback, done);
  });
}

void Lobby::Dispatch(Session& session) {
  if (session.orders.empty()) return;
  const bool is_step = command::StepOf(session.orders.front().command.words.verb).has_value();
  const Time allowed = std::max(session.commands.next(), is_step ? session.steps.next() : Time());
  if (allowed > now()) return Postpone(session, allowed);
  session.commands.Take(now());
  if (is_step) session.steps.Take(now());

  Order order = session.orders.front();
  order.screen = session.link->screen();
  if (const auto said = Intercept(*this, *session.account, order.command)) {
    if (session.link == nullptr) return;
    said->ok() ? session.link->Tell(**said, 0)
               : Refuse(*session.link, MessageOf(said->status()), order.number);
    // Its answer still comes from the dungeon, in its place among the others.
    order = session.orders.front() = {.number = order.number, .screen = order.screen};
  }
  Send(session, Errand::kOrder, session.seat,
       [character = CharacterOf(*session.account), order = std::move(order)](Seats& seats) {
         seats.Perform(character, order);
       });
}

void Lobby::Send(Session& session, Errand errand, DungeonId dungeon,
                 std::function<void(Seats&)> work) {
  session.errand = errand;
  const absl::Status posted =
      realm_.Post(dungeon, MakeTask<DungeonRunner>([work = std::move(work)](DungeonRunner& runner) {
                    work(runner.seats());
                  }));
  if (!posted.ok()) Miss(session);
}

void Lobby::Miss(Session& session) {
  session.errand = Errand::kNone;
  session.seat = DungeonId::kNone;
  if (session.misses == 0) session.missing_since = now();
  if (now() - session.missing_since > Milliseconds(limits::kMaxSilenceMs) / 2) {
    Dismiss(session, "your character cannot be reached just now; it is safe, so try again later");
  }
  Postpone(session, now() + kFirstPause * (1 << session.misses));
  session.misses = std::min(session.misses + 1, kDoublings);
}

void Lobby::Postpone(Session& session, Time until) {
  if (until == session.due) return;
  const ObjectId character = CharacterOf(*session.account);
  schedule_.erase({std::exchange(session.due, until), character});
  if (until == kNever) return;
  const auto booked = schedule_.emplace(until, character).first;
  if (booked == schedule_.begin()) port_->strand().Wake();
}

}  // namespace realmkeep::players
