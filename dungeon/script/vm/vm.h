#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/time.h"
#include "dungeon/border/umpire.h"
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

// A function of a script that was running.
struct StackFrame {
  Line where;
  // What its caller calls it; empty if that is no script.
  std::string name;
  int first_line = 0;
  // It has taken the place of its caller.
  bool is_tail_call = false;
};

struct Failure {
  // Nothing if it happened outside any script.
  std::optional<Line> where;
  std::string what;
  // It ran out of steps, time or memory.
  bool overran = false;
  // The frames of each Vm::Run that was under way. Both go from the innermost outwards, and a very
  // deep stack is cut short.
  std::vector<std::vector<StackFrame>> traceback;
  // For whoever ran it to fill in. See Output::detail.
  std::string detail;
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
    // See TraceLines.
    virtual void OnLine(std::string_view /*file*/, int /*number*/) {}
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
    return Run(budget, JobOf(work));
  }

  // A cheaper Run for an outermost call, if pushing its function and arguments raises no error. It
  // calls that function, and unless it fails leaves `results` values, which must be popped.
  std::optional<Failure> CallPushed(const Budget& budget, int arguments, int results) {
    OpenAccount(budget);
    return EndOutermost(Call(kErrorHandler, arguments, results));
  }
  // More work for that call, within what is left of its budget.
  template <class Work>
  std::optional<Failure> Continue(Work work) {
    next_job_ = JobOf(work);
    lua_pushcfunction(lua_, RunJob);
    return EndOutermost(Call(kErrorHandler, 0, 0));
  }

  // The same as Run, at no cost to the call around it, even if that has overrun. It is for
  // describing a failure, and must call no function of a script.
  template <class Work>
  void RunAside(Work work) {
    const Account outer = std::exchange(account_, {.steps_left = 2 * Budget().steps});
    account_.dictated.emplace();
    ++depth_;
    Run({}, work);
    --depth_;
    account_ = outer;
  }

  // Has the next outermost call go by this, and not by the clock.
  void Dictate(const std::optional<Timing>& timing) { next_timing_ = timing; }
  // Of the last outermost call.
  const Timing& timing() const { return account_.timing; }

  // Whether to tell the host of each line, from the next outermost call on. A call's time budget is
  // stretched to make up for it.
  void TraceLines(bool traces) { traces_lines_ = traces; }

  // Nothing that is made from now on outlasts its call. So how much memory a call may use need not
  // depend on the garbage that earlier ones have left.
  void Settle();

  // Accounts for work done outside Lua, and raises an error if the budget is spent.
  void Charge(int64_t steps) {
    account_.steps_left -= steps;
    if (account_.steps_left < account_.next_look) [[unlikely]]
      Look();
  }
  void ChargeForBytes(size_t bytes) { Charge(static_cast<int64_t>(bytes / kBytesPerStep) + 1); }

  // What the last outermost call cost, with its time counted as steps if that is more.
  int64_t spent() const {
    constexpr int64_t kStepsPerMicrosecond =
        limits::kMaxScriptSteps / limits::kMaxScriptCpuMs / 1000;
    return std::max(account_.budget.steps - account_.steps_left,
                    account_.timing.cpu.count() * kStepsPerMicrosecond);
  }

  // If so, the error that is on its way must not be caught.
  bool overran() const { return account_.overrun != Overrun::kNone; }

 private:
  enum class Overrun : uint8_t { kNone, kSteps, kTime, kMemory, kString };

  struct Job {
    void* work;
    void (*call)(void* work);
  };

  template <class Work>
  static Job JobOf(Work& work) {
    return {&work, [](void* given) { (*static_cast<Work*>(given))(); }};
  }

  // Of the calls that are under way.
  struct Account {
    // The innermost is over when `steps_left` falls below `floor`.
    int64_t steps_left = 0;
    int64_t floor = 0;
    int64_t next_look = 0;
    // What it was given.
    int64_t steps_granted = 0;
    Overrun overrun = Overrun::kNone;

    // The rest is of the outermost.
    Budget budget;
    Timing timing;
    std::optional<Timing> dictated;
    // Clocks are read only once a call has run for a while.
    std::optional<std::chrono::steady_clock::time_point> last_timed;
    std::optional<Duration> cpu_at_start;
  };

  // Between calls, OnError is all that is on the stack.
  static constexpr int kErrorHandler = 1;
  static constexpr size_t kBytesPerStep = 16;
  static constexpr int kStepsPerLook = 200;

  static void* Allocate(void* vm, void* block, size_t old_size, size_t size);
  static void OnHook(lua_State* lua, lua_Debug* frame);
  static int OnError(lua_State* lua);
  static int RunJob(lua_State* lua);

  std::optional<Failure> Run(const Budget& budget, Job job);
  std::optional<Failure> RunNested(const Budget& budget);
  void OpenAccount(const Budget& budget) {
    account_.budget = budget;
    account_.steps_left = budget.steps;
    account_.floor = 0;
    Grant();
    if (next_timing_ || account_.dictated || account_.last_timed || !is_settled_) ResetClocks();
    // Lua would go on counting from where the last call ended.
    CountEvery(kStepsPerLook);
  }
  void ResetClocks();
  // Gives a new call all down to the floor.
  void Grant() {
    constexpr int64_t kStepsPerCall = 20;
    account_.next_look = std::max(account_.floor, account_.steps_left - kStepsPerLook);
    account_.steps_granted = std::max<int64_t>(account_.steps_left - account_.floor, 0);
    account_.steps_left -= kStepsPerCall;
  }

  // Calls the function above OnError, which is at that index, and returns Lua's status.
  int Call(int error_handler, int arguments, int results) {
    ++depth_;
    const int status = lua_pcall(lua_, arguments, results, error_handler);
    --depth_;
    return status;
  }
  std::optional<Failure> EndOutermost(int status) {
    if (status == LUA_OK && !overran() && bytes_ <= most_bytes_at_rest_) [[likely]]
      return std::nullopt;
    return CleanUp(status);
  }
  std::optional<Failure> CleanUp(int status);
  std::optional<Failure> TakeFailure(int status, int error_handler);
  void CountEvery(int instructions) {
    lua_sethook(lua_, OnHook, LUA_MASKCOUNT | (traces_lines_ ? LUA_MASKLINE : 0), instructions);
  }
  void Look();
  bool IsOutOfTime();
  std::string DescribeOverrun() const;

  Host& host_;
  lua_State* lua_ = nullptr;
  int depth_ = 0;
  Job next_job_{};
  Failure failure_;
  Account account_;
  std::optional<Timing> next_timing_;
  bool traces_lines_ = false;

  size_t bytes_ = 0;
  size_t most_bytes_ = limits::kMaxScriptMemoryBytes;
  size_t most_bytes_at_rest_;
  bool is_settled_ = false;
};

}  // namespace realmkeep::script
