#include "realm/gateway/conversation.h"

#include "base/limits.h"
#include "base/log.h"
#include "dungeon/display/text.h"

namespace realmkeep::gateway {

Conversation::Conversation(Setting setting)
    : setting_(std::move(setting)),
      deadline_(setting_.loop),
      rest_(setting_.loop),
      messages_(Pace::PerSecond(limits::kMaxClientMessagesPerSecond)) {
  // One that is waiting for its verdict is not to blame.
  deadline_.After(lobby().settings().limits.login_time,
                  [this] { Part(Phrase("login.too_slow"), /*will_pass=*/identifying_); });
}

void Conversation::OnMessage(std::string_view bytes) {
  if (over_) return;
  if (paused_ && ++overrun_ > limits::kMaxWaitingCommands)
    return Dismiss(Phrase("goodbye.flooding"));
  messages_.Take(net::Loop::Now());
  Read(bytes);
  Regulate();
}

void Conversation::OnClosed(std::string_view why) {
  End(why);
  if (account_ != nullptr) lobby().Leave(*account_, *this);
  setting_.on_closed();
}

// If the lobby still has this client, OnClosed ends that.
void Conversation::Part(const std::string& reason, bool will_pass) {
  if (!End(reason)) return;
  WriteGoodbye(reason, will_pass);
  if (const auto wire = setting_.caller.wire.lock()) wire->Close();
}

void Conversation::GiveUpOn(const std::string& reason) {
  SendAway(reason);
  if (account_ != nullptr) lobby().Leave(*account_, *this);
}

bool Conversation::End(std::string_view why) {
  if (std::exchange(over_, true)) return false;
  if (account_ != nullptr) Log(Severity::kInfo, "{}: disconnected: {}", account_->name(), why);
  setting_.on_over();
  return true;
}

void Conversation::Write(std::string bytes, net::Wire::Delivery delivery) const {
  if (const auto wire = setting_.caller.wire.lock()) wire->Write(std::move(bytes), delivery);
}

std::string Conversation::Phrase(std::string_view key, Phrasebook::Values values) const {
  return display::PrintableLines(lobby().phrases()->Text(key, values));
}

void Conversation::Identify(players::Credentials credentials,
                            players::Authenticator::Verdict then) {
  identifying_ = true;
  credentials.host = setting_.caller.host;
  const auto on_verdict = [weak = weak_from_this(), then = std::move(then)](const auto& verdict) {
    const std::shared_ptr<Conversation> self = weak.lock();
    if (self == nullptr || self->over_) return;
    self->identifying_ = false;
    then(verdict);
    self->Resume();
  };
  credentials.pass.empty() ? lobby().authenticator().Admit(credentials, on_verdict)
                           : lobby().Redeem(credentials.pass, credentials.host, on_verdict);
}

void Conversation::Enter(const players::Account& account) {
  account_ = &account;
  deadline_.Cancel();
  Log(Severity::kInfo, "{}: logged in from {}", account.name(), setting_.caller.host);
  lobby().Enter(account, shared_from_this());
}

void Conversation::Submit(Order order, const protocol::Ack* ack) {
  lobby().Submit(*account_, *this, std::move(order), ack);
}

void Conversation::Resume() {
  if (over_) return;
  ReadHeld();
  Regulate();
}

// A client that sends too much is slowed and loses nothing, if its wire can be paused.
void Conversation::Regulate() {
  const bool is_hasty = messages_.next() > net::Loop::Now();
  if (is_hasty) rest_.At(messages_.next(), [this] { Regulate(); });
  const bool pause =
      is_hasty || identifying_ || holds_input() ||
      (account_ != nullptr && lobby().WaitingCommands(*account_) >= limits::kMaxWaitingCommands);
  if (std::exchange(paused_, pause) == pause) return;
  overrun_ = 0;
  if (const auto wire = setting_.caller.wire.lock()) wire->SetPaused(pause);
}

}  // namespace realmkeep::gateway
