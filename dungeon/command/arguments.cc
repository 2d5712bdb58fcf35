#include "dungeon/command/arguments.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/text.h"
#include "dungeon/command/numerals.h"
#include "dungeon/command/resolver.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/walls.h"
#include "dungeon/objects/character.h"

namespace realmkeep::command {
namespace {

using Argument = DeclaredCommand::Argument;

bool IsPrepositionOf(const Argument& argument, std::string_view word) {
  return !argument.after.empty() && FoldCase(word) == FoldCase(argument.after);
}

// Goes once from left to right. Each argument takes as many words as it can, and gives none back.
class ArgumentReader {
 public:
  using Value = DeclaredCommand::Value;

  ArgumentReader(GameObject me, const Command& command, const DeclaredCommand& declared)
      : me_(me),
        command_(command),
        declared_(declared),
        phrases_(kit::PhrasesOf(me)),
        words_(SplitIntoWords(command.words.text)),
        later_(declared.arguments) {}

  absl::StatusOr<std::vector<Value>> ReadAll() {
    std::vector<Value> values;
    for (const Argument& argument : declared_.arguments) {
      later_ = later_.subspan(1);
      if (left() > 0 && IsPrepositionOf(argument, words_[next_])) Take(1);
      RK_ASSIGN_OR_RETURN(values.emplace_back(), Read(argument));
    }
    if (left() > 0) return Misspoken();
    return values;
  }

 private:
  absl::StatusOr<Value> Read(const Argument& argument) {
    if (argument.is_object()) {
      RK_ASSIGN_OR_RETURN(const kit::Lots lots, ReadObjects(argument));
      if (lots.empty()) return Value();
      std::vector<DeclaredCommand::Amount> amounts;
      for (const auto& [thing, count] : lots) {
        amounts.push_back({chosen_.emplace_back(thing).id(), count});
      }
      return argument.several ? Value(std::move(amounts)) : Value(amounts.front().thing);
    }
    if (!IsAtEndOfPhrase()) {
      // These would swallow a slip in the name before them. Their own preposition gives it away.
      if (argument.kind != Argument::kNumber && !miss_.ok() && !argument.after.empty())
        return miss_;
      if (argument.kind == Argument::kText) return Value(Take(left()));
      if (argument.kind == Argument::kWord) return Value(ReadWord());
      if (const std::optional<Numeral> numeral = NextNumeral()) {
        Take(numeral->length);
        return CheckNumber(argument, numeral->value);
      }
      if (left() > 1 && IsNext("command.words_for_one")) {
        Take(1);
        return CheckNumber(argument, 1);
      }
    }
    if (argument.optional) return Value();
    return Misspoken();
  }

  // An article is passed over, unless no word is left for the argument without it.
  std::string ReadWord() {
    const bool has_spare = left() > 1 && (later_.empty() || !later_.front().after.empty()) &&
                           !IsLaterPreposition(words_[next_ + 1]);
    if (has_spare && IsNext("command.articles")) Take(1);
    return Take(1);
  }

  absl::StatusOr<Value> CheckNumber(const Argument& argument, int64_t number) const {
    const bool has_overflowed = number == INT64_MIN || number == INT64_MAX;
    if (!has_overflowed && number >= argument.least && number <= argument.most)
      return Value(number);
    return phrases_.Refusal("command.declared.number",
                            {{"least", argument.least}, {"most", argument.most}});
  }

  // None, for an optional one that is left out.
  absl::StatusOr<kit::Lots> ReadObjects(const Argument& argument) {
    const Objects among = Candidates(argument);
    if (pointed_ < command_.objects.size()) return ReadPointed(argument, among);
    const Resolver resolver(me_, WantedFor(argument, among));
    for (size_t count = std::min(left(), limits::kMaxNameWords); count > 0; --count) {
      if (IsAtEndOfPhrase() || IsLaterPreposition(words_[next_ + count - 1])) continue;
      // In "all the best" it is not all that one has.
      const bool ends_phrase = count == left() || IsLaterPreposition(words_[next_ + count]);
      if (count == 1 && !ends_phrase && IsNext("command.words_for_all")) continue;
      absl::StatusOr<kit::Lots> lots = resolver.Resolve(Peek(count));
      if (absl::IsNotFound(lots.status())) continue;
      if (!lots.ok()) return lots;
      if (Fits(lots->front().thing, argument)) {
        Take(count);
        return lots;
      }
      miss_ = kit::Refusal(lots->front().thing, "command.declared.unfit");
      break;
    }
    if (!IsAtEndOfPhrase()) {
      if (miss_.ok()) miss_ = Missing(argument);
      const bool is_for_next =
          !later_.empty() && later_.front().kind == Argument::kNumber && NextNumeral();
      if (!argument.optional && !is_for_next) return miss_;
    }
    if (argument.optional) return kit::Lots();
    return Guess(argument, among);
  }

