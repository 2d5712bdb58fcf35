#pragma once

#include <compare>
#include <span>
#include <string>

namespace realmkeep {

// A mistake in an authored file, or a warning about one.
struct Diagnostic {
  // "path:line:column: what, and how to mend it", with "warning: " before a warning's text.
  std::string ToString() const;

  auto operator<=>(const Diagnostic&) const = default;

  // As the world directory was given, followed by the path inside it.
  std::string path;
  // Both count from 1; the column in characters.
  int line = 1;
  int column = 1;
  // One line; but lines that would mend the file may follow it, each indented.
  std::string message;
  bool warning = false;
};

// Writes each to standard error.
void PrintDiagnostics(std::span<const Diagnostic> diagnostics);

}  // namespace realmkeep
