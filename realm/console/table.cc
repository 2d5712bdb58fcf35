#include "realm/console/table.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "realm/console/terminal.h"

namespace realmkeep::console {

void Table::Add(std::vector<std::string> row) {
  row.resize(alignments_.size());
  for (std::string& cell : row) cell = Printable(cell);
  rows_.push_back(std::move(row));
}

std::vector<std::string> Table::Lines() const {
  std::vector<std::string> lines(rows_.size());
  for (size_t column = 0; column < alignments_.size(); ++column) {
    size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, WidthOf(row[column]));
    for (size_t i = 0; i < rows_.size(); ++i) {
      const std::string& cell = rows_[i][column];
      const std::string padding(width - WidthOf(cell), ' ');
      lines[i] += alignments_[column] == '<' ? cell + padding : padding + cell;
      lines[i] += "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return lines;
}

std::string Table::ToString() const {
  std::string text;
  for (const std::string& line : Lines()) text += line + '\n';
  return text;
}

}  // namespace realmkeep::console
