#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/time.h"
#include "proto/input.pb.h"

namespace realmkeep::players {

// A person who types a number cannot say which menu it is for. So for this long after one was
// changed under them, a number is taken to be for the old one.
inline constexpr Milliseconds kMenuReadingTime{limits::kMenuReadingMs};

// The menu that one player has open, if any, and the question that a choice of it has led to. It
// turns answers into commands. It belongs to the lobby's thread.
class OpenMenu {
 public:
  // `is_asked_for` if the player's own command has brought it.
  void Apply(proto::Display::Menu change, bool is_asked_for, Time now);

  bool is_open() const { return menu_.has_shown(); }

  // What a person means by a line that was typed at that time. Nothing if it is not for the menu.
  std::optional<protocol::Answer> Interpret(std::string_view line, Time typed) const;

  // The command to give, which changes nothing until OnGiven; or, if the answer only opens or
  // closes something, an empty one. A refusal is fit to show.
  absl::StatusOr<std::string> Resolve(const protocol::Answer& answer, const Phrasebook& phrases);
  void OnGiven();

  // What the client is to show; whether that has changed since; and to act as if it had.
  protocol::Menu Show(const Phrasebook& phrases);
  bool has_changed() const { return shown_serial_ != serial_; }
  void ShowAgain() { shown_serial_.reset(); }

 private:
  using Action = proto::Display::Action;

  // That whose question is being asked; null if none is.
  const Action* question() const;

  absl::StatusOr<std::string> Choose(uint32_t number, const Phrasebook& phrases);
  absl::StatusOr<std::string> Reply(const protocol::Answer& answer, const Phrasebook& phrases);
  std::string Give(const Action& action, std::string_view entry = {});
  // From a choice's question to the choices, and from those to no menu.
  void Back();
  void Turn(std::optional<int> asking);
  void Close();

  proto::Display::Menu menu_;
  // The index of the choice that is asking its question.
  std::optional<int> asking_;
  // Whether the last command that was resolved leaves the menu open.
  bool keeps_ = false;

  // The present one is 0 while no menu is open.
  uint32_t serial_ = 0;
  uint32_t last_serial_ = 0;
  std::optional<uint32_t> shown_serial_ = 0;
  // What was typed before this is for a menu that is gone.
  Time unread_until_ = Time::min();
};

}  // namespace realmkeep::players
