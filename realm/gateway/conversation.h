#pragma once

#include <memory>
#include <string>

#include "base/net/wire.h"
#include "realm/players/lobby.h"

namespace realmkeep::gateway {

// What is said over one connection, from its first byte to its last. This part is the same in every
// language: the time to log in, the pace of reading, and the way to the lobby. It belongs to the
// gateway's thread.
class Conversation : public net::Party,
                     public players::Client,
                     public std::enable_shared_from_this<Conversation> {
 public:
  struct Setting {
    net::Loop& loop;
    players::Lobby& lobby;
    net::Caller caller;
    // Each is called once: when no more will be said, and then when the connection has closed.
    std::function<void()> on_over = [] {};
    std::function<void()> on_closed = [] {};
  };

  void OnMessage(std::string_view bytes) final;
  // A download has no login to wait for.
  void OnReplying() final { deadline_.Cancel(); }
  void OnClosed(std::string_view why) final;
  void OnRoom() final { Resume(); }
  void Dismiss(std::string reason) final { Part(reason, /*will_pass=*/false); }
  // Likewise, for a cause that will pass, so that the client may try again.
  void SendAway(const std::string& reason) { Part(reason, /*will_pass=*/true); }
  // For a client that has gone silent. Its character leaves now, and not when the closing of a
  // dead socket has timed out. The lobby must not be the caller.
  void GiveUpOn(const std::string& reason);
  std::string_view host() const final { return setting_.caller.host; }

 protected:
  explicit Conversation(Setting setting);

  virtual void Read(std::string_view bytes) = 0;
  virtual void WriteGoodbye(const std::string& reason, bool will_pass) = 0;
  // Goes on with input that has been held back.
  virtual void ReadHeld() {}
  // While there is such input, no more is read.
  virtual bool holds_input() const { return false; }

  void Write(std::string bytes, net::Wire::Delivery delivery = net::Wire::kReliable) const;

  // Asks the authenticator, and reads no more until it has called `then`.
  void Identify(players::Credentials credentials, players::Authenticator::Verdict then);
  void Enter(const players::Account& account);
  void Submit(Order order, const protocol::Ack* ack = nullptr);

  // From the phrasebook, and fit to show.
  std::string Phrase(std::string_view key, Phrasebook::Values values = {}) const;

  net::Loop& loop() const { return setting_.loop; }
  players::Lobby& lobby() const { return setting_.lobby; }
  // Null until it has entered.
  const players::Account* account() const { return account_; }
  bool is_identifying() const { return identifying_; }
  bool is_over() const { return over_; }

 private:
  void Part(const std::string& reason, bool will_pass);
  // False if it was over already.
  bool End(std::string_view why);
  void Resume();
  void Regulate();

  const Setting setting_;
  net::Timer deadline_;
  net::Timer rest_;
  Pace messages_;
  const players::Account* account_ = nullptr;
  // Messages that have come since the wire was paused.
  size_t overrun_ = 0;
  bool paused_ = false;
  bool identifying_ = false;
  bool over_ = false;
};

}  // namespace realmkeep::gateway
