#include "base/status.h"

namespace realmkeep {

absl::Status FormatStatus(absl::StatusCode code, fmt::string_view format, fmt::format_args args) {
  return {code, fmt::vformat(format, args)};
}

absl::Status Within(std::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), fmt::format("{}: {}", context, MessageOf(status))};
}

}  // namespace realmkeep
