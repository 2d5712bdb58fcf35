#include "realm/players/lobby.h"

#include <algorithm>

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "dungeon/command/schema.h"
#include "dungeon/display/panel.h"
#include "dungeon/display/text.h"
#include "dungeon/ghost/field_filter.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/schema/declared_command.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/control/registrar.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::players {
namespace {

constexpr int kTasksPerTurn = 64;

// A second step may come early, or the network's jitter would slow an honest player.
constexpr int kStepBurst = 2;

using display::PrintableLines;

template <class Message>
Message Parsed(const std::string& bytes) {
  Message message;
  RK_CHECK(message.ParseFromString(bytes));
  return message;
}

bool Declares(const Catalog& catalog, std::string_view verb) {
  return std::ranges::any_of(catalog.logic().commands,
                             [&](const auto& command) { return command->verb == verb; });
}

proto::Input InputFor(const Account& account) {
  proto::Input input;
  SetId(CharacterOf(account), *input.mutable_player()->mutable_character());
  return input;
}

void AddScreen(const Client& client, proto::PlayerInput& input) {
  const std::optional<command::Screen> screen = client.screen();
  if (!screen) return;
  input.mutable_screen()->set_columns(screen->columns);
  input.mutable_screen()->set_rows(screen->rows);
  input.mutable_screen()->set_colored(screen->colored);
}

void AddGuesses(const Guesses& guesses, proto::PlayerInput& input) {
  if (guesses != nullptr) input.mutable_guesses()->Add(guesses->begin(), guesses->end());
}

void AddOrder(Order order, proto::PlayerInput& input) {
  proto::PlayerInput::Command& command = *input.mutable_command();
  command.set_number(order.number);
  command.set_verb(std::move(order.command.words.verb));
  command.set_text(std::move(order.command.words.text));
  command.set_role(static_cast<uint32_t>(order.command.role));
  if (order.command.addressee) SetId(order.command.addressee, *command.mutable_addressee());
  command.set_serial(order.command.serial);
  command.set_held_ms(order.command.held_ms);
  command.mutable_ghosts()->Add(order.ghosts.begin(), order.ghosts.end());
  command.set_scene(order.scene);
  command.set_seen(order.seen);
  AddGuesses(order.guesses, input);
}

}  // namespace

absl::StatusOr<Lobby*> Lobby::Start(Node& node, RealmState& realm, std::shared_ptr<Strand> strand,
                                    const Settings& settings, HashCost cost) {
  RK_ASSIGN_OR_RETURN(Accounts accounts, Accounts::Load(node, *realm.directory));
  std::unique_ptr<Lobby> owned(
      new Lobby(node, realm, std::move(strand), settings, std::move(accounts), cost));
  Lobby* const lobby = owned.get();

  RK_ASSIGN_OR_RETURN(lobby->moderator_, Moderator::Load(node, realm, *lobby, lobby->settings_));
  RK_RETURN_IF_ERROR(lobby->authenticator_.Start(*lobby->moderator_));
  for (const auto& [name, account] : lobby->accounts_.all()) {
    const DungeonId where = realm.directory->EntryOf(CharacterOf(account));
    if (where != kParked && where != DungeonId::kNone)
      lobby->Postpone(lobby->SessionOf(account), lobby->now());
  }
  node.lobby.Open(lobby->port_);
  RK_RETURN_IF_ERROR(lobby->port_->strand().Start(std::move(owned)));
  return lobby;
}

Lobby::Lobby(Node& node, RealmState& realm, std::shared_ptr<Strand> strand, Settings settings,
             Accounts accounts, HashCost cost)
    : node_(node),
      realm_(realm),
      port_(std::make_shared<Port>(DungeonId::kNone, std::move(strand))),
      settings_(std::move(settings)),
      accounts_(std::move(accounts)),
      authenticator_(node, realm, port_, accounts_, settings_.limits, cost) {}

std::shared_ptr<const Phrasebook> Lobby::phrases() const {
  const std::shared_ptr<const Catalog> catalog = realm_.catalog();
  return {catalog, &catalog->phrases()};
}

Time Lobby::now() const { return node_.clock->Now(); }

Duration Lobby::GameTime() const { return settings_.calendar.Elapsed(now() - node_.time.zero); }

