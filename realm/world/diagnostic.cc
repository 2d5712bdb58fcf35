#include "realm/world/diagnostic.h"

#include <fmt/core.h>

#include "base/text.h"

namespace realmkeep {

std::string Diagnostic::ToString() const {
  return fmt::format("{}:{}:{}: {}{}", Printable(path), line, column, warning ? "warning: " : "",
                     message);
}

void PrintDiagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) {
    fmt::print(stderr, "{}\n", diagnostic.ToString());
  }
}

}  // namespace realmkeep
