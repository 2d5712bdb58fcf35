#pragma once

// What the words for a thing may mean, before anything is known of what there is.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrasebook.h"

namespace realmkeep::command {

// The same for all ways to type a name: in any case, with any spaces, and with either apostrophe.
std::string Normalized(std::string_view name);

struct Reading {
  // Normalized. It is empty for "all" alone, and where no words were given.
  std::string name;
  // As in "2.bag".
  std::optional<int64_t> ordinal;
  std::optional<int64_t> amount;
  bool all = false;
  // The amount is that of "a coin", and so may be no more than an article.
  bool is_article = false;
  // The amount came last, as a menu adds it. Then the name must be an id or a stack's.
  bool is_trailing = false;
};

// The most literal first, since a thing may be called "all", "7 of hearts" or "the one ring".
std::vector<Reading> ReadingsOf(std::string_view words, const Phrasebook& phrases);

}  // namespace realmkeep::command
