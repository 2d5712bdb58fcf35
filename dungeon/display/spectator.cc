#include "dungeon/display/spectator.h"

#include <absl/strings/ascii.h>

#include "dungeon/kit/common.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/sight.h"
#include "dungeon/objects/character.h"
#include "proto/id_bytes.h"

namespace realmkeep::display {
namespace {

using protocol::Cue;

bool Allows(Pace& pace, Time now) {
  if (pace.next() > now) return false;
  pace.Take(now);
  return true;
}

// " the rat dies  " for "The rat dies.", so that a search finds only whole words.
std::string SpacedWords(std::string_view text) {
  std::string words = " ";
  for (const char byte : text) words += absl::ascii_ispunct(byte) ? ' ' : absl::ascii_tolower(byte);
  return words + ' ';
}

bool IsOfACharacter(const std::string& id) { return IsCharacter(IdFromBytes(id)); }

}  // namespace

Spectator::Spectator(ObjectId character, int sight)
    : character_(character),
      id_(IdToBytes(character)),
      sight_(sight),
      cues_(Pace::PerSecond(limits::kMaxCuesPerSecond)),
      sentences_(Milliseconds(limits::kOnlookerSentenceGapMs), limits::kMaxOnlookerSentences) {}

std::optional<Cue> Spectator::Watch(DungeonCore& core, const Cue& cue) {
  const Position at = kit::PositionOf(cue.at()), from = kit::PositionOf(cue.from());
  const GameObject self = core.Find(character_);
  if (!self && !TakesPartIn(cue)) return std::nullopt;
  // One that takes part may have been moved since, or sent away, as the dead often are.
  const Position eye = cue.subject() == id_ ? at : cue.actor() == id_ ? from : self.position();
  if (eye != at && !kit::CanSee(core, eye, at, sight_)) return std::nullopt;

  const bool sees_actor = cue.has_from() && kit::CanSee(core, eye, from, sight_);
  if (!sees_actor && (cue.kind() == Cue::SWING || cue.kind() == Cue::MISSILE)) return std::nullopt;
  const bool matters =
      TakesPartIn(cue) || (cue.kind() == Cue::DEATH && IsOfACharacter(cue.subject()));
  if (!matters && !Allows(cues_, core.now)) return std::nullopt;
  Cue seen = cue;
  if (!sees_actor) {
    seen.clear_actor();
    seen.clear_from();
  }
  return seen;
}

std::string Spectator::Narrate(const DungeonCore& core, const proto::Display::Cue& cue,
                               const Cue& seen) {
  narrated_in_.reset();
  if (seen.subject().empty()) return cue.told();
  const std::string phrase = PhraseFor(core.catalog->phrases(), cue, seen);
  if (phrase.empty()) return "";
  if (!TakesPartIn(seen)) {
    const bool of_a_player = IsOfACharacter(seen.subject());
    const bool is_death = seen.kind() == Cue::DEATH;
    if (!is_death && !of_a_player && !IsOfACharacter(seen.actor())) return "";
    if (!(is_death && of_a_player) && !Allows(sentences_, core.now)) return "";
  }
  narrated_in_ = core.activations;
  // A text that only names the dead, as a quest's may, does not tell of the death.
  const std::string& gist = seen.kind() == Cue::DEATH ? phrase : cue.subject_name();
  narrated_of_ = seen.subject() == id_ ? "" : SpacedWords(gist);
  return kit::Sentence(phrase);
}

bool Spectator::IsRetold(const DungeonCore& core, std::string_view text) {
  return narrated_in_ == core.activations &&
         (narrated_of_.empty() || SpacedWords(text).find(narrated_of_) != std::string::npos);
}

std::string Spectator::PhraseFor(const Phrasebook& phrases, const proto::Display::Cue& cue,
                                 const Cue& seen) const {
  const Phrasebook::Value actor("actor", cue.actor()), subject("subject", cue.subject()),
      count("count", seen.amount());
  const bool acts = seen.actor() == id_, suffers = seen.subject() == id_;
  switch (seen.kind()) {
    case Cue::MISSILE:
      return acts      ? phrases.Text("cue.you_shoot", {subject})
             : suffers ? phrases.Text("cue.shoots_you", {actor})
                       : phrases.Text("cue.shoots", {actor, subject});
    case Cue::HURT:
      if (seen.actor().empty()) {
        return suffers ? phrases.Text("cue.you_are_hurt", {count})
                       : phrases.Text("cue.is_hurt", {subject, count});
      }
      return acts      ? phrases.Text("cue.you_hit", {subject, count})
             : suffers ? phrases.Text("cue.hits_you", {actor, count})
                       : phrases.Text("cue.hits", {actor, subject, count});
    case Cue::DEATH:
      return suffers ? phrases.Text("cue.you_die") : phrases.Text("cue.dies", {subject});
    default:
      // A swing is told by the hurt that follows it.
      return "";
  }
}

bool Spectator::TakesPartIn(const Cue& cue) const {
  return cue.actor() == id_ || cue.subject() == id_;
}

}  // namespace realmkeep::display
