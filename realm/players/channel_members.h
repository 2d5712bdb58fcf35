#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/ids.h"

namespace realmkeep::players {

// Who among those playing hears which channels, as their characters last said. It belongs to the
// lobby's thread.
class ChannelMembers {
 public:
  // In place of those that it heard before; each is on a line of its own.
  void Listen(ObjectId character, std::string_view channels);

  const std::set<ObjectId>& Of(const std::string& channel) const;

 private:
  std::map<std::string, std::set<ObjectId>> members_;
  std::map<ObjectId, std::set<std::string>> channels_;
};

}  // namespace realmkeep::players
