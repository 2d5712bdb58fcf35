#include "realm/bridge/inbox.h"

#include "proto/value.pb.h"
#include "realm/control/cluster.h"
#include "realm/link/office.h"
#include "realm/players/lobby.h"
#include "realm/report/link_json.h"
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
  const absl::Status posted = realm_.node.lobby.Post(MakeTask<players::Lobby>(
      [work = std::move(work), reply](players::Lobby& lobby) { reply(work(lobby)); }));
  if (!posted.ok()) reply(posted);
}

void Inbox::AskDungeon(const BridgeFunction& function, proto::Value argument, Then then) {
  const Then reply = Replier(std::move(then));
  proto::Input input;
  proto::Input::BridgeCall& call = *input.mutable_bridge_call();
  call.set_kind(function.kind);
  call.set_name(function.name);
  *call.mutable_argument() = std::move(argument);

  // Whoever is told that a command is done must be able to rely on that.
  const bool must_be_durable = function.kind == BridgeFunction::kCommand;
  const auto json = std::make_shared<std::string>();
  Reply way_back{.on_applied = [=](Reply::Result result) {
    if (!result.ok()) return reply(result.status());
    *json = std::move(*result->mutable_json());
    if (!must_be_durable) reply(*json);
  }};
  if (must_be_durable) way_back.on_durable = [=] { reply(*json); };
  way_back.on_lost = [=](const absl::Status& why) { reply(why); };

  const absl::Status posted = realm_.state.Post(realm_.state.directory->Find(function.dungeon),
                                                Share(std::move(input)), std::move(way_back));
  if (posted.ok()) return;
  reply(absl::IsUnavailable(posted) ? posted
                                    : Refused("the dungeon {} is not running", function.dungeon));
}

void Inbox::AskForLinks(Then then) {
  proto::LinkPetition petition;
  petition.mutable_list();
  links::Petition(realm_.state, petition, [reply = Replier(std::move(then))](const auto& answer) {
    if (!answer.ok()) return reply(answer.status());
    Json rows = Json::Array();
    for (const proto::admin::LinkReply& link : answer->links().links()) rows.Add(ToJson(link));
    reply(rows.text());
  });
}

void Inbox::Canvass(Then then) {
  realm_.state.cluster->Canvass([reply = Replier(std::move(then))] { reply(std::string()); });
}

void Inbox::Collect() {
  while (const std::unique_ptr<Answer> answer = answers_->Pop()) answer->then(answer->result);
}

}  // namespace realmkeep::bridge
