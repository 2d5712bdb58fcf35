#pragma once

// Failures are absl::Status. Their messages are for people: lower case, naming the culprit and,
// where there is one, the remedy.

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace realmkeep {

// Not inline, as a thousand callers would each compile it.
[[gnu::cold]] absl::Status FormatStatus(absl::StatusCode code, fmt::string_view format,
                                        fmt::format_args args);

// The request can never succeed as written.
template <class... Args>
absl::Status Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return FormatStatus(absl::StatusCode::kInvalidArgument, format, fmt::make_format_args(args...));
}

// The request names something that is not there.
template <class... Args>
absl::Status NotFound(fmt::format_string<Args...> format, Args&&... args) {
  return FormatStatus(absl::StatusCode::kNotFound, format, fmt::make_format_args(args...));
}

// The request is sound, but the world's present state forbids it.
template <class... Args>
absl::Status Refused(fmt::format_string<Args...> format, Args&&... args) {
  return FormatStatus(absl::StatusCode::kFailedPrecondition, format,
                      fmt::make_format_args(args...));
}

// A queue is full or storage is in trouble: the same request may succeed later.
template <class... Args>
absl::Status Unavailable(fmt::format_string<Args...> format, Args&&... args) {
  return FormatStatus(absl::StatusCode::kUnavailable, format, fmt::make_format_args(args...));
}

// Saved state does not read as it was written.
template <class... Args>
absl::Status Damaged(fmt::format_string<Args...> format, Args&&... args) {
  return FormatStatus(absl::StatusCode::kDataLoss, format, fmt::make_format_args(args...));
}

// Abseil's string_view need not be the standard one.
inline std::string_view MessageOf(const absl::Status& status) {
  return {status.message().data(), status.message().size()};
}

// The same failure, with "context: " before its message. Success passes through.
absl::Status Within(std::string_view context, const absl::Status& status);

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
