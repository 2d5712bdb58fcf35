#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dungeon/border/voice.h"
#include "dungeon/command/picture.h"
#include "proto/display.pb.h"
#include "proto/input.pb.h"
#include "proto/protocol.pb.h"
#include "realm/players/missed_texts.h"

namespace realmkeep::players {

// Where a player is to go on, whose character is in a linked realm.
struct Onward {
  std::string realm;
  // Its page, and its "host:port" for telnet. Either may be empty.
  std::string page;
  std::string telnet;
  // Empty for a guest who has gone home.
  std::string pass;
};

// A player's connection, as the lobby sees it. No call may call the lobby back but OnRoom.
class Client {
 public:
  virtual ~Client() = default;

  // Nothing for a client that wants ghosts.
  virtual std::optional<command::Screen> screen() const = 0;

  // Whether its packets may be those of version 2.
  virtual bool takes_brief_packets() const { return false; }

  // Where it calls from, as net::Caller has it. Empty for one inside this process.
  virtual std::string_view host() const { return {}; }

  // The token that stands for its login, if it has one.
  virtual std::string_view token() const { return {}; }
  // From Lobby::NumberLogin; or 0, and the lobby numbers it.
  virtual uint64_t login() const { return 0; }

  // Whether an input that its character holds down, such as a drawn bow, is still its own.
  virtual bool carries_on() const { return false; }
  // Its character has a seat, from which views will come.
  virtual void OnSeated() = 0;

  // It has fewer commands waiting than before.
  virtual void OnRoom() = 0;

  // The only control character in the text is the line feed.
  virtual void Tell(std::string text, uint32_t refused) = 0;
  // `channel` is empty but for one that the world has named.
  virtual void Quote(std::string text, const Voice& /*voice*/, std::string_view /*channel*/) {
    Tell(std::move(text), 0);
  }
  // The reason is a phrase, as a status has it, and may be empty.
  virtual void Decline(std::string_view why, uint32_t command);
  virtual void Show(std::string view) = 0;

  // Each comes to every client, with a screen or without. A menu comes only once it has a seat.
  virtual void ShowMenu(const protocol::Menu& /*menu*/) {}
  virtual void ShowPanel(const protocol::Panel& /*panel*/) {}
  // `told` is for a person at a terminal to read in its place, and is often empty.
  virtual void ShowCue(const protocol::Cue& /*cue*/, const std::string& /*told*/) {}

  // Only to one with a screen.
  virtual void ShowSituation(const proto::Situation& /*situation*/) {}

  // Its player has named such a change, and left out the passwords. True if the client will ask for
  // them unseen, and then submit an Order with the change.
  virtual bool AskForAccountChange(protocol::AccountChange::KindCase /*kind*/) { return false; }

  // Its player has changed the password, which has voided all tokens.
  virtual void OnPasswordChanged() {}

  // What it was sent since its connection fell silent, if that has.
  virtual MissedTexts TakeMissedTexts() { return {}; }

  // Just before it is dismissed.
  virtual void SendOnward(const Onward& /*onward*/) {}
  // The lobby has done with it.
  virtual void Dismiss(std::string reason) = 0;
};

}  // namespace realmkeep::players
