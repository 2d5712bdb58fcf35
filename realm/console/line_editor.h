#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace realmkeep::console {

// Reads lines from standard input. At a terminal they can be edited and completed, and are kept in
// ~/.realmkeep_history. There can be only one at a time.
class LineEditor {
 public:
  // Gives the names that may follow `before`, which is the line up to the name under the cursor.
  using Completer = std::function<std::vector<std::string>(std::string_view before)>;

  explicit LineEditor(Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;
  ~LineEditor();

  bool is_interactive() const { return is_interactive_; }

  // Nothing at the end of the input, and an empty line for Ctrl-C.
  std::optional<std::string> Read(const std::string& prompt);

 private:
  const bool is_interactive_;
  // Empty for none.
  std::string history_file_;
};

}  // namespace realmkeep::console