  absl::StatusOr<kit::Lots> ReadPointed(const Argument& argument, const Objects& among) {
    RK_ASSIGN_OR_RETURN(const GameObject thing,
                        CheckPointed(argument, among, command_.objects[pointed_++]));
    const std::optional<Numeral> amount = argument.several ? NextNumeral() : std::nullopt;
    if (!amount) return kit::Lots{kit::WholeOf(thing)};
    Take(amount->length);
    RK_RETURN_IF_ERROR(CheckAmount(thing, amount->value, kit::CountOf(thing)));
    return kit::Lots{{thing, amount->value}};
  }

  // A command may do anything with what it is given, so only a foe in view is guessed at.
  Wanted WantedFor(const Argument& argument, Objects among) const {
    return {.among = std::move(among),
            .is_of_kind = [&argument](GameObject object) { return Fits(object, argument); },
            .in_doubt = argument.kind == Argument::kSeen      ? Wanted::kTakeFirst
                        : argument.kind == Argument::kCarried ? Wanted::kAskUnlessAlike
                                                              : Wanted::kAskIfNamesDiffer,
            .several = argument.several,
            .holder = me_};
  }

  // The nearest first. No object serves for two arguments.
  Objects Candidates(const Argument& argument) const {
    const int range =
        argument.range > 0 ? std::min(argument.range, command_.sight) : command_.sight;
    Objects among = argument.kind == Argument::kThing     ? AtHand(me_)
                    : argument.kind == Argument::kCarried ? WithinReach(me_, me_)
                                                          : InView(me_, range);
    std::erase_if(among, [&](GameObject object) {
      return kit::Contains(chosen_, object) || IsWalledOff(object);
    });
    return among;
  }

  // One can see between two walls that meet at a corner, but do nothing there.
  bool IsWalledOff(GameObject object) const {
    return !kit::IsWayClear(me_.dungeon(), me_.position(), object.position());
  }

  absl::Status TooFar(GameObject object) const {
    return kit::Refusal(
        object, IsWalledOff(object) ? "command.declared.walled_off" : "command.declared.too_far");
  }

  absl::StatusOr<GameObject> CheckPointed(const Argument& argument, const Objects& among,
                                          GameObject object) const {
    if (!object) return kit::Gone(me_);
    const bool is_candidate = kit::Contains(among, object);
    if (is_candidate && Fits(object, argument)) return object;
    // What is out of sight goes unnamed, as in kit::CheckReach.
    if (!is_candidate && object != me_ && !kit::CanReach(me_, object) &&
        !kit::Contains(InView(me_, command_.sight), object)) {
      return phrases_.Refusal("kit.out_of_reach");
    }
    if (argument.kind == Argument::kCarried && !me_.Holds(object)) {
      return kit::Refusal(object, "kit.carry.not_carried");
    }
    const bool is_far = Fits(object, argument) && !kit::CanReach(me_, object);
    return is_far ? TooFar(object) : kit::Refusal(object, "command.declared.unfit");
  }

  // For one that is left out: the only sort that fits, or of what is seen the nearest.
  absl::StatusOr<kit::Lots> Guess(const Argument& argument, Objects among) const {
    const bool is_seen = argument.kind == Argument::kSeen;
    // Any wall would do.
    if (argument.having.empty() && (is_seen || argument.kind == Argument::kThing)) return Usage();
    std::erase_if(among, [&](GameObject object) {
      return !Fits(object, argument) ||
             (is_seen && (IsCharacter(object.id()) || kit::IsDead(object)));
    });
    if (among.empty()) return NoneFits(argument);
    Wanted wanted = WantedFor(argument, std::move(among));
    // Nothing was named, so the wielded sword is no less likely to be meant than the spare bread.
    if (!is_seen && std::ranges::any_of(wanted.among, [&](GameObject object) {
          return kit::NameOf(object) != kit::NameOf(wanted.among.front());
        })) {
      wanted.is_preferred = Anything;
    }
    return Resolver(me_, std::move(wanted)).Resolve("");
  }

