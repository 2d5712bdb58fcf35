#include "realm/players/realm_commands.h"

#include <fmt/format.h>

#include "base/log.h"
#include "base/status.h"
#include "realm/players/lobby.h"

namespace realmkeep::players {
namespace {

static_assert(static_cast<int>(command::Role::kAdmin) == Account::ADMIN);

absl::Status Nobody(std::string_view name) { return NotFound("nobody is called \"{}\"", name); }

absl::StatusOr<std::string> Expel(Lobby& lobby, const Account& admin, const command::Words& words) {
  const Account* const target = lobby.accounts().Find(words.text);
  if (target == nullptr) return Nobody(words.text);
  if (target->role() == Account::ADMIN) return Refused("{} is an admin", target->name());
  if (words.verb == "ban") {
    Account banned = *target;
    banned.set_banned(true);
    lobby.Change(banned);
  } else if (!lobby.Kick(*target, "an admin has sent you away")) {
    return Refused("{} is not playing", target->name());
  }
  Log(Severity::kInfo, "{}: {} {}", admin.name(), words.verb, target->name());
  return fmt::format("You {} {}.", words.verb, target->name());
}

}  // namespace

std::optional<absl::StatusOr<std::string>> Intercept(Lobby& lobby, const Account& sender,
                                                     command::Command& command) {
  const std::string& verb = command.words.verb;
  command.role = RoleOf(sender);
  if (verb == "quit") {
    lobby.Kick(sender, "goodbye");
    return "";
  }
  // These may hold a password, so no script hears them.
  if (verb == "login" || verb == "create") {
    return Refused("you are playing as {}; to be another, quit first", sender.name());
  }
  if (verb == "who") {
    const std::vector<std::string_view> names = lobby.NamesOfPlayers();
    return fmt::format("Playing ({}): {}.", names.size(), fmt::join(names, ", "));
  }
  if ((verb == "kick" || verb == "ban") && sender.role() == Account::ADMIN) {
    return Expel(lobby, sender, command.words);
  }
  if (const std::string name = command::AddresseeIn(command.words); !name.empty()) {
    const Account* const addressee = lobby.accounts().Find(name);
    if (addressee == nullptr) return Nobody(name);
    if (!lobby.IsPlaying(*addressee)) return Refused("{} is not playing", addressee->name());
    command.addressee = CharacterOf(*addressee);
  }
  return std::nullopt;
}

}  // namespace realmkeep::players
