#include "dungeon/command/readings.h"

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <span>

#include "base/text.h"
#include "dungeon/command/numerals.h"
#include "dungeon/command/words.h"

namespace realmkeep::command {
namespace {

// Takes off the front of [ARTICLE] [AMOUNT [of] [ARTICLE]] [ORDINAL] NAME [AMOUNT], one part at a
// time. What is left after each may be the name.
class PhraseReader {
 public:
  PhraseReader(std::string_view text, const Phrasebook& phrases)
      : phrases_(phrases), text_(Normalized(text)), words_(SplitIntoWords(text_)), left_(words_) {}

  std::vector<Reading> ReadAll() {
    Pass(0);
    if (IsNext("command.articles")) PassArticle();
    if (PassAmount()) {
      if (IsNext("command.words_for_of")) Pass(1);
      if (IsNext("command.articles")) Pass(1);
    }
    PassOrdinal();
    PassTrailingAmount();
    return readings_;
  }

 private:
  void PassArticle() {
    if (IsNext("command.words_for_one")) {
      reading_.amount = 1;
      reading_.is_article = true;
    }
    Pass(1);
  }

  bool PassAmount() {
    if (!left_.empty() && PlaceInList(left_[0], phrases_, "command.words_for_all") != 0) {
      reading_ = {.all = true};
      Pass(1);
      return true;
    }
    const std::optional<Numeral> numeral = ReadNumeral(left_, phrases_);
    if (!numeral || numeral->length == left_.size()) return false;
    reading_ = {.amount = numeral->value};
    Pass(numeral->length);
    return true;
  }

  void PassOrdinal() {
    if (IsNext("command.ordinals")) {
      reading_.ordinal = PlaceInList(left_[0], phrases_, "command.ordinals");
      return Pass(1);
    }
    const size_t dot = left_.empty() ? std::string_view::npos : left_[0].find('.');
    if (dot == std::string_view::npos || dot + 1 == left_[0].size()) return;
    reading_.ordinal = ReadDigits(left_[0].substr(0, dot));
    if (!reading_.ordinal) return;
    left_[0].remove_prefix(dot + 1);
    Pass(0);
  }

  void PassTrailingAmount() {
    if (left_.size() < 2 || reading_.all || (reading_.amount && !reading_.is_article)) return;
    const std::optional<int64_t> amount = ReadDigits(left_.back());
    if (!amount) return;
    reading_ = {.ordinal = reading_.ordinal, .amount = amount, .is_trailing = true};
    left_ = left_.first(left_.size() - 1);
    Pass(0);
  }

  // Whether the text with this key lists the next word, and that is not the last.
  bool IsNext(std::string_view key) const {
    return left_.size() > 1 && PlaceInList(left_[0], phrases_, key) != 0;
  }

  void Pass(size_t count) {
    left_ = left_.subspan(count);
    reading_.name = fmt::to_string(fmt::join(left_, " "));
    readings_.push_back(reading_);
  }

  const Phrasebook& phrases_;
  const std::string text_;
  std::vector<std::string_view> words_;
  std::span<std::string_view> left_;
  Reading reading_;
  std::vector<Reading> readings_;
};

}  // namespace

std::string Normalized(std::string_view name) {
  // Turkish has an i with a dot and one without, whose capitals fold like no other language's.
  const std::string folded =
      absl::StrReplaceAll(FoldCase(name), {{"’", "'"}, {"i\u0307", "i"}, {"ı", "i"}});
  return fmt::to_string(fmt::join(SplitIntoWords(folded), " "));
}

std::vector<Reading> ReadingsOf(std::string_view words, const Phrasebook& phrases) {
  return PhraseReader(words, phrases).ReadAll();
}

}  // namespace realmkeep::command
