#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/border/voice.h"
#include "dungeon/command/words.h"
#include "realm/players/moderation/address_bans.h"
#include "realm/players/moderation/reports.h"
#include "realm/players/moderation/terms.h"
#include "realm/players/online_players.h"

namespace realmkeep {
struct News;
struct RealmState;
struct Settings;
}  // namespace realmkeep

namespace realmkeep::players {

class Logbook;
using proto::admin::Sanction;

// Decides who may come in and who hears whom, and keeps a record of what is said and of what admins
// do. It belongs to the lobby's thread. Each refusal is fit to show.
class Moderator {
 public:
  // It waits for the disk.
  static absl::StatusOr<std::unique_ptr<Moderator>> Load(Node& node, RealmState& realm,
                                                         OnlinePlayers& online,
                                                         const Settings& settings);

  // The account is null until the caller has proved one, and the host may be empty.
  absl::Status CheckMayEnter(const Account* account, std::string_view host) const;
  // For a name that is well formed and free.
  absl::Status CheckNewName(std::string_view name) const;
  bool IsBanned(const Account& account) const;
  bool IsMuted(const Account& account) const { return account.muted_until_ms() > now_ms(); }

  bool Hears(const Account& listener, const Voice& voice) const;

  // A command of the realm's that nothing in the sender's dungeon has claimed. Gives what to tell.
  absl::StatusOr<std::string> Obey(const Account& sender, const command::Words& words);

  // What the lobby tells it of.
  void OnCreated(const Account& account);
  // Just before the account is gone.
  void OnErased(const Account& account);
  // In a cluster, as the registrar has saved or erased it.
  void OnBanSaved(const proto::Record& record) { address_bans_.Absorb(record); }
  // Each News of the kind kChannel.
  void OnChannel(const News& news);
  // Once for each command, before it is carried out; and then if it is refused.
  void OnCommand(const Account& sender, const command::Words& words);
  void OnRefusal(const Account& sender, std::string_view why);

  // With each of the rest, a change to an account or a ban has its place in the journal on return.

  void Mute(const Account& account, Duration span, std::string_view reason);
  void Unmute(const Account& account);
  void Ban(const Account& account, const Terms& terms);
  void Unban(const Account& account);

  // Whether a ban's target is for RangeOf, and no account.
  static bool IsAddress(std::string_view target) {
    return target.starts_with('@') || target.find_first_of(".:") != target.npos;
  }
  // An address, a range, or "@NAME" for where that account is playing from.
  absl::StatusOr<Subnet> RangeOf(std::string_view target) const;
  std::vector<const Account*> PlayersIn(const Subnet& range) const;
  // Sends those away.
  absl::Status Ban(const Subnet& range, const Terms& terms);
  absl::Status Unban(const Subnet& range);

  // Those in force.
  std::vector<Sanction> Sanctions() const;

  absl::Status Ignore(const Account& listener, const Account& speaker);
  absl::Status Unignore(const Account& listener, const Account& speaker);
  std::vector<std::string> IgnoredBy(const Account& listener) const;

  // Tells the admins who are playing, and then `filed`. In a cluster that is a little later, and
  // not at all if the lobby has ended.
  void FileReport(std::string reporter, const Account& accused, std::string reason,
                  std::function<void(const Report&)> filed = nullptr);
  absl::StatusOr<Report> CloseReport(uint64_t number, std::string_view by);
  Reports& reports() { return reports_; }

  // Null if the node has no place for one.
  const std::shared_ptr<Logbook>& logbook() const { return logbook_; }

  Time now() const;
  // In milliseconds since 1970. The end of terms that are for good is 0.
  int64_t now_ms() const;
  int64_t EndOf(const Terms& terms) const;

 private:
  Moderator(Node& node, RealmState& realm, OnlinePlayers& online, const Settings& settings,
            AddressBans address_bans);

  absl::Status OpenLogbook();
  void AlertAdmins(const Report& report);

  // The keys are of the texts for a ban that is for good, and for one with a {span}.
  absl::Status TurnAway(std::string_view for_good, std::string_view for_now, int64_t until_ms,
                        std::string_view reason) const;
  // The role that a verb needs, as an Account::Role.
  int RoleFor(std::string_view verb) const;
  std::string NameOfCharacter(ObjectId id) const;

  Node& node_;
  RealmState& realm_;
  OnlinePlayers& online_;
  const Settings& settings_;
  AddressBans address_bans_;
  Reports reports_;
  std::shared_ptr<Logbook> logbook_;
  // The name of each account, under each of its skeletons.
  std::multimap<std::string, std::string> names_;
  // Of each character whose latest command is on record.
  absl::flat_hash_map<ObjectId, Deed> latest_deeds_;
};

}  // namespace realmkeep::players
