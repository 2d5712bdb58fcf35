#include "realm/players/realm_commands.h"

#include <fmt/format.h>

#include "base/log.h"
#include "base/status.h"

namespace realmkeep::players {
namespace {

static_assert(static_cast<int>(command::Role::kAdmin) == Account::ADMIN);

absl::Status Nobody(const OnlinePlayers& online, std::string_view name) {
  return online.phrases()->Refusal("lobby.nobody", {{"name", name}}, absl::StatusCode::kNotFound);
}

absl::Status RefusalAbout(const OnlinePlayers& online, const Account& account,
                          std::string_view key) {
  return online.phrases()->Refusal(key, {{"name", account.name()}});
}

absl::StatusOr<std::string> Expel(OnlinePlayers& online, const Account& admin,
                                  const command::Words& words) {
  const Account* const target = online.accounts().Find(words.text);
  if (target == nullptr) return Nobody(online, words.text);
  if (target->role() == Account::ADMIN) return RefusalAbout(online, *target, "lobby.is_admin");
  if (words.verb == "ban") {
    Account banned = *target;
    banned.set_banned(true);
    online.Change(banned);
  } else if (!online.Kick(*target, online.phrases()->Text("goodbye.kicked"))) {
    return RefusalAbout(online, *target, "lobby.not_playing");
  }
  Log(Severity::kInfo, "{}: {} {}", admin.name(), words.verb, target->name());
  return online.phrases()->Text(words.verb == "ban" ? "lobby.you_ban" : "lobby.you_kick",
                                {{"name", target->name()}});
}

}  // namespace

std::optional<absl::StatusOr<std::string>> Intercept(OnlinePlayers& online,
                                                     Moderator& /*moderator*/,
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
    return Expel(online, sender, command.words);
  }
  if (const std::string name = command::AddresseeIn(command.words); !name.empty()) {
    const Account* const addressee = online.accounts().Find(name);
    if (addressee == nullptr) return Nobody(online, name);
    if (!online.IsPlaying(*addressee)) return RefusalAbout(online, *addressee, "lobby.not_playing");
    command.addressee = CharacterOf(*addressee);
  }
  return std::nullopt;
}

}  // namespace realmkeep::players
