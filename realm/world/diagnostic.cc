#include "realm/world/diagnostic.h"

#include <fmt/core.h>

#include "base/text.h"

namespace realmkeep {

std::string Diagnostic::ToString() const {
  return fmt::format("{}:{}:{}: {}{}", Printable(path), line, column, warning ? "warning: " : "",
                     message);
}

}  // namespace realmkeep
