#pragma once

#include <cstdint>
#include <filesystem>

namespace realmkeep {

// How far a state file has durably come, noted in a small file beside it. SQLite takes a damaged
// log for a shorter one and says nothing, so only this can show that saved changes have gone.
//
// It is never synced, and failures to write it are ignored: it may lag, but never leads.
class HighWaterMark {
 public:
  static constexpr const char* kSuffix = "-mark";

  // Zero if there is none, or it is unreadable.
  static uint64_t Read(const std::filesystem::path& state);
  static void Remove(const std::filesystem::path& state);

  explicit HighWaterMark(const std::filesystem::path& state);
  HighWaterMark(const HighWaterMark&) = delete;
  HighWaterMark& operator=(const HighWaterMark&) = delete;
  ~HighWaterMark();

  void Raise(uint64_t height);

 private:
  const std::filesystem::path file_;
  int descriptor_ = -1;
};

}  // namespace realmkeep
