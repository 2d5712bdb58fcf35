#include "tests/fuzz/talk.h"

#include "base/check.h"
#include "base/log.h"
#include "base/text.h"
#include "realm/store/memory_store.h"
#include "tests/realm/players/small_game.h"

namespace realmkeep::fuzz {
namespace {

struct Recorder final : net::Wire {
  void Write(std::string bytes, Delivery /*delivery*/) override {
    written.push_back(std::move(bytes));
  }
  void SetPaused(bool /*paused*/) override {}
  void Close() override {}

  std::vector<std::string> written;
};

}  // namespace

std::vector<std::string> Talk(const Opener& open, const std::vector<std::string_view>& messages) {
  RedirectLog(
      [](Severity /*severity*/, std::string_view line) { RK_CHECK(Printable(line) == line); });
  net::Loop loop;
  trial::SimulatedRealm realm(players::SmallGame(), {.store = std::make_shared<MemoryStore>()});
  RK_CHECK(realm.Boot().ok());
  players::Lobby& lobby =
      *players::Lobby::Start(realm->node, realm->state, realm.executor().MakeStrand("lobby"),
                             players::SmallSettings(), players::kCheapHash)
           .value();
  lobby.authenticator().Admit({"ann", "secret", /*create=*/true}, [&](const auto& verdict) {
    players::Account admin = *verdict.value();
    admin.set_role(players::Account::ADMIN);
    lobby.Change(admin);
  });
  realm.executor().RunFor(Milliseconds(100));

  const auto wire = std::make_shared<Recorder>();
  const auto conversation = open({loop, lobby, {"host", wire}}, *realm->state.directory);
  for (const std::string_view message : messages) {
    conversation->OnMessage(message);
    realm.executor().RunFor(Milliseconds(120));
  }
  conversation->OnEndOfInput();
  realm.executor().RunFor(std::chrono::seconds(2));
  conversation->OnClosed("the input has ended");
  realm.executor().RunFor(std::chrono::seconds(2));
  for (const auto& [name, account] : lobby.accounts().all()) {
    const DungeonId where = realm->state.directory->EntryOf(players::CharacterOf(account));
    RK_CHECK(where == kParked || where == DungeonId::kNone);
  }
  return wire->written;
}

}  // namespace realmkeep::fuzz
