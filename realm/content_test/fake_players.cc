#include "realm/content_test/fake_players.h"

#include "base/status.h"
#include "base/text.h"
#include "realm/players/realm_commands.h"

namespace realmkeep::content_test {

FakePlayers::FakePlayers(trial::SimulatedRealm& realm, Settings settings)
    : realm_(realm), settings_(std::move(settings)) {
  if (!settings_.players) settings_.players = Settings::Players();
  settings_.players->step = {};
  settings_.limits.commands_per_second = 1'000'000'000;
}

absl::Status FakePlayers::Open() {
  RK_ASSIGN_OR_RETURN(lobby_,
                      players::Lobby::Start(realm_->node, realm_->state,
                                            realm_->node.services->MakeStrand("lobby"), settings_));
  realm_.executor().RunFor({});
  for (const ObjectId character : returning_) RK_RETURN_IF_ERROR(LogIn(character));
  returning_.clear();
  return absl::OkStatus();
}

void FakePlayers::RememberWhoPlays() {
  for (const auto& [character, player] : players_) {
    if (player->is_playing()) returning_.insert(character);
  }
}

absl::StatusOr<ObjectId> FakePlayers::Create(const std::string& name, const Destination& start) {
  const auto player = std::make_shared<FakePlayer>();
  player->name = name;
  for (int number = 2; player->name.empty() || lobby_->accounts().Find(player->name) != nullptr;
       ++number) {
    player->name = name + std::to_string(number);
  }
  const ObjectId character = players::CharacterOf(lobby_->accounts().Add(player->name, ""));
  players_[character] = player;
  RK_RETURN_IF_ERROR(LogIn(character, start));
  return character;
}

// Each login is another connection, but what the last was told is still there to be read.
absl::Status FakePlayers::LogIn(ObjectId character, std::optional<Destination> start) {
  if (Find(character) == nullptr) return FindPlaying(character).status();
  const auto player = std::make_shared<FakePlayer>();
  const auto last = std::exchange(players_[character], player);
  player->name = last->name;
  player->told = std::move(last->told);
  player->is_back_from_restart = returning_.contains(character);
  if (AccountOf(*player).banned()) player->Dismiss("It is banned.");
  if (player->is_playing()) lobby_->Enter(AccountOf(*player), player, std::move(start));
  RK_RETURN_IF_ERROR(RunUntil([&] { return player->is_seated || !player->is_playing(); }));
  return player->is_seated ? absl::OkStatus()
                           : Refused("{} cannot log in. {}", player->name, *player->goodbye);
}

absl::Status FakePlayers::LogOut(ObjectId character) {
  RK_ASSIGN_OR_RETURN(FakePlayer* const player, FindPlaying(character));
  player->Dismiss("");
  lobby_->Leave(AccountOf(*player), *player);
  return RunUntil([] { return true; });
}

absl::Status FakePlayers::SetRole(ObjectId character, std::string_view role) {
  if (Find(character) == nullptr) return FindPlaying(character).status();
  const auto* const known = std::ranges::find(command::kRoleNames, role);
  if (known == std::end(command::kRoleNames))
    return Invalid("\"{}\" is no role; there are player, builder and admin", Printable(role));
  players::Account changed = AccountOf(*Find(character));
  changed.set_role(static_cast<players::Account::Role>(known - command::kRoleNames));
  lobby_->accounts().Replace(changed);
  return absl::OkStatus();
}

absl::Status FakePlayers::Submit(ObjectId character, Order order) {
  RK_ASSIGN_OR_RETURN(FakePlayer* const player, FindPlaying(character));
  player->refusal.reset();
  lobby_->Submit(AccountOf(*player), *player, std::move(order));
  return RunUntil([&] { return lobby_->WaitingCommands(AccountOf(*player)) == 0; });
}

FakePlayer* FakePlayers::Find(ObjectId character) const {
  const auto found = players_.find(character);
  return found != players_.end() ? found->second.get() : nullptr;
}

absl::StatusOr<FakePlayer*> FakePlayers::FindPlaying(ObjectId character) const {
  FakePlayer* const player = Find(character);
  if (player == nullptr)
    return Invalid("{} is no player; make one with world.player", character.ToString());
  if (!player->is_playing()) return Refused("{} is logged out", player->name);
  return player;
}

command::Role FakePlayers::RoleOf(const FakePlayer& player) const {
  return players::RoleOf(AccountOf(player));
}

absl::Status FakePlayers::RunUntil(const std::function<bool()>& is_done) {
  if (!realm_.executor().RunUntil(is_done, std::chrono::minutes(1)))
    return absl::DeadlineExceededError("the lobby never answered");
  realm_.executor().RunFor({});
  return absl::OkStatus();
}

}  // namespace realmkeep::content_test
