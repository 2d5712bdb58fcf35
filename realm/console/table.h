#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace realmkeep::console {

// Text in aligned columns.
class Table {
 public:
  // One character for each column: '<' aligns it left, and '>' right.
  explicit Table(std::string_view alignments) : alignments_(alignments) {}

  // Takes any bytes, and shows them printable. A row may be short.
  void Add(std::vector<std::string> row);

  std::vector<std::string> Lines() const;
  std::string ToString() const;

 private:
  std::string alignments_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace realmkeep::console