std::shared_ptr<const std::string> Lobby::Schema() {
  const std::shared_ptr<const Catalog> catalog = realm_.catalog();
  if (std::exchange(schema_of_, catalog).lock() != catalog) {
    protocol::ServerMessage message;
    *message.mutable_schema() = ghost::FieldFilter(*catalog).Describe();
    for (const auto& [name, root] : interaction::LibraryOf(*catalog).roots()) {
      *message.mutable_schema()->add_interactions() = root;
    }
    command::DescribeCommands(*catalog, *message.mutable_schema());
    schema_ = std::make_shared<std::string>(Serialized(message));
  }
  return schema_;
}

void Lobby::Enter(const Account& account, std::shared_ptr<Client> client,
                  std::optional<Destination> start) {
  if (!settings_.players) return client->Dismiss(Printable(phrases()->Text("goodbye.no_players")));
  Session& session = SessionOf(account);
  Dismiss(session, phrases()->Text("goodbye.taken_over"));
  session.client = std::move(client);
  session.start = std::move(start);
  accounts_.SetOnline(account, true);
  ++node_.telemetry.players;
  Emit("login", account);
  Advance(session);
}

void Lobby::Submit(const Account& account, const Client& client, Order order) {
  Session* const session = Find(account, client);
  if (session == nullptr) return;
  order.submitted = now();
  session->orders.push_back(std::move(order));
  if (session->due == kNever) Advance(*session);
}

// One that finds the mailbox full is dropped, and a probe asks again.
void Lobby::Acknowledge(const Account& account, const Client& client, const protocol::Ack& ack) {
  const Session* const session = Find(account, client);
  if (session == nullptr || session->seat == DungeonId::kNone || ack.scene() != session->scene)
    return;
  proto::Input input = InputFor(account);
  *input.mutable_player()->mutable_ack() = ack;
  realm_.Post(session->seat, Share(std::move(input))).IgnoreError();
}

// These may be dropped too: they only save the server from believing a client that has gone astray.
void Lobby::Check(const Account& account, const Client& client, const Guesses& guesses) {
  Session* const session = Find(account, client);
  if (session == nullptr || session->seat == DungeonId::kNone) return;
  proto::Input input = InputFor(account);
  AddGuesses(guesses, *input.mutable_player());
  realm_.Post(session->seat, Share(std::move(input))).IgnoreError();
}

void Lobby::Leave(const Account& account, const Client& client) {
  Session* const session = Find(account, client);
  if (session == nullptr) return;
  Detach(*session);
  Advance(*session);
}

size_t Lobby::WaitingCommands(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() ? found->second.orders.size() : 0;
}

bool Lobby::IsPlaying(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() && found->second.client != nullptr;
}

std::string_view Lobby::HostOf(const Account& account) const {
  return IsPlaying(account) ? sessions_.at(CharacterOf(account)).client->host() : "";
}

void Lobby::Tell(const Account& account, std::string_view text) {
  if (IsPlaying(account)) SessionOf(account).client->Tell(PrintableLines(text), 0);
}

std::vector<std::string_view> Lobby::NamesOfPlayers() const {
  std::vector<std::string_view> names;
  for (const auto& [character, session] : sessions_) {
    if (session.client != nullptr) names.push_back(session.account->name());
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
  const std::string words = Printable(phrases()->Text("lobby.announcement", {{"text", text}}));
  size_t told = 0;
  for (const auto& [character, session] : sessions_) {
    if (session.client == nullptr) continue;
    session.client->Tell(words, 0);
    ++told;
  }
  return told;
}

void Lobby::Close() {
  closed_ = true;
  const std::string reason = phrases()->Text("goodbye.shutting_down");
  for (auto& [character, session] : sessions_) Dismiss(session, reason);
}

void Lobby::Change(const Account& changed) {
  const Account& account = *accounts_.Find(changed.name());
  if (const absl::Status may = moderator_->CheckMayEnter(&changed, ""); !may.ok())
    Kick(account, std::string(MessageOf(may)));
  const bool has_new_password = changed.password_hash() != account.password_hash();
  if (has_new_password) Kick(account, phrases()->Text("goodbye.password_changed"));
  Log(Severity::kInfo, "{}: account changed: {}{}{}", account.name(),
      command::NameOf(RoleOf(changed)), changed.banned() ? ", banned" : "",
      has_new_password ? ", with a new password" : "");
  authenticator_.OnChanged(account);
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
    if (item.kind == News::kChannel) TellChannel(item);
    if (const auto found = sessions_.find(item.character); found != sessions_.end())
      Hear(item, found->second);
  }
}

