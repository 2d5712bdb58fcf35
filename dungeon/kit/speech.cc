#include "dungeon/kit/speech.h"

#include <optional>
#include <string>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/utterance.h"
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
struct Sound : Said {
  // For all but the speaker.
  std::string_view introduction;
};

void OnSound(Listener::Self self, const Sound& speech) {
  const GameObject listener = self.object();
  if (listener == speech.speaker) {
    TellSpeech(listener, Channel::kAloud, listener.id(),
               PhrasesOf(listener).Text("kit.speech.you_say"), speech.text);
  } else if (speech.speaker &&
             IsNear(listener.position(), speech.speaker.position(), self->range())) {
    TellSpeech(listener, Channel::kAloud, speech.speaker.id(), speech.introduction, speech.text);
  }
}

}  // namespace

absl::Status Listener::Validate(const State& state) {
  return CheckAtMost("range", state.range(), limits::kMaxNoticeCells);
}

void Listener::Subscribe(Subscriptions& on) { on.Hear<&OnSound>(limits::kMaxNoticeCells); }

void Listener::OnLetter(Self self, const Letter& letter) {
  const auto whisper = ReadWhisper(letter.topic, letter.body);
  const GameObject listener = self.object();
  if (!whisper || IsIgnoring(listener, letter.sender)) return;
  const std::string byline = Byline(listener, letter.sender, whisper->sender_name());
  TellSpeech(listener, Channel::kWhisper, letter.sender,
             PhrasesOf(listener).Text("kit.speech.whispers", {{"name", byline}}), whisper->text());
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
  RK_ASSIGN_OR_RETURN(const std::string words, Admit({speaker, text}));
  const std::string introduction = PhrasesOf(speaker).Text(
      "kit.speech.says", {{"name", Byline(speaker, speaker.id(), NameOf(speaker))}});
  AnnounceAt(speaker, Sound{{speaker, words}, introduction});
  AnnounceAt(speaker, Said{speaker, words});
  return absl::OkStatus();
}

absl::Status Whisper(GameObject sender, ObjectId to, std::string_view text) {
  proto::WhisperLetter whisper;
  RK_ASSIGN_OR_RETURN(*whisper.mutable_text(),
                      Admit({sender, text, Speaking::kWhisper, to.ToString()}));
  whisper.set_sender_name(NameOf(sender));
  return sender.SendLetter(to, kWhisperTopic, Serialized(whisper));
}

absl::StatusOr<std::string> Utter(GameObject speaker, std::string_view text, ObjectId to) {
  if (!speaker) return Gone(speaker);
  const auto addressee = DungeonCore::Of(speaker.dungeon()).border.AccountOf(to);
  if (addressee && Contains(addressee->ignored, speaker.id()))
    return PhrasesOf(speaker).Refusal("speech.ignored", {{"name", addressee->name}});
  return Admit({speaker, text, Speaking::kOther, to ? to.ToString() : ""});
}

}  // namespace realmkeep::kit
