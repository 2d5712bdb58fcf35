#include "realm/players/channel_members.h"

#include <ranges>

namespace realmkeep::players {

void ChannelMembers::Listen(ObjectId character, std::string_view channels) {
  if (const auto before = channels_.extract(character)) {
    for (const std::string& channel : before.mapped()) {
      const auto members = members_.find(channel);
      members->second.erase(character);
      if (members->second.empty()) members_.erase(members);
    }
  }
  for (const auto line : std::views::split(channels, '\n')) {
    const std::string channel(line.begin(), line.end());
    channels_[character].insert(channel);
    members_[channel].insert(character);
  }
}

const std::set<ObjectId>& ChannelMembers::Of(const std::string& channel) const {
  static const auto* const nobody = new std::set<ObjectId>;
  const auto found = members_.find(channel);
  return found != members_.end() ? found->second : *nobody;
}

}  // namespace realmkeep::players