void Lobby::TellChannel(const News& news) {
  const std::string text = PrintableLines(news.bytes);
  for (const ObjectId member : channels_.Of(news.channel)) Quote(sessions_.at(member), text, news);
}

void Lobby::Quote(Session& session, const std::string& text, const News& news) {
  if (moderator_->Hears(*session.account, news.voice))
    session.client->Quote(text, news.voice, news.channel);
}

void Lobby::Respond(Session& session, const absl::StatusOr<std::string>& outcome, uint32_t number) {
  if (session.client == nullptr) return;
  outcome.ok() ? session.client->Tell(PrintableLines(*outcome), 0)
               : session.client->Decline(MessageOf(outcome.status()), number);
}

void Lobby::Hear(News& news, Session& session) {
  // A seat's news is for the client that asked for that seat.
  const bool is_current = session.seat != DungeonId::kNone && news.scene == session.scene;
  switch (news.kind) {
    case News::kText:
      if (session.client == nullptr) return;
      if (news.voice) return Quote(session, PrintableLines(news.bytes), news);
      return session.client->Tell(PrintableLines(news.bytes), 0);
    case News::kRefusal:
      if (session.errand == Errand::kOrder) session.client->Decline(news.bytes, news.number);
      return;
    case News::kView:
      if (is_current) session.client->Show(std::move(news.bytes));
      return;
    case News::kPanel:
    case News::kCue:
    case News::kMenu:
      if (session.client != nullptr) HearDisplay(news, session, is_current);
      return;
    case News::kListen:
      if (session.client != nullptr) channels_.Listen(news.character, news.bytes);
      return;
    case News::kChannel:
      return;
    case News::kSituation:
      if (is_current) session.client->ShowSituation(Parsed<proto::Situation>(news.bytes));
      return;
    case News::kHandedBack:
      if (session.errand != Errand::kOrder) return;
      return Respond(session, moderator_->Obey(*session.account, command::ReadCommand(news.bytes)),
                     news.number);
    case News::kFighting:
      return Miss(session);
    case News::kTaken:
      if (session.errand == Errand::kOrder) session.menu.OnGiven();
      return;
    case News::kOutrun:
      session.errand = Errand::kNone;
      ShowMenu(session);
      return Advance(session);
    case News::kVacated:
      if (!is_current) return;
      session.seat = DungeonId::kNone;
      return Advance(session);
    case News::kMissed:
      return Miss(session);
    case News::kFailed:
      if (std::exchange(session.errand, Errand::kNone) != Errand::kForsaken) {
        Dismiss(session, phrases()->Text("goodbye.cannot_enter", {{"why", news.bytes}}));
      }
      return Advance(session);
    case News::kDone:
      return OnErrandDone(session);
  }
}

void Lobby::HearDisplay(const News& news, Session& session, bool is_current) {
  if (news.kind == News::kCue) {
    session.client->ShowCue(Parsed<protocol::Cue>(news.bytes), PrintableLines(news.told));
  } else if (news.kind == News::kMenu) {
    if (is_current) session.menus_heard = news.number;
    session.menu.Apply(Parsed<proto::Display::Menu>(news.bytes), news.is_asked_for, now());
    ShowMenu(session);
  } else if (is_current) {
    session.has_panel = true;
    session.client->ShowPanel(Parsed<protocol::Panel>(news.bytes));
  }
}

// Only between errands, so that a menu follows the map and all else that a command has to say.
void Lobby::ShowMenu(Session& session) {
  if (session.errand != Errand::kNone || session.seat == DungeonId::kNone) return;
  if (!session.menu.has_changed()) return;
  session.client->ShowMenu(session.menu.Show(*phrases()));
}

