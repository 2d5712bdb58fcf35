#pragma once

#include <absl/status/status.h>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace realmkeep {

// One text for players, in which {name} stands for a value, and {{ for a brace.
struct Phrase {
  // The text, unless one of the next two applies.
  std::string other;
  // For a {count} of 1, and of 0.
  std::optional<std::string> one;
  std::optional<std::string> zero;
};

// Every built-in text that a player sees, by a key such as "give.done". The texts are in
// base/phrases/, and a world's messages.toml overrides them. Any thread may read one.
class Phrasebook {
 public:
  // What to put for a placeholder. It is put in as it is, so players' text stays text.
  struct Value {
    Value(std::string_view name, std::string_view text) : name(name), text(text) {}
    Value(std::string_view name, std::integral auto number)
        : name(name), text(std::to_string(number)) {}

    std::string_view name;
    std::string text;
  };
  using Values = std::initializer_list<Value>;

  static const Phrasebook& BuiltIn();
  // The same, with the comments that say what each is for.
  static std::string_view BuiltInToml();

  // The key must be a built-in one, and `values` must have all of its placeholders.
  std::string Text(std::string_view key, Values values = {}) const;
  // The same as a failure, for a verb whose refusal is fit to show.
  absl::Status Refusal(std::string_view key, Values values = {},
                       absl::StatusCode code = absl::StatusCode::kFailedPrecondition) const;

  // Refuses a key or a placeholder that the built-in book lacks, and suggests another.
  absl::Status Override(std::string_view key, Phrase phrase);

  const std::map<std::string, Phrase, std::less<>>& phrases() const { return phrases_; }

 private:
  Phrasebook() = default;

  std::map<std::string, Phrase, std::less<>> phrases_;
};

}  // namespace realmkeep
