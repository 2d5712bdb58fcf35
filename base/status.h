#pragma once

// Failures are absl::Status. Their messages are for people: lower case, naming the culprit and,
// where there is one, the remedy.

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace realmkeep {

// The request can never succeed as written.
template <class... Args>
absl::Status Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return absl::InvalidArgumentError(fmt::format(format, std::forward<Args>(args)...));
}

// The request names something that is not there.
template <class... Args>
absl::Status NotFound(fmt::format_string<Args...> format, Args&&... args) {
  return absl::NotFoundError(fmt::format(format, std::forward<Args>(args)...));
}

// The request is sound, but the world's present state forbids it.
template <class... Args>
absl::Status Refused(fmt::format_string<Args...> format, Args&&... args) {
  return absl::FailedPreconditionError(fmt::format(format, std::forward<Args>(args)...));
}

// A queue is full or storage is in trouble: the same request may succeed later.
template <class... Args>
absl::Status Unavailable(fmt::format_string<Args...> format, Args&&... args) {
  return absl::UnavailableError(fmt::format(format, std::forward<Args>(args)...));
}

// Saved state does not read as it was written.
template <class... Args>
absl::Status Damaged(fmt::format_string<Args...> format, Args&&... args) {
  return absl::DataLossError(fmt::format(format, std::forward<Args>(args)...));
}

// Abseil's string_view need not be the standard one.
inline std::string_view MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// The same failure, with "context: " before its message. Success passes through.
inline absl::Status Within(std::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), fmt::format("{}: {}", context, MessageOf(status))};
}

}  // namespace realmkeep

#define RK_RETURN_IF_ERROR(expression)                                            \
  do {                                                                            \
    if (absl::Status rk_status = (expression); !rk_status.ok()) return rk_status; \
  } while (false)

#define RK_ASSIGN_OR_RETURN(target, expression) \
  RK_ASSIGN_OR_RETURN_AS(RK_JOIN(rk_result_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `result` and `target` are declarators.
#define RK_ASSIGN_OR_RETURN_AS(result, target, expression) \
  auto result = (expression);                              \
  if (!result.ok()) return result.status();                \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

#define RK_JOIN(a, b) RK_JOIN_EXPANDED(a, b)
#define RK_JOIN_EXPANDED(a, b) a##b