  absl::Status NoneFits(const Argument& argument) const {
    const std::string_view key = argument.kind == Argument::kPlayer ? "command.declared.nobody_near"
                                 : !argument.after.empty() ? "command.declared.nothing_near"
                                 : argument.kind == Argument::kCarried
                                     ? "command.declared.nothing_carried"
                                     : "command.thing.none";
    return phrases_.Refusal(key, {{"verb", declared_.verb}, {"preposition", argument.after}});
  }

  // Why the next words name no candidate.
  absl::Status Missing(const Argument& argument) const {
    const bool is_last_of_phrase = later_.empty() || !later_.front().after.empty();
    size_t count = 1;
    while (is_last_of_phrase && count < left() && !IsLaterPreposition(words_[next_ + count]))
      ++count;
    const std::string_view words = Peek(count);
    if (argument.kind == Argument::kCarried) return NoSuch(me_, "command.thing.not_carried", words);
    const GameObject seen = Resolver(me_, WantedFor(argument, InView(me_, command_.sight)))
                                .ResolveOne(words)
                                .value_or(GameObject());
    if (seen && Fits(seen, argument) && !kit::Contains(chosen_, seen)) {
      return TooFar(seen);
    }
    return NoSuch(me_,
                  argument.kind == Argument::kThing  ? "command.thing.not_near"
                  : argument.kind == Argument::kSeen ? "command.thing.not_seen"
                                                     : "command.declared.no_player",
                  words);
  }

  absl::Status Usage() const {
    return phrases_.Refusal("command.declared.usage", {{"usage", UsageOf(declared_, phrases_)}});
  }
  absl::Status Misspoken() const { return miss_.ok() ? Usage() : miss_; }

  size_t left() const { return words_.size() - next_; }
  std::string_view Peek(size_t count) const {
    return {words_[next_].begin(), words_[next_ + count - 1].end()};
  }
  std::string Take(size_t count) {
    std::string taken(Peek(count));
    next_ += count;
    miss_ = absl::OkStatus();
    return taken;
  }

  // Whether the next word is one of those that the text with this key lists.
  bool IsNext(std::string_view key) const { return PlaceInList(words_[next_], phrases_, key) != 0; }
  std::optional<Numeral> NextNumeral() const {
    return ReadNumeral(std::span(words_).subspan(next_), phrases_);
  }
  bool IsLaterPreposition(std::string_view word) const {
    return std::ranges::any_of(later_,
                               [&](const Argument& later) { return IsPrepositionOf(later, word); });
  }
  bool IsAtEndOfPhrase() const { return left() == 0 || IsLaterPreposition(words_[next_]); }

  const GameObject me_;
  const Command& command_;
  const DeclaredCommand& declared_;
  const Phrasebook& phrases_;
  const std::vector<std::string_view> words_;
  // The arguments after the one that is being read.
  std::span<const Argument> later_;
  // The first word, and the first of the command's objects, that no argument has taken.
  size_t next_ = 0;
  size_t pointed_ = 0;
  Objects chosen_;
  // Why an object was not read from the next words. It matters if no later argument takes them.
  absl::Status miss_;
};

}  // namespace

absl::StatusOr<std::vector<DeclaredCommand::Value>> ReadArguments(GameObject character,
                                                                  const Command& command,
                                                                  const DeclaredCommand& declared) {
  return ArgumentReader(character, command, declared).ReadAll();
}

bool Fits(GameObject object, const Argument& argument) {
  return argument.is_object() && (argument.kind != Argument::kPlayer || IsCharacter(object.id())) &&
         (argument.having.empty() || object.Get(argument.having));
}

std::string UsageOf(const DeclaredCommand& declared, const Phrasebook& phrases) {
  constexpr std::string_view kNamesByKind[] = {
      "help.argument.thing",  "help.argument.thing", "help.argument.thing", "help.argument.player",
      "help.argument.number", "help.argument.word",  "help.argument.text"};
  std::string usage = declared.verb;
  for (const Argument& argument : declared.arguments) {
    const std::string name = argument.name.empty() ? phrases.Text(kNamesByKind[argument.kind])
                                                   : absl::AsciiStrToUpper(argument.name);
    const std::string part = argument.after.empty() ? name : argument.after + " " + name;
    usage += argument.optional ? fmt::format(" [{}]", part) : " " + part;
  }
  return usage;
}

}  // namespace realmkeep::command
