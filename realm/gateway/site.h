#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "base/net/wire.h"
#include "realm/control/realm_state.h"
#include "realm/world/settings.h"

namespace realmkeep::gateway {

// All that `listen.http` offers: the WebSocket at /play, the game page with its texts, the world's
// /assets/, and under /images/ those of the dungeons' Tiled maps. It keeps no file of the world in
// memory, so an edit shows at once. It belongs to the gateway's thread.
class Site {
 public:
  Site(const RealmState& realm, const Settings& settings, std::filesystem::path world);

  // Nothing, for a request that may become a WebSocket.
  std::optional<net::WebReply> Answer(const net::WebRequest& request) const;

 private:
  std::optional<net::WebReply> Admit(const net::WebRequest& request) const;
  net::WebReply ServePage(const std::string& name) const;
  net::WebReply ServeMessages() const;
  net::WebReply ServeAsset(const std::string& path) const;
  net::WebReply ServeImage(const std::string& path) const;
  std::string FillIndex(const std::string& html) const;

  const RealmState& realm_;
  const std::string name_;
  const Settings::Listen listen_;
  const std::filesystem::path world_;
  std::map<std::string, net::WebReply> page_;
};

}  // namespace realmkeep::gateway
