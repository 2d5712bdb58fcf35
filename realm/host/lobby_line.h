#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/ids.h"
#include "dungeon/border/voice.h"
#include "task/post/port.h"

namespace realmkeep {

// What a dungeon has to say about one character.
struct News {
  enum Kind : uint8_t {
    kText,        // For the player to read. It needs no seat.
    kRefusal,     // Likewise, of the command `number`.
    kView,        // A packet or a map, ready to send.
    kPanel,       // A serialized protocol::Panel.
    kCue,         // A serialized protocol::Cue. It needs no seat.
    kMenu,        // A serialized Display::Menu: the `number`th for its seat, if it has one.
    kListen,      // Its player hears the channels that are the lines of `bytes`. It needs no seat.
    kChannel,     // Text for all who hear `channel`, and about no character.
    kSituation,   // A serialized proto::Situation.
    kHandedBack,  // The command is one of the realm's, and nothing in the dungeon has claimed it.
    kFighting,    // It has not been parked, as it is in a fight. The errand is over.
    kTaken,       // An answer to a menu is about to be obeyed.
    kOutrun,      // It was not, as a menu had changed meanwhile. The errand is over.
    kVacated,     // The seat is no more.
    kDone,        // An errand has been run.
    kMissed,      // It could not be, as the character is not in play there.
    kFailed,      // It never can be, for the reason in `bytes`.
    kLost,        // The node that got the errand `number`, and has any seat from it, is fenced.
    kAbroad,      // The character is in another realm. `bytes` is a serialized LinkAnswer.
    kGuest,       // A link has a character that may need an account. Likewise.
  };

  // Whether nothing but LobbyLine::ReserveText bounds how many there are.
  bool is_text() const {
    return kind == kText || kind == kCue || kind == kMenu || kind == kChannel;
  }

  Kind kind = kText;
  ObjectId character;
  // The seat's, if there is one.
  uint32_t scene = 0;
  uint32_t number = 0;
  std::string bytes;
  Voice voice;
  // For a cue: what a person at a terminal reads.
  std::string told;
  // For a menu: the player's own command has brought it.
  bool is_asked_for = false;
  std::string channel;

  // In a cluster, the boot number of the node whose lobby it is for, or one of these.
  static constexpr uint32_t kItsPlayers = 0;
  static constexpr uint32_t kThisNode = UINT32_MAX - 1;
  static constexpr uint32_t kAllNodes = UINT32_MAX;
  uint32_t gateway = kItsPlayers;
};

// The actor that hears it.
class NewsHearer : public Actor {
 public:
  virtual void Hear(std::vector<News> news) = 0;
};

// The way from all dungeons to the lobby. Any thread may use it, and none waits. Errands and
// packets bound their own share of the lobby's mailbox; text, cues and menus are counted here.
class LobbyLine {
 public:
  // Once, with the port of a NewsHearer. Until then all is dropped.
  void Open(std::shared_ptr<Port> port);

  // False if the text must be dropped. Otherwise it must be sent.
  bool ReserveText(size_t bytes);
  void Send(std::vector<News> news) {
    router_ ? router_(std::move(news)) : Deliver(std::move(news));
  }

  // In a cluster, before any thread starts. `router` is given all that is sent, and must deliver or
  // release it.
  void Divert(std::function<void(std::vector<News>)> router) { router_ = std::move(router); }
  // To this node's lobby.
  void Deliver(std::vector<News> news);
  void Release(const News& news);

  // Whether so many are playing that the lobby, and the dungeons that they are in, work in ticks.
  bool is_ticking(Time now) const { return now < ticks_until_.load(std::memory_order_relaxed); }
  void TickUntil(Time time) { ticks_until_.store(time, std::memory_order_relaxed); }

  // For those who know what kind of actor it is.
  absl::Status Post(std::unique_ptr<Task> task) const;

 private:
  std::shared_ptr<Port> owner_;
  std::function<void(std::vector<News>)> router_;
  std::atomic<Port*> port_ = nullptr;
  std::atomic<size_t> text_bytes_ = 0;
  std::atomic<Time> ticks_until_ = Time::min();
};

}  // namespace realmkeep
