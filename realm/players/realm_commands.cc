#include "realm/players/realm_commands.h"

#include <fmt/format.h>

#include "base/status.h"
#include "realm/players/moderation/commands.h"

namespace realmkeep::players {
namespace {

static_assert(static_cast<int>(command::Role::kAdmin) == Account::ADMIN);

absl::Status RefusalAbout(const OnlinePlayers& online, const Account& account,
                          std::string_view key) {
  return online.phrases()->Refusal(key, {{"name", account.name()}});
}

}  // namespace

std::optional<absl::StatusOr<std::string>> Intercept(OnlinePlayers& online, Moderator& moderator,
                                                     const Account& sender,
                                                     command::Command& command) {
  const std::string& verb = command.words.verb;
  command.role = RoleOf(sender);
  if (verb == "quit") {
    online.Kick(sender, online.phrases()->Text("goodbye.quit"));
    return "";
  }
  // These may hold a password, so no script hears them.
  if (verb == "login" || verb == "create") {
    return RefusalAbout(online, sender, "lobby.already_playing");
  }
  if (verb == "who") {
    const std::vector<std::string_view> names = online.NamesOfPlayers();
    return online.phrases()->Text(
        "lobby.who",
        {{"count", names.size()}, {"names", fmt::format("{}", fmt::join(names, ", "))}});
  }
  if ((verb == "kick" || verb == "ban") && sender.role() == Account::ADMIN) {
    return moderator.Obey(sender, command.words);
  }
  if (const std::string name = command::AddresseeIn(command.words); !name.empty()) {
    RK_ASSIGN_OR_RETURN(const Account* const addressee, AccountNamed(online, name));
    const bool declines =
        verb == "party" && command::Words::Of(command.words.text).verb == "decline";
    if (!declines && !online.IsPlaying(*addressee))
      return RefusalAbout(online, *addressee, "lobby.not_playing");
    command.addressee = CharacterOf(*addressee);
  }
  return std::nullopt;
}

}  // namespace realmkeep::players
