#pragma once

// What the parts of the kit share. No part of the API.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "dungeon/property.h"

namespace realmkeep::kit {

inline constexpr Position kSteps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

// Whether two cells are on one level, and at most `range` apart in x and in y.
bool IsNear(Position a, Position b, int64_t range);

// How many four-way steps lie between two cells of one level, with nothing in the way.
int StepsBetween(Position a, Position b);

bool IsInBounds(const Dungeon& dungeon, Position cell);

// Whether the cell is in bounds and nothing there would keep `mover` out.
bool IsFreeFor(GameObject mover, Position cell);

// The object in the dungeon of `near` that has this id, as state stores it.
GameObject FindById(GameObject near, std::string_view id);

// What `holder` holds at any depth, the outermost first, up to limits::kMaxSearchedContents. It
// does not look into anything there that is locked, or is a player.
std::vector<GameObject> ContentsOf(GameObject holder);

// The texts of the world that the object is or was in.
const Phrasebook& PhrasesOf(GameObject object);

// For players to read: "goblin" or "Ann"; "the goblin" or "Ann"; and "goblins".
std::string NameOf(GameObject object);
std::string The(GameObject object);
std::string PluralOf(GameObject object);

// How many things the object is: more than 1 only for a stack.
int64_t CountOf(GameObject object);

// "1 coin" or "5 coins", by the name of an object or of a prototype.
std::string Counted(GameObject object, int64_t count);
std::string CountedInstances(Dungeon& dungeon, std::string_view prototype, int64_t count);

// All that the object is: "the coin", or for a stack of them "10 coins".
std::string TheWhole(GameObject object);

// A phrase, such as a status message, with a capital and a mark at its end. An empty one stays so.
std::string Sentence(std::string_view phrase);
void TellSentence(GameObject player, std::string_view phrase);

// As the protocol numbers them.
enum class Channel : uint8_t { kAloud, kWhisper, kParty, kNamed };

// Tells the player "INTRODUCTION: WORDS", as speech.
void TellSpeech(GameObject player, Channel channel, ObjectId speaker, std::string_view introduction,
                std::string_view words);

// A refusal from the phrasebook whose one placeholder, if it has any, is {thing}.
absl::Status Refusal(GameObject thing, std::string_view key);

// The refusal for an object that resolves to nothing, in the words of the world of `near`.
absl::Status Gone(GameObject near);

// Refuses text that is empty or too long to say.
absl::Status CheckSpeech(std::string_view text, GameObject speaker);

absl::Status CheckAtMost(std::string_view field, uint64_t value, uint64_t most);
absl::Status CheckPositive(std::string_view field, int64_t value);

// For a list or a map.
absl::Status CheckEntries(std::string_view field, size_t count);

// Announces an event on the cell of the object that it is about, unless that is gone.
template <class Event>
Veto AnnounceAt(GameObject subject, const Event& event) {
  return subject ? subject.dungeon().Announce(subject.position(), event) : Veto();
}

bool Contains(const auto& range, const auto& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

// A Protobuf map's order differs from run to run, so it must never decide the order of events.
std::vector<std::string> SortedKeys(const auto& map) {
  std::vector<std::string> keys;
  for (const auto& entry : map) keys.push_back(entry.first);
  std::ranges::sort(keys);
  return keys;
}

// For state with `points` and `max`: gives the one that was not written the value of the other.
template <class State>
void FillGauge(const Ref<State>& gauge) {
  if (!gauge->has_points()) {
    gauge.Edit().set_points(gauge->max());
  } else if (!gauge->has_max() && gauge->points() > 0) {
    gauge.Edit().set_max(gauge->points());
  }
}

// For the same: adds any amount, and keeps `points` between zero and `max`.
template <class State>
void AddToGauge(const Ref<State>& gauge, int64_t amount) {
  const int64_t max = gauge->max();
  const int64_t points = std::clamp<int64_t>(gauge->points() + std::min(amount, max), 0, max);
  if (points != gauge->points()) gauge.Edit().set_points(points);
}

}  // namespace realmkeep::kit
