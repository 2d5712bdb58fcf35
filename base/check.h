#pragma once

// Checks of the program's own logic. Bad input is never a failed check: it gets an absl::Status.

namespace realmkeep {

[[noreturn]] void FailCheck(const char* condition, const char* file, int line);

}  // namespace realmkeep

#define RK_CHECK(condition)                    \
  (__builtin_expect(!!(condition), 1) ? void() \
                                      : ::realmkeep::FailCheck(#condition, __FILE__, __LINE__))

#ifdef NDEBUG
#define RK_DCHECK(condition) void(sizeof(!(condition)))
#else
#define RK_DCHECK(condition) RK_CHECK(condition)
#endif
