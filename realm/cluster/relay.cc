#include "realm/cluster/relay.h"

#include <utility>

#include "proto/fields.h"
#include "realm/cluster/berth.h"
#include "task/post/search.h"

namespace realmkeep::cluster {

void Relay::Empty(const std::shared_ptr<Port>& port) {
  Berth& berth = Berth::Of(*port);
  berth.Rearm();
  if (berth.has_guest()) return;
  dungeon_ = port->id();
  const bool has_stopped = directory_.PortOf(dungeon_) != port;
  node_ = has_stopped ? 0 : view_.OwnerOf(dungeon_).node;
  if (!has_stopped && (node_ == self_ || !view_.IsLive(node_))) return;
  while (const std::unique_ptr<Task> task = port->Take()) task->Forward(*this);
}

void Relay::Apply(const SharedInput& input, Reply reply) {
  // An errand goes to one node, so that its lobby knows whose death would lose it. A quit is for
  // this node's stay alone.
  const bool is_foreign_errand = input->has_player() && input->player().gateway() != self_;
  if (node_ == 0 || is_foreign_errand || input->has_quit()) return Refuse(*input, reply);

  proto::NodeMessage message;
  proto::NodeMessage::Call& call = *message.mutable_call();
  call.set_dungeon(static_cast<uint32_t>(dungeon_));
  *call.mutable_input() = *input;
  if (input->has_player()) {
    if (input->player().has_errand()) news_.OnErrand(input->player(), node_);
    return mesh_.Send(node_, message);
  }
  // Post offices see to their own losses.
  if (!input->has_consignment() && !input->has_post_answer()) {
    call.set_id(++calls_);
    call.set_wants_durable(reply.on_durable != nullptr);
    pending_[calls_] = {node_, input, std::move(reply)};
  }
  mesh_.SendWhenDurable(node_, message);
}

void Relay::Refuse(const proto::Input& input, const Reply& reply) {
  const proto::PlayerInput& player = input.player();
  if (!player.has_errand()) return Abandon(reply, Missed());
  news_.Route({{.kind = News::kMissed,
                .character = IdOf(player.character()),
                .gateway = player.gateway()}});
}

void Relay::Take(uint32_t from, proto::NodeMessage::Call& call) {
  Reply reply = call.has_id() ? ReplyTo(from, call) : Reply();
  const std::shared_ptr<Port> port = directory_.PortOf(DungeonId{call.dungeon()});
  if (port == nullptr) return Refuse(call.input(), reply);
  // Its sender has bounded it already.
  port->PostReserved(MakeTask(Share(std::move(*call.mutable_input())), std::move(reply)));
}

Reply Relay::ReplyTo(uint32_t node, const proto::NodeMessage::Call& call) {
  using Outcome = proto::NodeMessage::Outcome;
  const auto send = loop_.Here([this, node, id = call.id()](Outcome outcome) {
    proto::NodeMessage message;
    outcome.set_id(id);
    *message.mutable_outcome() = std::move(outcome);
    mesh_.SendWhenDurable(node, message);
  });
  Reply reply;
  reply.on_applied = [send](Reply::Result result) {
    Outcome outcome;
    if (result.ok()) {
      *outcome.mutable_applied() = *std::move(result);
    } else {
      SetFailure(result.status(), *outcome.mutable_failed());
    }
    send(std::move(outcome));
  };
  reply.on_lost = [send](const absl::Status& why) {
    Outcome outcome;
    SetFailure(why, *outcome.mutable_lost());
    send(std::move(outcome));
  };
  if (!call.wants_durable()) return reply;
  reply.on_durable = [send] {
    Outcome outcome;
    outcome.mutable_durable();
    send(std::move(outcome));
  };
  return reply;
}

void Relay::Take(proto::NodeMessage::Outcome& outcome) {
  auto call = pending_.extract(outcome.id());
  if (call.empty()) return;
  Reply& reply = call.mapped().reply;
  if (outcome.has_durable()) return reply.on_durable();
  if (outcome.has_failed() && reply.on_applied) return reply.on_applied(StatusOf(outcome.failed()));
  if (!outcome.has_applied())
    return Abandon(reply, StatusOf(outcome.has_failed() ? outcome.failed() : outcome.lost()));
  if (const auto on_applied = std::exchange(reply.on_applied, nullptr))
    on_applied(std::move(*outcome.mutable_applied()));
  if (reply.on_durable) pending_.insert(std::move(call));
}

void Relay::OnFenced(uint32_t node) {
  for (auto next = pending_.begin(); next != pending_.end();) {
    const auto call = next++;
    if (call->second.node == node) Abandon(pending_.extract(call).mapped().reply, OutcomeUnknown());
  }
}

}  // namespace realmkeep::cluster
