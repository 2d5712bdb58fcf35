#include "realm/bridge/inbox.h"

#include "proto/value.pb.h"
#include "realm/players/lobby.h"
#include "realm/runner.h"
#include "task/owning_queue.h"

namespace realmkeep::bridge {

struct Inbox::Answer {
  Then then;
  Result result;
};

Inbox::Inbox(RealmCore& realm) : realm_(realm), answers_(std::make_shared<OwningQueue<Answer>>()) {}

Inbox::~Inbox() = default;

Inbox::Then Inbox::Replier(Then then) const {
  return [answers = answers_, then = std::move(then)](const Result& result) {
    answers->Push(std::make_unique<Answer>(Answer{then, result}));
  };
}

void Inbox::AskLobby(std::function<Result(players::Lobby&)> work, Then then) {
  const Then reply = Replier(std::move(then));
  const absl::Status posted = realm_.lobby.Post(MakeTask<players::Lobby>(
      [work = std::move(work), reply](players::Lobby& lobby) { reply(work(lobby)); }));
  if (!posted.ok()) reply(posted);
}

void Inbox::AskDungeon(const Service& service, std::shared_ptr<const proto::Value> argument,
                       Then then) {
  const Then reply = Replier(std::move(then));
  const absl::Status halted = Refused("the dungeon {} is not running", service.dungeon);
  const auto run = [=, kind = service.kind, name = service.name,
                    argument = std::move(argument)](DungeonRunner& runner) {
    if (!runner.in_play()) return reply(halted);
    runner.FollowReloads();
    for (const Service& latest : runner.dungeon().catalog->logic().services) {
      if (latest.kind != kind || latest.name != name) continue;
      if (latest.dungeon != runner.dungeon().name()) break;
      const Result result = RunService(runner, latest, *argument);
      // Whoever is told that a command is done must be able to rely on that.
      if (kind != Service::kCommand || !result.ok()) return reply(result);
      return runner.WhenDurable([reply, result] { reply(result); });
    }
    reply(NotFound("a reload has just taken it away"));
  };
  const absl::Status posted =
      realm_.Post(realm_.directory->Find(service.dungeon), MakeTask<DungeonRunner>(run));
  if (!posted.ok()) reply(absl::IsUnavailable(posted) ? posted : halted);
}

void Inbox::Collect() {
  while (const std::unique_ptr<Answer> answer = answers_->Pop()) answer->then(answer->result);
}

}  // namespace realmkeep::bridge
