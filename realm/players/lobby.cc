#include "realm/players/lobby.h"

#include <algorithm>

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "base/tick.h"
#include "dungeon/command/schema.h"
#include "dungeon/display/panel.h"
#include "dungeon/display/text.h"
#include "dungeon/ghost/field_filter.h"
#include "dungeon/interaction/manager.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/control/registrar.h"
#include "realm/players/player_input.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::players {
namespace {

constexpr int kTasksPerTurn = 64;

// A second step may come early, or the network's jitter would slow an honest player.
constexpr int kStepBurst = 2;

using display::PrintableLines;

bool IsInPlay(DungeonId where) { return where != kParked && where != DungeonId::kNone; }

}  // namespace

absl::StatusOr<Lobby*> Lobby::Start(Node& node, RealmState& realm, std::shared_ptr<Strand> strand,
                                    const Settings& settings, HashCost cost) {
  std::unique_ptr<Lobby> owned(new Lobby(node, realm, std::move(strand), settings));
  Lobby* const lobby = owned.get();
  // First, so that it misses nothing that is saved while it loads.
  lobby->FollowCluster();
  RK_RETURN_IF_ERROR(lobby->Load(cost));
  lobby->TakeOverOrphans();
  node.lobby.Open(lobby->port_);
  RK_RETURN_IF_ERROR(lobby->port_->strand().Start(std::move(owned)));
  return lobby;
}

Lobby::Lobby(Node& node, RealmState& realm, std::shared_ptr<Strand> strand, Settings settings)
    : node_(node),
      realm_(realm),
      port_(std::make_shared<Port>(DungeonId::kNone, std::move(strand))),
      settings_(std::move(settings)),
      writer_(node, realm, port_, [this](const proto::Record& record) { OnRecord(record); }) {}

absl::Status Lobby::Load(HashCost cost) {
  RK_ASSIGN_OR_RETURN(Accounts accounts, Accounts::Load(node_, *realm_.directory, writer_));
  accounts_ = std::make_unique<Accounts>(std::move(accounts));
  authenticator_ =
      std::make_unique<Authenticator>(node_, realm_, port_, *accounts_, settings_, cost);
  RK_ASSIGN_OR_RETURN(moderator_, Moderator::Load(node_, realm_, *this, settings_));
  return authenticator_->Start(*moderator_);
}

// In a cluster that falls to the registrar's node, whose directory has every character.
void Lobby::TakeOverOrphans() {
  if (!realm_.registrar->is_here()) return;
  for (const auto& [name, account] : accounts_->all()) {
    if (realm_.cluster != nullptr && realm_.cluster->IsLive(account.login().node())) continue;
    const bool was_playing = realm_.cluster != nullptr && account.login().is_playing();
    if (was_playing) EndLogin(account);
    if (was_playing || account.is_erased() ||
        IsInPlay(realm_.directory->EntryOf(CharacterOf(account))))
      Postpone(SessionOf(account), now());
  }
}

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
  if (account.is_erased())
    return client->Dismiss(display::SentenceOf(phrases()->Text("goodbye.erased")));
  Session& session = SessionOf(account);
  Dismiss(session, phrases()->Text("goodbye.taken_over"));
  session.login = client->login() != 0 ? client->login() : *NumberLogin(account);
  session.client = std::move(client);
  session.is_lingering = false;
  session.unplayed_lives = 0;
  session.is_being_made = false;
  session.start = std::move(start);
  accounts_->SetOnline(account, true);
  BeginLogin(session);
  ++node_.telemetry.players;
  Emit("login", account);
  Retell(session);
  if (is_paused_) session.client->Tell(PrintableLines(phrases()->Text("lobby.paused")), 0);
  Advance(session);
}

void Lobby::Leave(const Account& account, const Client& client) {
  Session* const session = Find(account, client);
  if (session == nullptr) return;
  Detach(*session);
  Advance(*session);
}

bool Lobby::HasClient(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() && found->second.client != nullptr;
}

bool Lobby::IsPlaying(const Account& account) const {
  return HasClient(account) || PlaysElsewhere(account);
}

std::string_view Lobby::HostOf(const Account& account) const {
  if (PlaysElsewhere(account)) return account.login().host();
  return HasClient(account) ? sessions_.at(CharacterOf(account)).client->host() : "";
}

std::vector<std::string_view> Lobby::NamesOfPlayers() const {
  std::vector<std::string_view> names;
  if (realm_.cluster != nullptr) {
    for (const std::string& name : accounts_->playing())
      names.push_back(accounts_->Find(name)->name());
    return names;
  }
  for (const auto& [character, session] : sessions_) {
    if (session.client != nullptr) names.push_back(session.account->name());
  }
  std::ranges::sort(names);
  return names;
}

