#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>

#include <deque>
#include <memory>
#include <string>

#include "dungeon/schema/catalog.h"
#include "realm/lobby_line.h"
#include "realm/players/doorman.h"
#include "realm/players/link.h"
#include "realm/seats.h"

namespace realmkeep::players {

// The actor that joins connections to characters. Sockets call it on its own thread; all others
// post to it.
//
// A character has one session at most, and a session one errand under way: to make the character,
// unpark it, seat it, give it a command, or park it. Each errand goes where the directory points,
// and one that misses is tried again. So whatever the character is doing, no command is lost or
// overtaken, and nothing is made or unparked twice.
class Lobby final : public NewsHearer {
 public:
  // Starts one on `strand`, which then owns it. It parks the characters that a crash left in play.
  static absl::StatusOr<Lobby*> Start(RealmCore& realm, std::shared_ptr<Strand> strand,
                                      const Settings& settings, HashCost cost = {});

  const Settings& settings() const { return settings_; }
  const Accounts& accounts() const { return accounts_; }
  Doorman& doorman() { return doorman_; }

  // As Calendar::Elapsed counts it.
  Duration GameTime() const;

  // A serialized ServerMessage, which is another object after each change of the catalog.
  std::shared_ptr<const std::string> Schema();

  // Gives the account's character to `link`, and dismisses any that had it.
  void Enter(const Account& account, std::shared_ptr<Link> link);

  // These do nothing unless `link` has the character. Leave drops the commands that wait.
  void Submit(const Account& account, const Link& link, Order order);
  void Acknowledge(const Account& account, const Link& link, const protocol::Ack& ack);
  void Check(const Account& account, const Link& link, Guesses guesses);
  void Leave(const Account& account, const Link& link);

  size_t WaitingCommands(const Account& account) const;
  bool IsPlaying(const Account& account) const;
  // Sorted.
  std::vector<std::string_view> NamesOfPlayers() const;

  // False if it was not playing.
  bool Kick(const Account& account, const std::string& reason);

  // Tells all who are playing, and returns how many they are.
  size_t Announce(std::string_view text);

  // Sends everyone away, as the realm shuts down.
  void Close();
  bool is_closed() const { return closed_; }

  // A ban or a new password also kicks. The change has its place in the journal on return.
  void Change(const Account& changed);

  Time RunTurn() override;
  void Hear(std::vector<News> news) override;

 private:
  enum class Errand : uint8_t { kNone, kFetch, kSeat, kOrder, kPark, kForsaken };

  struct Session {
    const Account* account = nullptr;
    // Null while the character is to be parked.
    std::shared_ptr<Link> link;
    // The first may be under way.
    std::deque<Order> orders;
    uint32_t answered = 0;
    Pace commands;
    Pace steps;

    Errand errand = Errand::kNone;
    uint32_t scene = 0;
    // Where it has a seat or is asking for one, and where it last had one.
    DungeonId seat = DungeonId::kNone;
    DungeonId last_seat = DungeonId::kNone;
    // Errands in a row that have missed, and when the first did.
    int misses = 0;
    Time missing_since;
    Time due = kNever;
  };

  Lobby(RealmCore& realm, std::shared_ptr<Strand> strand, Settings settings, Accounts accounts,
        HashCost cost);

  Session& SessionOf(const Account& account);
  Session* Find(const Account& account, const Link& link);
  void Unlink(Session& session);
  void Emit(const char* kind, const Account& account);
  void Dismiss(Session& session, const std::string& reason);
  void Hear(News& news, Session& session);

  // Begins the session's next errand, if it has one and may. It may end the session.
  void Advance(Session& session);
  void Fetch(Session& session, DungeonId where);
  void Dispatch(Session& session);
  void Send(Session& session, Errand errand, DungeonId dungeon, std::function<void(Seats&)> work);
  void Miss(Session& session);
  void Postpone(Session& session, Time until);
  Time now() const;

  RealmCore& realm_;
  const std::shared_ptr<Port> port_;
  const Settings settings_;
  Accounts accounts_;
  Doorman doorman_;
  bool closed_ = false;
  absl::node_hash_map<ObjectId, Session> sessions_;
  absl::btree_set<std::pair<Time, ObjectId>> schedule_;
  std::weak_ptr<const Catalog> schema_of_;
  std::shared_ptr<const std::string> schema_;
};

}  // namespace realmkeep::players
