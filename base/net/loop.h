#pragma once

#include <functional>
#include <memory>

#include "base/time.h"

namespace realmkeep::net {

// No part of the API.
struct Context;

// Runs sockets and timers, on the thread that calls Run. All that is made with a loop belongs to
// that thread, and must be destroyed before the loop is.
class Loop {
 public:
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  // Returns after Stop, and may then be called again.
  void Run();

  // Any thread may call these two.
  void Stop();
  void Post(std::function<void()> work);

  static Time Now();

  Context& internal_context() const { return *context_; }

 private:
  const std::unique_ptr<Context> context_;
};

// Calls a function later, unless it is set again or destroyed first.
class Timer {
 public:
  explicit Timer(Loop& loop);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  void At(Time time, std::function<void()> work);
  void After(Duration pause, std::function<void()> work) {
    At(Loop::Now() + pause, std::move(work));
  }
  void Cancel();

 private:
  struct State;

  const std::shared_ptr<State> state_;
};

}  // namespace realmkeep::net