void Lobby::OnErrandDone(Session& session) {
  const Errand errand = std::exchange(session.errand, Errand::kNone);
  session.search.OnFound();
  if (session.account->is_new() && (errand == Errand::kFetch || errand == Errand::kSeat)) {
    Account played = *session.account;
    played.clear_is_new();
    accounts_.Replace(played);
  }
  if (errand == Errand::kSeat) {
    session.is_greeted = true;
    session.last_seat = session.seat;
    session.client->OnSeated();
    // A reload may have taken it away.
    if (std::exchange(session.has_panel, false) && !display::HasPanel(*realm_.catalog())) {
      session.client->ShowPanel({});
    }
  } else if (errand == Errand::kOrder) {
    session.answered = session.orders.front().number;
    session.orders.pop_front();
  }
  ShowMenu(session);
  const std::shared_ptr<Client> client = session.client;
  Advance(session);
  if (errand == Errand::kOrder) client->OnRoom();
}

Lobby::Session& Lobby::SessionOf(const Account& account) {
  const Duration step = settings_.players ? settings_.players->step : Duration();
  static const Search kSearch = Search::Lasting(Milliseconds(limits::kMaxSilenceMs) / 2);
  const Session fresh{.account = &account,
                      .commands = Pace::PerSecond(settings_.limits.commands_per_second),
                      .steps = Pace(step, kStepBurst),
                      .search = kSearch};
  return sessions_.try_emplace(CharacterOf(account), fresh).first->second;
}

Lobby::Session* Lobby::Find(const Account& account, const Client& client) {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() && found->second.client.get() == &client ? &found->second
                                                                           : nullptr;
}

void Lobby::Emit(const char* kind, const Account& account) {
  const Json who =
      Json::Object({{"account", account.name()}, {"character", CharacterOf(account).ToString()}});
  node_.telemetry.Emit({kind, who.text()});
}

void Lobby::Detach(Session& session) {
  --node_.telemetry.players;
  Emit("logout", *session.account);
  accounts_.SetOnline(*session.account, false);
  channels_.Listen(CharacterOf(*session.account), "");
  session.is_greeted = false;
  session.client = nullptr;
  session.orders.clear();
  session.answered = 0;
  session.menu = {};
  session.has_panel = false;
  session.search.OnFound();
  session.seat = session.last_seat = DungeonId::kNone;
  if (session.errand != Errand::kNone) session.errand = Errand::kForsaken;
}

// The session goes on in a later turn, so it is still there for the caller.
void Lobby::Dismiss(Session& session, const std::string& reason) {
  if (session.client == nullptr) return;
  session.client->Dismiss(display::SentenceOf(reason));
  Detach(session);
  Postpone(session, now());
}

void Lobby::Advance(Session& session) {
  const ObjectId character = CharacterOf(*session.account);
  Postpone(session, kNever);
  if (session.errand != Errand::kNone) return;
  if (session.seat != DungeonId::kNone) return Dispatch(session);

  const DungeonId where = realm_.directory->EntryOf(character);
  const bool in_play = where != kParked && where != DungeonId::kNone;
  proto::Input input = InputFor(*session.account);
  if (session.client == nullptr) {
    if (!in_play) return void(sessions_.erase(character));
    input.mutable_player()->mutable_park();
    return Send(session, Errand::kPark, where, std::move(input));
  }
  if (!in_play) return Fetch(session, where);
  session.seat = where;
  session.menus_heard = 0;
  AddScreen(*session.client, *input.mutable_player());
  proto::PlayerInput::SeatRequest& request = *input.mutable_player()->mutable_seat_request();
  request.set_scene(++session.scene);
  request.set_sight(settings_.players->sight);
  request.set_role(static_cast<uint32_t>(RoleOf(*session.account)));
  request.set_answered(session.answered);
  request.set_is_first(session.last_seat == DungeonId::kNone && !session.client->carries_on());
  request.set_is_newcomer(session.last_seat != where);
  request.set_is_login(!session.is_greeted);
  Send(session, Errand::kSeat, where, std::move(input));
}