bool Lobby::Kick(const Account& account, const std::string& reason) {
  if (HasClient(account)) {
    Dismiss(SessionOf(account), reason);
    return true;
  }
  if (!PlaysElsewhere(account)) return false;
  proto::LobbyNote note;
  note.mutable_kick()->set_account(account.name());
  note.mutable_kick()->set_text(reason);
  TellGatewayOf(account, note);
  return true;
}

void Lobby::Close() {
  closed_ = true;
  const std::string reason =
      phrases()->Text(realm_.cluster != nullptr ? "goodbye.node_leaving" : "goodbye.shutting_down");
  for (auto& [character, session] : sessions_) Dismiss(session, reason);
}

Time Lobby::RunTurn() {
  for (int count = 0; count < kTasksPerTurn; ++count) {
    const bool is_due = !schedule_.empty() && schedule_.begin()->first <= now();
    if (is_due) Advance(sessions_.at(schedule_.begin()->second));
    if (const std::unique_ptr<Task> task = port_->Take()) {
      task->Run(*this);
    } else if (!is_due) {
      return std::min(WakeDungeons(), schedule_.empty() ? kNever : schedule_.begin()->first);
    }
  }
  WakeDungeons();
  return now();
}

void Lobby::OnErrandDone(Session& session) {
  const Errand errand = std::exchange(session.errand, Errand::kNone);
  session.search.OnFound();
  session.is_being_made = false;
  if (session.account->is_new() && (errand == Errand::kFetch || errand == Errand::kSeat)) {
    Account played = *session.account;
    played.clear_is_new();
    accounts_->Replace(played);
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
    session.unplayed_lives = 0;
    session.answered = session.orders.front().number;
    ++session.stamp.command;
    session.is_in_doubt = false;
    session.orders.pop_front();
  }
  ShowMenu(session);
  const std::shared_ptr<Client> client = session.client;
  Advance(session);
  if (errand == Errand::kOrder) client->OnRoom();
}

Lobby::Session& Lobby::SessionOf(const Account& account) {
  const Duration step = settings_.players ? settings_.players->step : Duration();
  if (const auto found = sessions_.find(CharacterOf(account)); found != sessions_.end())
    return found->second;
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
  accounts_->SetOnline(*session.account, false);
  if (LooksAfter(*session.account)) EndLogin(*session.account);
  channels_.Listen(CharacterOf(*session.account), "");
  if (MissedTexts missed = session.client->TakeMissedTexts(); !missed.entries().empty()) {
    missed_[CharacterOf(*session.account)] = std::move(missed);
  }
  session.linger_until = closed_ ? Time() : now() + settings_.players->linger;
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
  Postpone(session, kNever);
  if (session.errand != Errand::kNone || session.unsaved_changes > 0) return;
  const ObjectId character = CharacterOf(*session.account);
  if (!LooksAfter(*session.account)) {
    if (session.client != nullptr) return Dismiss(session, phrases()->Text("goodbye.taken_over"));
    for (const Done& done : session.on_erased)
      done(accounts_->Find(session.account->name()) != session.account ? absl::OkStatus()
                                                                       : OutcomeUnknown());
    return void(sessions_.erase(character));
  }
  if (const uint64_t login = session.account->login().number(); session.stamp.login != login) {
    session.stamp = {.login = login};
    session.is_in_doubt = false;
  }
  if (session.seat != DungeonId::kNone) return Dispatch(session);

  const DungeonId where = realm_.directory->EntryOf(character);
  if (!IsInPlay(where) &&
      !session.doubt.Confirms(*realm_.directory, character,
                              where == kParked ? kParked : character.birthplace()))
    return Miss(session);
  if (session.client == nullptr) return Withdraw(session, where);
  if (!IsInPlay(where)) return Fetch(session, where);
  proto::Input input = InputFor(*session.account);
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
  if (session.client->takes_brief_packets()) request.set_takes_brief_packets(true);
  request.set_is_login(!session.is_greeted);
  Send(session, Errand::kSeat, where, std::move(input));
}

void Lobby::Withdraw(Session& session, DungeonId where) {
  if (IsInPlay(where)) {
    proto::Input input = InputFor(*session.account);
    input.mutable_player()->mutable_park()->set_unless_fighting(now() < session.linger_until);
    return Send(session, Errand::kPark, where, std::move(input));
  }
  if (session.account->is_erased()) {
    if (where == kParked) return DestroyCharacter(session);
    RemoveAccount(session);
  }
  sessions_.erase(CharacterOf(*session.account));
}

