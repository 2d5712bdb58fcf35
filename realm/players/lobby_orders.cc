// The lobby's part in a player's commands.

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status.h"
#include "dungeon/display/text.h"
#include "dungeon/kit/steps.h"
#include "dungeon/schema/declared_command.h"
#include "realm/players/lobby.h"
#include "realm/players/passwords.h"
#include "realm/players/player_input.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::players {
namespace {

using display::PrintableLines;

bool Declares(const Catalog& catalog, std::string_view verb) {
  return std::ranges::any_of(catalog.logic().commands,
                             [&](const auto& command) { return command->verb == verb; });
}

// What `password OLD NEW` or `account delete PASSWORD` asks for. Such a line holds a password, so
// it goes to no dungeon.
std::optional<protocol::AccountChange> AccountChangeIn(const Order& order) {
  const command::Words& words = order.command.words;
  if (words.verb != "password" && words.verb != "account") return std::nullopt;
  const auto [first, rest] = command::Words::Of(words.text);
  if (rest.empty() || (words.verb == "account" && first != "delete")) return std::nullopt;
  const std::string last =
      order.typed.empty() || order.answer ? rest : std::string(PasswordOn(order.typed));
  protocol::AccountChange change;
  if (words.verb == "password") {
    change.set_password(words.text.substr(0, words.text.find(' ')));
    change.set_new_password(last);
  } else {
    change.set_password(last);
    change.set_erase(true);
  }
  return change;
}

}  // namespace

void Lobby::Submit(const Account& account, const Client& client, Order order,
                   const protocol::Ack* ack) {
  Session* const session = Find(account, client);
  if (session == nullptr) return;
  order.submitted = now();
  session->orders.push_back(std::move(order));
  loose_ack_ = ack;
  if (session->due == kNever) Advance(*session);
  if (std::exchange(loose_ack_, nullptr) != nullptr) Acknowledge(account, client, *ack);
}

// One that finds the mailbox full is dropped, and a probe asks again.
void Lobby::Acknowledge(const Account& account, const Client& client, const protocol::Ack& ack) {
  const Session* const session = Find(account, client);
  if (session == nullptr || session->seat == DungeonId::kNone || ack.scene() != session->scene)
    return;
  proto::Input input = InputFor(account);
  Sign(*session, *input.mutable_player());
  *input.mutable_player()->mutable_ack() = ack;
  Post(session->seat, std::move(input));
}

// These may be dropped too: they only save the server from believing a client that has gone astray.
void Lobby::Check(const Account& account, const Client& client, const Guesses& guesses) {
  Session* const session = Find(account, client);
  if (session == nullptr || session->seat == DungeonId::kNone) return;
  proto::Input input = InputFor(account);
  Sign(*session, *input.mutable_player());
  AddGuesses(guesses, *input.mutable_player());
  Post(session->seat, std::move(input));
}

size_t Lobby::WaitingCommands(const Account& account) const {
  const auto found = sessions_.find(CharacterOf(account));
  return found != sessions_.end() ? found->second.orders.size() : 0;
}

void Lobby::Dispatch(Session& session) {
  if (session.orders.empty()) return;
  Order order = session.orders.front();
  const bool is_answer = Answer(session, order);
  const bool is_diagonal = command::DiagonalStepOf(order.command.words.verb) &&
                           realm_.catalog()->logic().manners.diagonal_steps;
  const bool is_step = is_diagonal || command::StepOf(order.command.words.verb);
  const Time allowed = std::max(session.commands.next(), is_step ? session.steps.next() : Time());
  if (allowed > now()) return Postpone(session, allowed);
  const auto take = [&](Pace& pace) {
    pace.Take(now(), is_diagonal ? kit::DiagonalTime(pace.gap()) : pace.gap());
  };
  take(session.commands);
  if (is_step) take(session.steps);

  const command::Words& words = order.command.words;
  if (const auto change = AccountChangeIn(order);
      change && !Declares(*realm_.catalog(), words.verb))
    order.account_change = change;
  if (order.account_change) {
    if (is_answer) session.menu.OnGiven();
    return ChangeAccount(session, *order.account_change);
  }
  if (words.verb == "quit")
    authenticator_->tokens().Revoke(*session.account, session.client->token());

  if (!std::exchange(session.orders.front().is_on_record, true))
    moderator_->OnCommand(*session.account, words);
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
  if (const protocol::Ack* const ack = std::exchange(loose_ack_, nullptr))
    *input.mutable_player()->mutable_command()->mutable_ack() = *ack;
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

void Lobby::TakeBack(Session& session, const command::Words& words, uint32_t number) {
  const bool is_about_account = words.verb == "password" || words.verb == "account";
  Respond(session,
          is_about_account ? ObeyAccountCommand(session, words)
                           : moderator_->Obey(*session.account, words),
          number);
}

void Lobby::Respond(Session& session, const absl::StatusOr<std::string>& outcome, uint32_t number) {
  if (!outcome.ok()) moderator_->OnRefusal(*session.account, MessageOf(outcome.status()));
  if (session.client == nullptr) return;
  if (!outcome.ok()) return session.client->Decline(MessageOf(outcome.status()), number);
  if (!outcome->empty()) session.client->Tell(PrintableLines(*outcome), 0);
}

}  // namespace realmkeep::players
