#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/histogram.h"

namespace realmkeep::load {

// A scenario's figures, in order: as lines for people, or as one JSON object.
class Report {
 public:
  void Add(std::string key, double number);
  void Add(std::string key, std::string_view text);
  void Add(std::string key, const std::vector<Report>& rows);
  void Add(std::string key, const Report& part);

  // Adds KEY_p50_ms and so on.
  void AddPercentiles(std::string_view key, const Histogram& histogram);

  std::string ToJson() const;
  std::string ToText() const;

 private:
  struct Figure {
    std::string key;
    std::string json;
    std::string text;
  };

  std::vector<Figure> figures_;
};

// Keeps one line of standard error up to date, if that is a terminal.
void ShowProgress(uint64_t done, uint64_t total, std::string_view things);

}  // namespace realmkeep::load