void Lobby::Fetch(Session& session, DungeonId where) {
  const bool is_new = where == DungeonId::kNone && !IsGuest(*session.account);
  if (is_new && !session.is_being_made && !BeginLife(session)) return;
  const Destination at = std::exchange(session.start, std::nullopt).value_or(start());
  session.last_seat = DungeonId::kNone;
  if (is_new && realm_.directory->PortOf(realm_.directory->Find(at.dungeon)) == nullptr) {
    return Dismiss(session, phrases()->Text("goodbye.not_running", {{"dungeon", at.dungeon}}));
  }
  proto::Petition petition;
  proto::Petition::Entry& entry = *petition.mutable_entry();
  *entry.mutable_at() = ExitTo(at);
  entry.mutable_made()->set_name(session.account->name());
  if (is_new) entry.mutable_made()->set_prototype(settings_.players->prototype);
  if (IsGuest(*session.account)) entry.set_home(session.account->home());
  entry.mutable_made()->set_is_first(session.account->is_new());
  if (realm_.cluster != nullptr) {
    entry.mutable_stamp()->set_login(session.stamp.login);
    entry.mutable_stamp()->set_command(session.stamp.command + (session.is_in_doubt ? 1 : 0));
  }
  Petition(session, Errand::kFetch, std::move(petition));
}

// Each life brings what a new character carries, and may leave that on the ground.
bool Lobby::BeginLife(Session& session) {
  const std::string& name = session.account->name();
  if (session.unplayed_lives >= limits::kMaxShortLives) {
    Log(Severity::kWarning,
        "{}: {} characters in a row were destroyed before they got a command; is the start cell "
        "deadly?",
        name, session.unplayed_lives);
    Dismiss(session, phrases()->Text("goodbye.keeps_dying"));
    return false;
  }
  if (!births_.Allows(name, now())) {
    Postpone(session, births_.next(name));
    session.client->Tell(PrintableLines(phrases()->Text("lobby.wait_to_begin")), 0);
    return false;
  }
  births_.Take(name, now());
  ++session.unplayed_lives;
  session.is_being_made = true;
  session.is_greeted = false;
  if (!session.account->is_new())
    session.client->Tell(PrintableLines(phrases()->Text("lobby.begin_anew")), 0);
  return true;
}

Destination Lobby::start() const {
  return settings_.players ? Destination{settings_.players->dungeon, settings_.players->at}
                           : Destination();
}

// The outcome comes back as News.
void Lobby::Petition(Session& session, Errand errand, proto::Petition petition) {
  session.errand = errand;
  session.awaits_dungeon = false;
  const ObjectId character = CharacterOf(*session.account);
  SetId(character, *petition.mutable_object());
  Registrar::Ask(
      realm_, std::move(petition), [&line = node_.lobby, character](const Reply::Result& result) {
        if (result.ok() && result->has_link())
          return line.Deliver(
              {{.kind = News::kAbroad, .character = character, .bytes = result->link()}});
        const absl::Status& status = result.status();
        const bool may_pass =
            absl::IsUnavailable(status) || absl::IsUnknown(status) || IsMiss(status);
        const News::Kind kind = status.ok() ? News::kDone
                                : may_pass  ? News::kMissed
                                            : News::kFailed;
        line.Deliver(
            {{.kind = kind, .character = character, .bytes = std::string(MessageOf(status))}});
      });
}

void Lobby::Send(Session& session, Errand errand, DungeonId dungeon, proto::Input input) {
  session.errand = errand;
  if (realm_.cluster != nullptr) {
    proto::PlayerInput& player = *input.mutable_player();
    Sign(session, player);
    if (errand == Errand::kOrder) player.mutable_stamp()->set_command(session.stamp.command + 1);
    player.set_errand(session.last_sent = ++errands_sent_);
    session.awaits_dungeon = true;
  }
  if (!Post(dungeon, std::move(input))) Miss(session);
}

bool Lobby::Post(DungeonId dungeon, proto::Input input) {
  if (!node_.lobby.is_ticking(now())) return realm_.Post(dungeon, Share(std::move(input))).ok();
  std::shared_ptr<Port> port = realm_.directory->PortOf(dungeon);
  if (port == nullptr ||
      port->PostQuietly(MakeTask(Share(std::move(input)))) != Mailbox::Posted::kAccepted) {
    return false;
  }
  if (unwoken_.empty()) port_->strand().Wake();
  // A dungeon that has been stopped and started has another port, and the last may be waiting.
  const std::shared_ptr<Port> last = std::exchange(unwoken_[dungeon], port);
  if (last != nullptr && last != port) last->strand().Wake();
  return true;
}

Time Lobby::WakeDungeons() {
  if (unwoken_.empty()) return kNever;
  if (now() - LastMultiple(kTick, now()) >= kTick / 2) return NextMultiple(kTick, now());
  for (const auto& [dungeon, port] : unwoken_) port->strand().Wake();
  unwoken_.clear();
  return kNever;
}

void Lobby::Miss(Session& session) {
  realm_.directory->Refresh(CharacterOf(*session.account));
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
