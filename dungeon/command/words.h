#pragma once

// A command as text. Any thread may use this.

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/position.h"

namespace realmkeep::command {

struct Words {
  // Splits at the first space, and drops the spaces around both parts.
  static Words Of(std::string_view line);

  // In lower case.
  std::string verb;
  std::string text;
};

// The same, for a line that a player wrote: control characters are spelled out, and a verb that
// has another spelling gets its usual one.
Words ReadCommand(std::string_view line);

// Whether the realm or a connection deals with this verb, so that no dungeon may hear of it.
bool IsTakenByRealm(std::string_view verb);

// The step that a verb asks for, if it does.
std::optional<Position> StepOf(std::string_view verb);
// These are commands only in a world that has such steps.
std::optional<Position> DiagonalStepOf(std::string_view verb);

// They point into the text.
std::vector<std::string_view> SplitIntoWords(std::string_view text);

// What stands before and after a preposition.
struct Parting {
  std::string before;
  std::string after;
};

// Each way to part the text at one of the prepositions, from the left, with some words after it.
std::vector<Parting> PartingsOf(std::string_view text,
                                std::initializer_list<std::string_view> prepositions);

// A cell as "X,Y", or off level 0 as "X,Y,Z". Reading gives nothing for any other text, and for a
// cell past the limits.
std::string WriteCell(Position cell);
std::optional<Position> ReadCell(std::string_view text);

// Whether `word` is one of those in `list`, which has spaces between them.
bool IsAmong(std::string_view word, std::string_view list);

std::string Lower(std::string_view text);

}  // namespace realmkeep::command
