#include "realm/players/moderation/moderator.h"

#include "base/status.h"

namespace realmkeep::players {

absl::StatusOr<std::unique_ptr<Moderator>> Moderator::Load(Node& /*node*/, RealmState& /*realm*/,
                                                           OnlinePlayers& online,
                                                           const Settings& /*settings*/) {
  return std::make_unique<Moderator>(online);
}

absl::Status Moderator::CheckMayEnter(const Account* account, std::string_view /*host*/) const {
  return account != nullptr && account->banned() ? online_.phrases()->Refusal("login.banned")
                                                 : absl::OkStatus();
}

absl::Status Moderator::CheckNewName(std::string_view /*name*/) const { return absl::OkStatus(); }

bool Moderator::Hears(const Account& /*listener*/, const Voice& /*voice*/) const { return true; }

absl::StatusOr<std::string> Moderator::Obey(const Account& /*sender*/,
                                            const command::Words& words) {
  return online_.phrases()->Refusal("command.unknown", {{"verb", words.verb}});
}

void Moderator::OnErased(const Account& /*account*/) {}

}  // namespace realmkeep::players
