#pragma once

// Named channels, which carry speech to their members anywhere. A channel exists for as long as
// anybody has joined it.

#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// The channels that its player hears. The list is saved with the object, and the lobby is told of
// it, so words reach each member who is playing once, wherever the character is or is going.
class Channels : public Property<proto::Channels> {
 public:
  static absl::Status Validate(const State& state);

  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnRemoved(Self self);
  static void OnLoggedIn(Self self, const LoggedIn& login);
};

// Adds Channels if the object lacks it. Joining twice does no harm.
absl::Status JoinChannel(GameObject member, std::string_view channel);
absl::Status LeaveChannel(GameObject member, std::string_view channel);
// The speaker need be no member, so that a service can make announcements.
absl::Status SayOn(GameObject speaker, std::string_view channel, std::string_view text);

}  // namespace realmkeep::kit
