#include "dungeon/command/resolver.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/likeness.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"

namespace realmkeep::command {
namespace {

// Any character beyond ASCII counts as a letter.
bool IsBetweenWords(char character) { return character == ' ' || absl::ascii_ispunct(character); }

int DepthOf(GameObject thing) { return thing.parent() ? 1 + DepthOf(thing.parent()) : 0; }

// What is inside a thing that goes, goes with it.
void DropNested(kit::Lots& lots) {
  Objects things;
  for (const kit::Lot& lot : lots) things.push_back(lot.thing);
  std::erase_if(lots, [&](const kit::Lot& lot) {
    return std::ranges::any_of(things, [&](GameObject other) { return other.Holds(lot.thing); });
  });
}

}  // namespace

bool IsSpare(GameObject item) { return !kit::Contains(kit::EquippedItems(item.parent()), item); }

Resolver::Resolver(GameObject character, Wanted wanted)
    : me_(character), wanted_(std::move(wanted)) {
  for (const GameObject thing : wanted_.among) {
    candidates_.push_back(
        {thing, Normalized(kit::NameOf(thing)), Normalized(kit::PluralOf(thing))});
  }
}

absl::StatusOr<kit::Lots> Resolver::Resolve(std::string_view words) const {
  const auto fit = [](const Matches& matches) {
    return std::pair(BestOf(matches).is_of_kind, BestOf(matches).closeness);
  };
  Reading reading;
  Matches matches;
  for (Reading& another : ReadingsOf(words, kit::PhrasesOf(me_))) {
    Matches found = Find(another);
    if (found.empty() || (!matches.empty() && fit(found) <= fit(matches))) continue;
    reading = std::move(another);
    matches = std::move(found);
  }
  if (matches.empty()) return NoSuch(me_, wanted_.if_absent, words);

  // One who types the whole name of the elder does not mean a player called Elderberry.
  const auto named = std::ranges::find_if(matches, [](const Match& match) {
    return !match.is_of_kind && match.closeness == kWholeName;
  });
  if (wanted_.in_doubt != Wanted::kTakeFirst && named != matches.end() &&
      BestOf(matches).closeness == kStartOfWord) {
    return Question(*named->candidate, *BestOf(matches).candidate);
  }

  Matches rivals = Rivals(std::move(matches));
  if (reading.ordinal) {
    if (*reading.ordinal < 1 || *reading.ordinal > std::ssize(rivals)) {
      return NoSuch(me_, wanted_.if_absent, words);
    }
    rivals = {rivals[*reading.ordinal - 1]};
  }
  if (!wanted_.several && reading.is_article) reading.amount.reset();
  RK_ASSIGN_OR_RETURN(kit::Lots lots, Choose(reading, std::move(rivals)));
  if (wanted_.several) return lots;

  // To drink one of a stack is to drink from it; but to sell one is not to sell it.
  const kit::Lot whole = kit::WholeOf(lots.front().thing);
  const bool is_harmless = reading.amount == 1 && wanted_.in_doubt == Wanted::kTakeFirst;
  if (lots.size() == 1 && (lots.front().count == whole.count || is_harmless))
    return kit::Lots{whole};
  return kit::PhrasesOf(me_).Refusal("command.thing.one_at_a_time");
}

absl::StatusOr<GameObject> Resolver::ResolveOne(std::string_view words) const {
  RK_ASSIGN_OR_RETURN(const kit::Lots lots, Resolve(words));
  return lots.front().thing;
}

Resolver::Closeness Resolver::Compare(std::string_view words, std::string_view name) {
  if (words == name) return kWholeName;
  Closeness closest = kUnrelated;
  for (size_t at = name.find(words); at != name.npos; at = name.find(words, at + 1)) {
    if (at > 0 && !IsBetweenWords(name[at - 1])) continue;
    const size_t end = at + words.size();
    if (end == name.size() || IsBetweenWords(name[end])) return kWholeWords;
    closest = kStartOfWord;
  }
  return closest;
}

const Resolver::Match& Resolver::BestOf(const Matches& matches) {
  return *std::ranges::max_element(matches, {}, &Match::rank);
}

Resolver::Matches Resolver::Rivals(Matches matches) {
  const Match best = BestOf(matches);
  std::erase_if(matches, [&](const Match& match) {
    return match.is_of_kind != best.is_of_kind ||
           match.closeness < std::min(best.closeness, kWholeWords);
  });
  return matches;
}

Resolver::Matches Resolver::Find(const Reading& reading) const {
  const std::string& words = reading.name;
  const std::optional<ObjectId> id = ObjectId::Parse(words);
  Matches matches;
  for (const Candidate& candidate : candidates_) {
    const auto& [thing, name, plural] = candidate;
    Closeness as_one = kUnrelated, as_many = kUnrelated;
    if (words.empty()) {
      const bool is_loose = thing.parent() == wanted_.holder && IsSpare(thing);
      if (wanted_.is_of_kind(thing) && wanted_.is_ready(thing) && (is_loose || !reading.all))
        as_one = kWholeName;
    } else if (id == thing.id() || (words.starts_with(name) && words.size() > name.size() + 2 &&
                                    words == Normalized(LabelOf(thing)))) {
      as_one = kWholeName;
    } else if (!reading.is_trailing || kit::StateOf<proto::Stack>(thing)) {
      as_one = Compare(words, name);
      // People form a plural in the usual ways, whatever the world says that it is.
      as_many = std::max(
          {Compare(words, plural), Compare(words, name + "s"), Compare(words, name + "es")});
      if (name.ends_with('y'))
        as_many = std::max(as_many, Compare(words, name.substr(0, name.size() - 1) + "ies"));
    }
    Closeness closeness = std::max(as_one, as_many);
    if (closeness == kUnrelated) continue;
    // Players choose their names, so only the whole of one counts for much.
    if (IsCharacter(thing.id()) && as_one != kWholeName) {
      // Wherever Bob is, "bob" does not mean Bobby.
      const auto named = DungeonCore::Of(me_.dungeon()).border.FindAccount(words);
      if (named && named->character != thing.id()) continue;
      closeness = kStartOfWord;
    }
    matches.push_back({&candidate, closeness, closeness >= kWholeWords && as_many > as_one,
                       wanted_.is_of_kind(thing), wanted_.is_ready(thing),
                       wanted_.is_preferred(thing)});
  }
  return matches;
}

absl::StatusOr<kit::Lots> Resolver::Choose(const Reading& reading, Matches rivals) const {
  const Match best = BestOf(rivals);
  const bool is_plural = wanted_.several && best.is_plural && !reading.amount && !reading.all;
  std::erase_if(rivals, [&](const Match& match) {
    return match.is_ready != best.is_ready ||
           (is_plural && (!match.is_plural || match.is_preferred != best.is_preferred));
  });
  std::ranges::sort(rivals, std::greater(), [&](const Match& match) {
    return std::tuple(match.rank(), -DepthOf(match.candidate->thing),
                      candidates_.data() - match.candidate);
  });
  rivals.resize(std::min(rivals.size(), limits::kMaxGhostsPerPlace));

  kit::Lots lots;
  int64_t total = 0;
  for (const Match& match : rivals) {
    total += lots.emplace_back(kit::WholeOf(match.candidate->thing)).count;
  }
  if (reading.all || is_plural) {
    DropNested(lots);
    return lots;
  }
  if (reading.amount) RK_RETURN_IF_ERROR(CheckAmount(lots.front().thing, *reading.amount, total));
  int64_t left = reading.amount.value_or(lots.front().count);
  size_t last = 0;
  for (; left > lots[last].count; ++last) left -= lots[last].count;
  lots[last].count = left;
  lots.resize(last + 1);
  if (reading.amount != total) RK_RETURN_IF_ERROR(CheckBeyondDoubt(rivals[last], rivals));
  return lots;
}

absl::Status Resolver::CheckBeyondDoubt(const Match& chosen, const Matches& rivals) const {
  if (wanted_.in_doubt == Wanted::kTakeFirst || !chosen.is_of_kind) return absl::OkStatus();
  const Candidate& first = *chosen.candidate;
  for (const Match& rival : rivals) {
    const Candidate& other = *rival.candidate;
    if (&other == &first || rival.rank() != chosen.rank()) continue;
    const bool is_same =
        other.name == first.name &&
        (wanted_.in_doubt == Wanted::kAskIfNamesDiffer || kit::AreAlike(first.thing, other.thing));
    if (!is_same) return Question(first, other);
  }
  return absl::OkStatus();
}

// Each of the two is put so that typing it settles the matter.
absl::Status Resolver::Question(const Candidate& first, const Candidate& second) const {
  const auto told_apart = [&](const Candidate& candidate) {
    if (first.name != second.name) return kit::The(candidate.thing);
    const Matches namesakes = Rivals(Find({.name = candidate.name}));
    const auto place = std::ranges::find(namesakes, &candidate, &Match::candidate);
    return fmt::format("{}.{}", place - namesakes.begin() + 1, kit::NameOf(candidate.thing));
  };
  return kit::PhrasesOf(me_).Refusal(
      "command.declared.which", {{"first", told_apart(first)}, {"second", told_apart(second)}});
}

absl::Status CheckAmount(GameObject thing, int64_t amount, int64_t most) {
  const Phrasebook& phrases = kit::PhrasesOf(thing);
  if (amount < 1) return phrases.Refusal("command.thing.no_amount");
  if (amount <= most) return absl::OkStatus();
  return phrases.Refusal("command.thing.too_few",
                         {{"count", most}, {"things", kit::Counted(thing, most)}});
}

}  // namespace realmkeep::command
