#include "dungeon/kit/channels.h"

#include <fmt/format.h>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/utterance.h"
#include "dungeon/objects/character.h"

namespace realmkeep::kit {
namespace {

absl::Status CheckChannelName(std::string_view name) {
  if (!name.empty() && name.size() <= limits::kMaxChannelNameBytes && Printable(name) == name &&
      name.find(' ') == name.npos)
    return absl::OkStatus();
  return Invalid("a channel's name is one word of up to {} bytes", limits::kMaxChannelNameBytes);
}

void TellLobby(GameObject member, const proto::Channels& channels) {
  if (!IsCharacter(member.id())) return;
  DungeonCore::Of(member.dungeon())
      .out_tray.Add(Output{.kind = Output::kListen,
                           .object = member.id(),
                           .text = fmt::to_string(fmt::join(channels.joined(), "\n"))});
}

}  // namespace

absl::Status Channels::Validate(const State& state) {
  for (const std::string& name : state.joined()) RK_RETURN_IF_ERROR(CheckChannelName(name));
  return CheckEntries("joined", state.joined().size());
}

void Channels::OnEdited(Self self) { TellLobby(self.object(), *self); }

void Channels::OnRemoved(Self self) { TellLobby(self.object(), {}); }

void Channels::OnLoggedIn(Self self, const LoggedIn& login) {
  if (login.player == self.object()) OnEdited(self);
}

absl::Status JoinChannel(GameObject member, std::string_view channel) {
  proto::Channels state;
  if (const auto channels = member.Get<Channels>()) state = *channels;
  if (!Contains(state.joined(), channel)) state.add_joined(std::string(channel));
  return member.Add<Channels>(state);
}

absl::Status LeaveChannel(GameObject member, std::string_view channel) {
  const auto channels = member.Get<Channels>();
  if (!channels || !Contains(channels->joined(), channel)) {
    return PhrasesOf(member).Refusal("channel.not_joined", {{"channel", Printable(channel)}});
  }
  auto& joined = *channels.Edit(proto::Channels::kJoinedFieldNumber).mutable_joined();
  joined.erase(std::remove(joined.begin(), joined.end(), channel), joined.end());
  Channels::OnEdited(channels);
  return absl::OkStatus();
}

absl::Status SayOn(GameObject speaker, std::string_view channel, std::string_view text) {
  RK_RETURN_IF_ERROR(CheckChannelName(channel));
  RK_ASSIGN_OR_RETURN(const std::string words, Admit({speaker, text, Speaking::kChannel, channel}));
  const ObjectId id = speaker.id();
  const std::string introduction = PhrasesOf(speaker).Text(
      "channel.says", {{"channel", channel}, {"speaker", Byline(speaker, id, NameOf(speaker))}});
  DungeonCore::Of(speaker.dungeon())
      .out_tray.Add(Output{.kind = Output::kChannel,
                           .topic = std::string(channel),
                           .text = fmt::format("{}: {}", introduction, words),
                           .voice = {static_cast<uint8_t>(Channel::kNamed),
                                     static_cast<uint32_t>(words.size()), id}});
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
