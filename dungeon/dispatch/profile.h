#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace realmkeep {

// Where one dungeon's handlers spend their time. Each moment is booked to the innermost handler,
// and if that is a script's, also to its line. It belongs to the dungeon's thread.
class Profile {
 public:
  struct Cost {
    uint64_t runs = 0;
    std::chrono::nanoseconds time{};
  };
  template <class T>
  using ByName = std::map<std::string, T, std::less<>>;

  // Lasts for as long as a handler runs.
  class Call {
   public:
    Call(Profile& profile, std::string_view handler);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    // For a native handler, which is called for a run of objects at once.
    void AddRuns(uint64_t more) { profile_.handler_->runs += more; }

   private:
    Profile& profile_;
    Cost* const outer_handler_;
    Cost* const outer_line_;
  };

  // The running handler has come to a line.
  void OnLine(std::string_view file, int number);

  const ByName<Cost>& handlers() const { return handlers_; }
  const ByName<std::map<int, Cost>>& lines() const { return lines_; }

 private:
  // The time between these two is the profile's own, and is booked to nobody.
  void Pause();
  void Resume() { since_ = std::chrono::steady_clock::now(); }

  ByName<Cost> handlers_;
  ByName<std::map<int, Cost>> lines_;
  // What is running. Each may be null.
  Cost* handler_ = nullptr;
  Cost* line_ = nullptr;
  std::chrono::steady_clock::time_point since_;
};

}  // namespace realmkeep
