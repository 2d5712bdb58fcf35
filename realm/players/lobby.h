#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/node_hash_map.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/destination.h"
#include "dungeon/objects/object_table.h"
#include "dungeon/schema/catalog.h"
#include "realm/control/agenda.h"
#include "realm/control/realm_state.h"
#include "realm/host/node.h"
#include "realm/players/authenticator.h"
#include "realm/players/channel_members.h"
#include "realm/players/client.h"
#include "realm/players/missed_texts.h"
#include "realm/players/moderation/moderator.h"
#include "realm/players/online_players.h"
#include "realm/players/open_menu.h"
#include "realm/players/order.h"
#include "realm/players/record_writer.h"
#include "task/post/search.h"

namespace realmkeep::proto {
class LinkAnswer;
}

namespace realmkeep::players {

// The actor that joins connections to characters. Sockets call it on its own thread; all others
// post to it.
//
// A character has one session at most, and a session one errand under way: to make the character,
// unpark it, seat it, give it a command, park it, or destroy it with its account. Each errand goes
// where the directory points, and one that misses is tried again. So whatever the character is
// doing, no command is lost or overtaken, and nothing is made or unparked twice.
//
// In a cluster each node has a lobby, and a character is looked after by that of its account's
// latest login. Errands carry a stamp, so a dungeon heeds no earlier login, and runs no command
// twice.
class Lobby final : public NewsHearer, public OnlinePlayers {
 public:
  // Starts one on `strand`, which then owns it. It parks the characters that a crash left in play.
  static absl::StatusOr<Lobby*> Start(Node& node, RealmState& realm, std::shared_ptr<Strand> strand,
                                      const Settings& settings, HashCost cost = {});

  const Settings& settings() const { return settings_; }
  const Accounts& accounts() const override { return *accounts_; }
  Accounts& accounts() { return *accounts_; }
  RecordWriter& writer() override { return writer_; }
  std::shared_ptr<const Phrasebook> phrases() const override;
  Authenticator& authenticator() { return *authenticator_; }
  Moderator& moderator() { return *moderator_; }

  // As Calendar::Elapsed counts it.
  Duration GameTime() const;

  // A serialized ServerMessage, which is another object after each change of the catalog.
  std::shared_ptr<const std::string> Schema();

  // A number that is greater than that of any earlier login. With `resumes`, which is such a
  // number, it is that one again, unless a later login has the character.
  absl::StatusOr<uint64_t> NumberLogin(const Account& account, uint64_t resumes = 0);

  // Gives the account's character to `client`, and dismisses any that had it. If a first character
  // must be made, that is at `start`, or else where the settings say.
  void Enter(const Account& account, std::shared_ptr<Client> client,
             std::optional<Destination> start = std::nullopt);

  // These do nothing unless `client` has the character. Leave drops the commands that wait. An
  // order's `ack` goes with it, or ahead if the order must wait.
  void Submit(const Account& account, const Client& client, Order order,
              const protocol::Ack* ack = nullptr);
  void Acknowledge(const Account& account, const Client& client, const protocol::Ack& ack);
  void Check(const Account& account, const Client& client, const Guesses& guesses);
  void Leave(const Account& account, const Client& client);

  size_t WaitingCommands(const Account& account) const;
  bool IsPlaying(const Account& account) const override;
  std::vector<std::string_view> NamesOfPlayers() const override;
  std::string_view HostOf(const Account& account) const override;
  void Tell(const Account& account, std::string_view text) override;
  bool Kick(const Account& account, const std::string& reason) override;
  void Change(const Account& changed) override;
  void Save(const Account& changed) override;

  // Voids its tokens, and kicks.
  void Revoke(const Account& account);
  // Deletes it, and destroys its character. `done` is told once that is durable. A crash only
  // delays it.
  void Erase(const Account& account, Done done = nullptr);

  // As Authenticator::Admit, for a guest with a pass from a linked realm.
  void Redeem(const std::string& pass, const std::string& host, Authenticator::Verdict verdict);
  // For a guest, or a player whose character is abroad. `done` is told once that is under way.
  void SendHome(const Account& account, Done done = nullptr);

  // Where a character goes that cannot go back to where it was.
  Destination start() const;

  // Tells all who are playing, and returns how many they are.
  size_t Announce(std::string_view text);

  // Sends everyone away, as the realm shuts down.
  void Close();
  bool is_closed() const { return closed_; }

  Time RunTurn() override;
  void Hear(std::vector<News> news) override;

 private:
  enum class Errand : uint8_t { kNone, kFetch, kSeat, kOrder, kPark, kAccount, kErase, kForsaken };

  struct Session {
    const Account* account = nullptr;
    // Null while the character is to be parked.
    std::shared_ptr<Client> client;
    // The first may be under way.
    std::deque<Order> orders;
    uint32_t answered = 0;
    Pace commands;
    Pace steps;
    OpenMenu menu;
    // Of those that were sent to its present seat.
    uint32_t menus_heard = 0;
    // The client shows one.
    bool has_panel = false;
    // Its character has been told of this login.
    bool is_greeted = false;
    uint64_t login = 0;
    // How many characters have been made since one last got a command.
    int unplayed_lives = 0;
    // A life has begun, so asking the registrar again for the character begins no other.
    bool is_being_made = false;
    // Until then a fight keeps the character from being parked.
    Time linger_until;
    bool is_lingering = false;
    std::vector<Done> on_erased;
    std::optional<Destination> start;

