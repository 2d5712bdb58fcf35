#pragma once

// Text is at most limits::kMaxSpeechBytes. Events carry it with control characters spelled out. A
// player's has no invisible characters either, and single spaces only.

#include <cstdint>
#include <string>
#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near the speaker before speech of any kind reaches anybody. Any handler may cancel it. A
// muted player does not get this far.
struct Speaking {
  enum Kind : uint8_t { kSay, kWhisper, kParty, kChannel, kOther };
  static constexpr std::string_view kKindNames[] = {"say", "whisper", "party", "channel", "other"};

  GameObject speaker;
  std::string_view text;
  Kind kind = kSay;
  // The id of the addressee or of the party, or the channel's name. Empty if there is none.
  std::string_view to;
};

// Heard near the speaker, through walls too.
struct Said {
  GameObject speaker;
  std::string_view text;
};

// Sent to the properties of a Listener to which somebody has whispered.
struct Whispered {
  GameObject listener;
  ObjectId sender;
  std::string_view sender_name;
  std::string_view text;
};

// Sent to the properties of a Listener whose whisper found its target gone, parked or in a stopped
// dungeon.
struct WhisperReturned {
  GameObject sender;
  ObjectId target;
  std::string_view text;
};

// Tells its player what is said in range, what is whispered to it, and what has come back.
class Listener : public Property<proto::Listener> {
 public:
  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnLetter(Self self, const Letter& letter);
  static void OnUndeliverable(Self self, const Undeliverable& letter);
};

absl::Status Say(GameObject speaker, std::string_view text);

// To an object anywhere in the realm, by letter.
absl::Status Whisper(GameObject sender, ObjectId to, std::string_view text);

// For words that the game carries by its own means, such as a note in the mail. Takes them past the
// mute, Speaking and the chat log, and gives them as they are to be shown. It is refused if `to`,
// which may be nobody, is ignoring the speaker.
absl::StatusOr<std::string> Utter(GameObject speaker, std::string_view text, ObjectId to = {});

}  // namespace realmkeep::kit
