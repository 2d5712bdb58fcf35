#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "realm/cluster/mesh.h"
#include "realm/cluster/news_router.h"
#include "realm/cluster/view.h"
#include "task/post/directory.h"
#include "task/post/input.h"

namespace realmkeep::cluster {

// Stands in for the dungeons, and the registrar, that are on other nodes. It takes the Inputs out
// of their ports, carries them over, and brings back their Replies. It belongs to the exchange's
// thread.
//
// An Input stays in its port while no live node owns the dungeon, or this one is about to. One that
// arrives after the dungeon has left is sent on in the same way.
class Relay final : private Addressee {
 public:
  Relay(uint32_t self, Loop& loop, const View& view, const Directory& directory, Mesh& mesh,
        NewsRouter& news)
      : self_(self), loop_(loop), view_(view), directory_(directory), mesh_(mesh), news_(news) {}

  // For a port whose Berth has rung.
  void Empty(const std::shared_ptr<Port>& port);

  void Take(uint32_t from, proto::NodeMessage::Call& call);
  void Take(proto::NodeMessage::Outcome& outcome);
  void OnFenced(uint32_t node);

 private:
  // It keeps the Input, which may count against a quota.
  struct Pending {
    uint32_t node;
    SharedInput input;
    Reply reply;
  };

  // For each Task of the port in hand.
  void Apply(const SharedInput& input, Reply reply) override;
  Time RunTurn() override { return kFinished; }

  void Refuse(const proto::Input& input, const Reply& reply);
  Reply ReplyTo(uint32_t node, const proto::NodeMessage::Call& call);

  const uint32_t self_;
  Loop& loop_;
  const View& view_;
  const Directory& directory_;
  Mesh& mesh_;
  NewsRouter& news_;

  // The port in hand, and where its Inputs go; 0 if its dungeon has stopped.
  DungeonId dungeon_ = DungeonId::kNone;
  uint32_t node_ = 0;

  uint64_t calls_ = 0;
  std::map<uint64_t, Pending> pending_;
};

}  // namespace realmkeep::cluster
