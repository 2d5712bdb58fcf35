#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/limits.h"
#include "base/time.h"
#include "dungeon/script/vm/lua.h"

namespace realmkeep::script {

// A line of a script.
struct Line {
  // "file:number"
  std::string ToString() const;

  std::string file;
  int number = 1;
};

// The line of the innermost script that is running; nothing if none is.
std::optional<Line> RunningLine(lua_State* lua);

// Where the Lua function on top was defined.
Line DefiningLine(lua_State* lua);

struct Failure {
  // Nothing if it happened outside any script.
  std::optional<Line> where;
  std::string what;
  // It ran out of steps, time or memory.
  bool overran = false;
};

// What one call may spend. Steps make the outcome repeatable; time is for the work that they miss,
// such as comparing long strings.
struct Budget {
  int64_t steps = limits::kMaxScriptSteps;
  Milliseconds cpu{limits::kMaxScriptCpuMs};
};

// A Lua state that reaches nothing outside itself, and in which no call outruns its budget. For one
// thread at a time.
class Vm {
 public:
  // What the standard library needs from outside.
  class Host {
   public:
    virtual ~Host() = default;
    virtual uint64_t NextRandom(lua_State* lua) = 0;
    virtual void Print(const Line& line, std::string text) = 0;
  };

  explicit Vm(Host& host);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  ~Vm();

  static Vm& Of(lua_State* lua) { return **static_cast<Vm**>(lua_getextraspace(lua)); }

  lua_State* lua() const { return lua_; }
  Host& host() const { return host_; }

  // Calls `work()`, which may use the state and raise Lua errors, on an empty stack. A nested call
  // draws on the budget of the one around it, but leaves that a share to go on with.
  template <class Work>
  std::optional<Failure> Run(const Budget& budget, Work work) {
    return Run(budget, &work, [](lua_State* lua) {
      Work& given = *static_cast<Work*>(lua_touserdata(lua, 1));
      lua_settop(lua, 0);
      given();
      return 0;
    });
  }

  // Accounts for work done outside Lua, and raises an error if the budget is spent.
  void Charge(int64_t steps) {
    steps_left_ -= steps;
    if (steps_left_ < next_look_) [[unlikely]]
      Look();
  }
  void ChargeForBytes(size_t bytes) { Charge(static_cast<int64_t>(bytes / kBytesPerStep) + 1); }

  // What the last outermost call cost, with its time counted as steps if that is more.
  int64_t spent() const {
    constexpr int64_t kStepsPerMicrosecond =
        limits::kMaxScriptSteps / limits::kMaxScriptCpuMs / 1000;
    return std::max(budget_.steps - steps_left_, cpu_spent_.count() * kStepsPerMicrosecond);
  }

  // If so, the error that is on its way must not be caught.
  bool overran() const { return overrun_ != Overrun::kNone; }

 private:
  enum class Overrun : uint8_t { kNone, kSteps, kTime, kMemory, kString };

  static constexpr size_t kBytesPerStep = 16;
  static constexpr int kStepsPerLook = 200;

  static void* Allocate(void* vm, void* block, size_t old_size, size_t size);
  static void OnCount(lua_State* lua, lua_Debug* frame);
  static int OnError(lua_State* lua);

  std::optional<Failure> Run(const Budget& budget, void* work, lua_CFunction call);
  Failure TakeFailure(int status);
  void CountEvery(int instructions);
  void Look();
  bool IsOutOfTime();
  std::string DescribeOverrun() const;

  Host& host_;
  lua_State* lua_ = nullptr;
  int depth_ = 0;
  Overrun overrun_ = Overrun::kNone;
  Failure failure_;

  // The innermost call is over when `steps_left_` falls below `floor_`.
  int64_t steps_left_ = 0;
  int64_t floor_ = 0;
  int64_t next_look_ = 0;
  // What it was given.
  int64_t steps_granted_ = 0;
  // That of the outermost call.
  Budget budget_;
  // Clocks are read only once a call has run for a while.
  std::optional<std::chrono::steady_clock::time_point> last_timed_;
  std::optional<Duration> cpu_at_start_;
  Duration cpu_spent_{};

  size_t bytes_ = 0;
  size_t most_bytes_ = limits::kMaxScriptMemoryBytes;
  size_t bytes_at_rest_ = 0;
};

}  // namespace realmkeep::script
