#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <vector>

#include "realm/cluster/mesh.h"
#include "realm/host/lobby_line.h"

namespace realmkeep::cluster {

// Takes what dungeons have to tell players to the lobbies of those players. It belongs to the
// exchange's thread. None of it waits for the journal, as on one machine.
class NewsRouter {
 public:
  NewsRouter(uint32_t self, Mesh& mesh, LobbyLine& lobby)
      : self_(self), mesh_(mesh), lobby_(lobby) {}

  // From this node's dungeons, and from another node's.
  void Route(std::vector<News> news);
  void Take(proto::NodeMessage::News& news);

  // The node of the account's latest login, or 0.
  void SetGateway(ObjectId character, uint32_t node);

  // This node's lobby has sent an errand to another node, which will answer it unless it is fenced.
  void OnErrand(const proto::PlayerInput& errand, uint32_t node);
  void OnFenced(uint32_t node);

 private:
  struct Errand {
    uint32_t node;
    uint32_t number;
  };

  uint32_t GatewayOf(const News& news) const;

  const uint32_t self_;
  Mesh& mesh_;
  LobbyLine& lobby_;
  absl::flat_hash_map<ObjectId, uint32_t> gateways_;
  // The last of each character.
  std::map<ObjectId, Errand> errands_;
};

}  // namespace realmkeep::cluster
