#include "realm/players/realm_commands.h"

#include <fmt/format.h>

#include "base/log.h"
#include "base/status.h"

namespace realmkeep::players {
namespace {

static_assert(static_cast<int>(command::Role::kAdmin) == Account::ADMIN);

absl::Status Nobody(std::string_view name) { return NotFound("nobody is called \"{}\"", name); }

absl::StatusOr<std::string> Expel(OnlinePlayers& online, const Account& admin,
                                  const command::Words& words) {
  const Account* const target = online.accounts().Find(words.text);
  if (target == nullptr) return Nobody(words.text);
  if (target->role() == Account::ADMIN) return Refused("{} is an admin", target->name());
  if (words.verb == "ban") {
    Account banned = *target;
    banned.set_banned(true);
    online.Change(banned);
  } else if (!online.Kick(*target, "an admin has sent you away")) {
    return Refused("{} is not playing", target->name());
  }
  Log(Severity::kInfo, "{}: {} {}", admin.name(), words.verb, target->name());
  return fmt::format("You {} {}.", words.verb, target->name());
}

}  // namespace

std::optional<absl::StatusOr<std::string>> Intercept(OnlinePlayers& online, const Account& sender,
                                                     command::Command& command) {
  const std::string& verb = command.words.verb;
  command.role = RoleOf(sender);
  if (verb == "quit") {
    online.Kick(sender, "goodbye");
    return "";
  }
  // These may hold a password, so no script hears them.
  if (verb == "login" || verb == "create") {
    return Refused("you are playing as {}; to be another, quit first", sender.name());
  }
  if (verb == "who") {
    const std::vector<std::string_view> names = online.NamesOfPlayers();
    return fmt::format("Playing ({}): {}.", names.size(), fmt::join(names, ", "));
  }
  if ((verb == "kick" || verb == "ban") && sender.role() == Account::ADMIN) {
    return Expel(online, sender, command.words);
  }
  if (const std::string name = command::AddresseeIn(command.words); !name.empty()) {
    const Account* const addressee = online.accounts().Find(name);
    if (addressee == nullptr) return Nobody(name);
    if (!online.IsPlaying(*addressee)) return Refused("{} is not playing", addressee->name());
    command.addressee = CharacterOf(*addressee);
  }
  return std::nullopt;
}

}  // namespace realmkeep::players
