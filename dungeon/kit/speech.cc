#include "dungeon/kit/speech.h"

#include <optional>
#include <string>

#include "base/text.h"
#include "dungeon/kit/common.h"
#include "proto/serialized.h"

namespace realmkeep::kit {

namespace {

constexpr std::string_view kWhisperTopic = "kit.whisper";

std::optional<proto::WhisperLetter> ReadWhisper(std::string_view topic, std::string_view body) {
  proto::WhisperLetter whisper;
  if (topic != kWhisperTopic || !whisper.ParseFromArray(body.data(), body.size()))
    return std::nullopt;
  return whisper;
}

// Reaches every Listener before Said is raised, or players would read an answer before its
// question.
struct Sound : Said {};

void OnSound(Listener::Self self, const Sound& speech) {
  const GameObject listener = self.object();
  if (listener == speech.speaker) {
    TellSpeech(listener, Channel::kAloud, listener.id(),
               PhrasesOf(listener).Text("kit.speech.you_say"), speech.text);
  } else if (speech.speaker &&
             IsNear(listener.position(), speech.speaker.position(), self->range())) {
    TellSpeech(listener, Channel::kAloud, speech.speaker.id(),
               PhrasesOf(listener).Text("kit.speech.says", {{"name", NameOf(speech.speaker)}}),
               speech.text);
  }
}

}  // namespace

absl::Status Listener::Validate(const State& state) {
  return CheckAtMost("range", state.range(), limits::kMaxNoticeCells);
}

void Listener::Subscribe(Subscriptions& on) { on.Hear<&OnSound>(limits::kMaxNoticeCells); }

void Listener::OnLetter(Self self, const Letter& letter) {
  const auto whisper = ReadWhisper(letter.topic, letter.body);
  if (!whisper) return;
  const GameObject listener = self.object();
  TellSpeech(listener, Channel::kWhisper, letter.sender,
             PhrasesOf(listener).Text("kit.speech.whispers", {{"name", whisper->sender_name()}}),
             whisper->text());
  listener.Send(Whispered{listener, letter.sender, whisper->sender_name(), whisper->text()});
}

void Listener::OnUndeliverable(Self self, const Undeliverable& letter) {
  const auto whisper = ReadWhisper(letter.topic, letter.body);
  if (!whisper) return;
  self.object().Tell(
      PhrasesOf(self.object()).Text("kit.speech.unheard", {{"text", whisper->text()}}));
  self.object().Send(WhisperReturned{self.object(), letter.target, whisper->text()});
}

absl::Status Say(GameObject speaker, std::string_view text) {
  if (!speaker) return Gone(speaker);
  RK_RETURN_IF_ERROR(CheckSpeech(text, speaker));
  const std::string printable = Printable(text);
  AnnounceAt(speaker, Sound{{speaker, printable}});
  AnnounceAt(speaker, Said{speaker, printable});
  return absl::OkStatus();
}

absl::Status Whisper(GameObject sender, ObjectId to, std::string_view text) {
  if (!sender) return Gone(sender);
  RK_RETURN_IF_ERROR(CheckSpeech(text, sender));
  proto::WhisperLetter whisper;
  whisper.set_sender_name(NameOf(sender));
  whisper.set_text(Printable(text));
  return sender.SendLetter(to, kWhisperTopic, Serialized(whisper));
}

}  // namespace realmkeep::kit