    Errand errand = Errand::kNone;
    uint32_t scene = 0;
    // Where it has a seat or is asking for one, and where it last had one.
    DungeonId seat = DungeonId::kNone;
    DungeonId last_seat = DungeonId::kNone;
    Search search;
    Time due = kNever;

    // The rest is for a cluster. Its login, and how many of that's commands have been answered.
    Stamp stamp;
    // The next may have run too, as its answer was lost.
    bool is_in_doubt = false;
    // To its account, in a cluster. Until the registrar has saved them, it sends nothing.
    int unsaved_changes = 0;
    // The number of its last errand to a dungeon, and whether that is the one under way.
    uint32_t last_sent = 0;
    bool awaits_dungeon = false;
    // That the character is out of play.
    Doubt doubt;
  };

  Lobby(Node& node, RealmState& realm, std::shared_ptr<Strand> strand, Settings settings);
  absl::Status Load(HashCost cost);

  // Sessions and errands, in lobby.cc.
  Session& SessionOf(const Account& account);
  Session* Find(const Account& account, const Client& client);
  void Detach(Session& session);
  void Emit(const char* kind, const Account& account);
  void Dismiss(Session& session, const std::string& reason);
  // Begins the session's next errand, if it has one and may. It may end the session.
  void Advance(Session& session);
  void Withdraw(Session& session, DungeonId where);
  void Fetch(Session& session, DungeonId where);
  // Whether a character may be made now. If not, the session is postponed or dismissed.
  bool BeginLife(Session& session);
  void Send(Session& session, Errand errand, DungeonId dungeon, proto::Input input);
  // False if the dungeon does not take it.
  bool Post(DungeonId dungeon, proto::Input input);
  // It says when to call it again.
  Time WakeDungeons();
  void Petition(Session& session, Errand errand, proto::Petition petition);
  // For those that a crash has left in play, or half deleted.
  void TakeOverOrphans();
  void OnErrandDone(Session& session);
  void Miss(Session& session);
  void Postpone(Session& session, Time until);
  Time now() const;

  // What players ask, in lobby_orders.cc.
  void Dispatch(Session& session);
  // True if the order answers the menu, and now has the command that the answer gives.
  bool Answer(Session& session, Order& order);
  void TakeBack(Session& session, const command::Words& words, uint32_t number);
  void Respond(Session& session, const absl::StatusOr<std::string>& outcome, uint32_t number);

  // What they are told, in lobby_news.cc.
  void Hear(News& news, Session& session);
  void HearText(Session& session, std::string text, const News& news);
  void HearDisplay(const News& news, Session& session, bool is_current);
  void Linger(Session& session);
  void Retell(Session& session);
  void ShowMenu(Session& session);

  // Their accounts, in lobby_accounts.cc.
  void VoidTokens(const Account& account);
  void LogOutEverywhere(const Account& account);
  absl::StatusOr<std::string> ObeyAccountCommand(Session& session, const command::Words& words);
  void ChangeAccount(Session& session, const protocol::AccountChange& change);
  void DestroyCharacter(Session& session);
  void RemoveAccount(Session& session);

  // Linked realms, in lobby_guests.cc.
  absl::StatusOr<const Account*> AccountOfGuest(const proto::LinkAnswer& news);
  const Account& AddAccount(const std::string& name, ObjectId character, Account account);
  void OnGuest(const News& news);
  void OnAbroad(const News& news, Session& session);

  // The other nodes, in lobby_cluster.cc. On one machine each does nothing, or says so.
  void FollowCluster();
  void OnRecord(const proto::Record& record);
  void EnforceChange(const Account& before, const Account& account);
  void OnNewShape();
  void Hear(const proto::LobbyNote& note);
  bool HasClient(const Account& account) const;
  bool PlaysElsewhere(const Account& account) const;
  bool LooksAfter(const Account& account) const;
  void BeginLogin(Session& session);
  void HoldUntilSaved(Session& session);
  void EndLogin(const Account& account);
  void Sign(const Session& session, proto::PlayerInput& input) const;
  void OnLost(Session& session, uint32_t errand);
  void TellGatewayOf(const Account& account, const proto::LobbyNote& note);
  size_t AnnounceHere(std::string_view text);

  Node& node_;
  RealmState& realm_;
  const std::shared_ptr<Port> port_;
  const Settings settings_;
  RecordWriter writer_;
  // These three are there once it has loaded.
  std::unique_ptr<Accounts> accounts_;
  std::unique_ptr<Authenticator> authenticator_;
  std::unique_ptr<Moderator> moderator_;
  ChannelMembers channels_;
  // By the account's name, so that logging in again gains nothing.
  Throttle births_{Pace(Milliseconds(limits::kShortLifeMs), limits::kMaxShortLives)};
  // For the next login to each character.
  absl::flat_hash_map<ObjectId, MissedTexts> missed_;
  uint64_t last_login_ = 0;
  bool closed_ = false;
  uint32_t errands_sent_ = 0;
  bool is_paused_ = false;
  // During Submit, until a command has taken it along.
  const protocol::Ack* loose_ack_ = nullptr;
  absl::node_hash_map<ObjectId, Session> sessions_;
  absl::btree_set<std::pair<Time, ObjectId>> schedule_;
  // Those that have been sent something, and are to be woken as a tick begins.
  absl::flat_hash_map<DungeonId, std::shared_ptr<Port>> unwoken_;
  std::weak_ptr<const Catalog> schema_of_;
  std::shared_ptr<const std::string> schema_;
};

}  // namespace realmkeep::players
