#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/net/wire.h"
#include "realm/directory/roster.h"
#include "realm/world/settings.h"

namespace realmkeep::gateway {

// All that `listen.http` offers: the WebSocket at /play, the game page, and under /images/ the
// images of the dungeons' Tiled maps. A request picks from those lists, and is never a path to
// follow. It belongs to the gateway's thread.
class Site {
 public:
  Site(const Roster& roster, Settings::Listen listen, std::filesystem::path world);

  // Nothing, for a request that may become a WebSocket.
  std::optional<net::WebReply> Answer(const net::WebRequest& request);

 private:
  struct Image {
    std::filesystem::file_time_type written;
    std::shared_ptr<const std::string> bytes;
  };

  std::optional<net::WebReply> Admit(const net::WebRequest& request) const;
  net::WebReply ServePage(const std::string& name) const;
  net::WebReply ServeImage(const std::string& path);

  const Roster& roster_;
  const Settings::Listen listen_;
  const std::filesystem::path world_;
  std::map<std::string, std::shared_ptr<const std::string>> page_;
  std::map<std::string, Image> images_;
};

}  // namespace realmkeep::gateway
