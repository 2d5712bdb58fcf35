#pragma once

// Text is at most limits::kMaxSpeechBytes. Events carry it with control characters spelled out.

#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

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

}  // namespace realmkeep::kit