void Lobby::Fetch(Session& session, DungeonId where) {
  const ObjectId character = CharacterOf(*session.account);
  const Settings::Players& players = *settings_.players;
  const Destination start =
      std::exchange(session.start, std::nullopt).value_or(Destination{players.dungeon, players.at});
  const bool was_seated = std::exchange(session.last_seat, DungeonId::kNone) != DungeonId::kNone;
  const bool is_new = where == DungeonId::kNone;
  if (is_new) session.is_greeted = false;
  if (is_new && was_seated) {
    session.client->Tell(PrintableLines(phrases()->Text("lobby.begin_anew")), 0);
  }
  if (is_new && realm_.directory->PortOf(realm_.directory->Find(start.dungeon)) == nullptr) {
    return Dismiss(session, phrases()->Text("goodbye.not_running", {{"dungeon", start.dungeon}}));
  }
  session.errand = Errand::kFetch;
  const auto done = [&line = node_.lobby, character](const absl::Status& status) {
    const News::Kind kind = status.ok()                   ? News::kDone
                            : absl::IsUnavailable(status) ? News::kMissed
                                                          : News::kFailed;
    line.Send({{.kind = kind, .character = character, .bytes = std::string(MessageOf(status))}});
  };
  Registrar::Request(
      realm_, done,
      [=, name = session.account->name(), prototype = players.prototype,
       is_first = session.account->is_new()](Registrar& registrar, const Done& done) {
        return is_new ? registrar.entrance().MakeCharacter(character, name, prototype, start, done,
                                                           is_first)
                      : registrar.entrance().Recall(character, start, done);
      });
}

void Lobby::Dispatch(Session& session) {
  if (session.orders.empty()) return;
  Order order = session.orders.front();
  const bool is_answer = Answer(session, order);
  const bool is_step = command::StepOf(order.command.words.verb).has_value();
  const Time allowed = std::max(session.commands.next(), is_step ? session.steps.next() : Time());
  if (allowed > now()) return Postpone(session, allowed);
  session.commands.Take(now());
  if (is_step) session.steps.Take(now());

  if (const auto said = Intercept(*this, *moderator_, *session.account, order.command)) {
    if (session.client == nullptr) return;
    Respond(session, *said, order.number);
    if (is_answer) session.menu.OnGiven();
    // Its answer still comes from the dungeon, in its place among the others.
    order = session.orders.front() = {.number = order.number};
    order.command.role = RoleOf(*session.account);
  }
  proto::Input input = InputFor(*session.account);
  AddScreen(*session.client, *input.mutable_player());
  if (is_answer && !order.command.words.verb.empty()) {
    input.mutable_player()->mutable_command()->set_menus_heard(session.menus_heard);
  }
  AddOrder(std::move(order), *input.mutable_player());
  Send(session, Errand::kOrder, session.seat, std::move(input));
}

// An answer that gives a command stays in the queue as it came, since it may have to be judged
// again. Any other is dealt with here, once.
bool Lobby::Answer(Session& session, Order& order) {
  OpenMenu& menu = session.menu;
  const command::Words& words = order.command.words;
  if (!order.answer && !order.typed.empty()) {
    order.answer = menu.Interpret(order.typed, order.submitted);
  }
  if (order.answer) {
    const std::shared_ptr<const Phrasebook> book = phrases();
    const bool was_open = menu.is_open();
    const absl::StatusOr<std::string> line = menu.Resolve(*order.answer, *book);
    if (line.ok() && !line->empty()) {
      order.command = {command::ReadCommand(*line)};
      return true;
    }
    if (!line.ok()) session.client->Decline(MessageOf(line.status()), order.number);
    if (was_open && !menu.is_open() && !order.typed.empty()) {
      session.client->Tell(PrintableLines(book->Text("menu.closed")), 0);
    }
  } else if (menu.is_open() && words.verb == "menu" && words.text.empty() &&
             !Declares(*realm_.catalog(), words.verb)) {
    menu.ShowAgain();
  } else {
    return false;
  }
  order = session.orders.front() = {.number = order.number};
  return false;
}

void Lobby::Send(Session& session, Errand errand, DungeonId dungeon, proto::Input input) {
  session.errand = errand;
  if (!realm_.Post(dungeon, Share(std::move(input))).ok()) Miss(session);
}

void Lobby::Miss(Session& session) {
  session.errand = Errand::kNone;
  session.seat = DungeonId::kNone;
  const std::optional<Duration> pause = session.search.OnMiss();
  if (!pause) Dismiss(session, phrases()->Text("goodbye.unreachable"));
  // Without its player, it has yet to be parked.
  Postpone(session, now() + pause.value_or(Milliseconds(limits::kMaxLetterRetryMs)));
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
