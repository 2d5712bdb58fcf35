#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/interaction/machine/tree.h"
#include "realm/world/object_reader.h"

namespace realmkeep::world {

// Whether rules know the word other than as an interaction's name.
bool IsRuleWord(std::string_view word);

// Whether every path through the steps waits, or fails.
bool TakesTime(const std::vector<interaction::Step>& steps);

// Reads the steps of interactions. It reports what has mistakes, and leaves that out.
class StepReader {
 public:
  static constexpr int32_t kMostMs = 2'000'000'000;

  StepReader(const Vocabulary& vocabulary, source::Report& report)
      : vocabulary_(vocabulary), report_(report) {}

  // None for null.
  std::vector<interaction::Step> ReadList(const source::Element* list);
  chains::Rules ReadRules(const source::Element& table);

  // With no usual value, the key is required.
  int32_t Number(const source::Element& table, std::string_view key, std::optional<int32_t> usual,
                 int32_t least, int32_t most = 1'000'000'000);
  bool Flag(const source::Element& table, std::string_view key, bool usual = false);

 private:
  class Fields;

  std::optional<interaction::Step> ReadStep(const source::Element& table);

  const Vocabulary& vocabulary_;
  source::Report& report_;
};

}  // namespace realmkeep::world
