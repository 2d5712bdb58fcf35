#pragma once

// From words to things, for every command. docs/playing.md states the order for players.

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "dungeon/command/nouns.h"
#include "dungeon/command/readings.h"
#include "dungeon/kit/lots.h"

namespace realmkeep::command {

inline bool Anything(GameObject /*object*/) { return true; }

template <class P>
bool Has(GameObject object) {
  return static_cast<bool>(object.Get<P>());
}

bool IsSpare(GameObject item);

// What a verb is looking for. Of the things that answer to the words, the order is: one of the
// right kind, one that is ready, the closer name, one that is preferred, the less deeply packed,
// and the earlier.
struct Wanted {
  using Test = std::function<bool(GameObject)>;

  // What to do when several things answer equally well.
  enum Doubt : uint8_t { kTakeFirst, kAskIfNamesDiffer, kAskUnlessAlike };

  // In the order in which the player is shown them, which is how "2.bag" counts.
  Objects among;
  // The key of the refusal for {words} that name none of them.
  std::string_view if_absent = "command.thing.not_near";
  // What is not of the kind is still found, failing all else, so that the verb can say why not.
  Test is_of_kind = Anything;
  // As a shut door is for `open`. Ordinals count the others too.
  Test is_ready = Anything;
  Test is_preferred = IsSpare;
  Doubt in_doubt = kTakeFirst;
  // Whether amounts, plurals and "all" may name part of a stack, or more things than one.
  bool several = false;
  // "all" alone is what lies directly in this, or with nothing, on the ground.
  GameObject holder;
};

// It is good until anything changes.
class Resolver {
 public:
  Resolver(GameObject character, Wanted wanted);

  // At least one lot; without `several`, one whole thing. With no words it is what is of the kind
  // and ready. A refusal is fit to show, and is NotFound if the words name nothing.
  absl::StatusOr<kit::Lots> Resolve(std::string_view words) const;
  absl::StatusOr<GameObject> ResolveOne(std::string_view words) const;

 private:
  enum Closeness : uint8_t { kUnrelated, kStartOfWord, kWholeWords, kWholeName };

  struct Candidate {
    GameObject thing;
    // Normalized.
    std::string name;
    std::string plural;
  };

  struct Match {
    auto rank() const { return std::tuple(is_of_kind, is_ready, closeness, is_preferred); }

    const Candidate* candidate;
    Closeness closeness;
    bool is_plural;
    bool is_of_kind;
    bool is_ready;
    bool is_preferred;
  };
  using Matches = std::vector<Match>;

  static Closeness Compare(std::string_view words, std::string_view name);
  static const Match& BestOf(const Matches& matches);
  // Those that come into question beside the best, in the order of `among`.
  static Matches Rivals(Matches matches);

  Matches Find(const Reading& reading) const;
  absl::StatusOr<kit::Lots> Choose(const Reading& reading, Matches rivals) const;
  absl::Status CheckBeyondDoubt(const Match& chosen, const Matches& rivals) const;
  absl::Status Question(const Candidate& first, const Candidate& second) const;

  const GameObject me_;
  const Wanted wanted_;
  std::vector<Candidate> candidates_;
};

// Refuses an amount that is not from 1 to `most`.
absl::Status CheckAmount(GameObject thing, int64_t amount, int64_t most);

}  // namespace realmkeep::command
