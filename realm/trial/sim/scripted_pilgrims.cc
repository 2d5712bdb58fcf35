#include "realm/trial/sim/scripted_pilgrims.h"

#include <utility>

#include "base/check.h"
#include "dungeon/schema/services.h"
#include "dungeon/script/program.h"
#include "proto/properties.pb.h"

namespace realmkeep::trial {
namespace {

constexpr const char* kScript = R"lua(
local Vault = realm.property("Vault", { ledger = realm.store() })

function Vault:on_returned(item)
  assert(not self.ledger:get(item), "a parcel has come twice")
  self.ledger:set(item, true)
  assert(self.ledger:count() == #self.object:children(), "the ledger is not what the vault holds")
end

function Vault:on_delivered(item, sender)
  assert(not self.ledger:get(item), "a parcel has come twice")
  assert(self.ledger:count() + 1 == #self.object:children(), "the ledger is not what the vault holds")
  if not (sender and self.ledger:count() >= 2 and item:deliver(sender)) then
    self.ledger:set(item, true)
  end
end

local Counter = realm.property("Counter", { last = realm.store() })

function Counter:on_command(player, verb, text)
  if verb ~= "count" or player ~= self.object then return end
  local login, digits = text:match("(%d+) (%d+)")
  local number, last = tonumber(digits), self.last:get(login) or 0
  assert(number > last, "a command has run twice, or out of order")
  if number > last + 1 then print("a command was skipped") end
  self.last:set(login, number)
  realm.emit("counted")
  return true
end
)lua";

}  // namespace

Game MakeScriptedPilgrimGame(Weather& weather, uint64_t seed) {
  Game game = MakePilgrimGame(weather, seed);
  const script::Source source{"scripts/pilgrims.lua", kScript};
  script::Compiled compiled = script::Compile({&source, 1}, game.properties);
  RK_CHECK(compiled.mistakes.empty());
  for (PropertyDefinition& definition : compiled.properties)
    game.properties.Add(std::move(definition));
  compiled.logic.services["vault"] = "vault";
  weather.vault = ServiceId("vault");

  game.author = [pilgrims = std::move(game.author),
                 logic = std::move(compiled.logic)](Content& content) {
    content.logic = logic;
    content.Define("vault", {{content.types.Find("Vault")}, content.With(proto::Container())});
    content.Define("player", {{content.types.Find("Counter")}});
    pilgrims(content);
  };
  return game;
}

}  // namespace realmkeep::trial
