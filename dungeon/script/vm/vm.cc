#include "dungeon/script/vm/vm.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <tuple>

#include "base/check.h"
#include "dungeon/script/vm/inspect.h"
#include "dungeon/script/vm/library.h"

namespace realmkeep::script {
namespace {

// Errors name no line deeper than this, so that a stack overflow is quick to report.
constexpr int kMostFramesSearched = 32;

// A sanitizer's own time is not a script's to pay for.
#if defined(REALMKEEP_ASAN) || defined(REALMKEEP_TSAN)
constexpr int kSlowdown = 8;
#else
constexpr int kSlowdown = 1;
#endif

// Nor is the time that it takes to trace its lines.
constexpr int kSlowdownOfTracing = 8;

// An idle state would keep its garbage for ever, so it is collected once there is so much.
size_t MostBytesAtRest(size_t live_bytes) { return 2 * live_bytes + (size_t{1} << 20); }

Duration ThreadCpuTime() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return Duration(time.tv_sec * 1'000'000 + time.tv_nsec / 1000);
}

// A chunk's name is "@" and its file.
std::string FileOf(const lua_Debug& frame) { return frame.source + 1; }

// Takes "file.lua:12: " off the front of a message.
std::optional<Line> TakeLine(lua_State* lua, std::string_view& message) {
  const size_t digits = message.find(": ");
  const size_t colon = message.substr(0, digits).rfind(':');
  if (digits == message.npos || colon == message.npos) return std::nullopt;
  Line line{std::string(message.substr(0, colon))};
  const char* const end = message.data() + digits;
  if (std::from_chars(&message[colon + 1], end, line.number).ptr != end) return std::nullopt;

  // Lua shortens long names, and a script may write anything there.
  lua_Debug frame;
  for (int level = 0; level < kMostFramesSearched && lua_getstack(lua, level, &frame); ++level) {
    lua_getinfo(lua, "S", &frame);
    if (line.file != frame.short_src || *frame.source != '@') continue;
    message.remove_prefix(digits + 2);
    return Line{FileOf(frame), line.number};
  }
  return std::nullopt;
}

// A frame of `boundary` ends each list.
std::vector<std::vector<StackFrame>> TraceBack(lua_State* lua, lua_CFunction boundary) {
  constexpr int kMostFrames = 200;
  std::vector<std::vector<StackFrame>> runs(1);
  lua_Debug frame;
  for (int level = 0; level < kMostFrames && lua_getstack(lua, level, &frame); ++level) {
    lua_getinfo(lua, "Slntf", &frame);
    if (lua_tocfunction(lua, -1) == boundary) runs.emplace_back();
    lua_pop(lua, 1);
    if (frame.currentline <= 0) continue;
    runs.back().push_back({{FileOf(frame), frame.currentline},
                           frame.name != nullptr ? frame.name : "",
                           frame.linedefined,
                           frame.istailcall != 0});
  }
  return runs;
}

// Unless its `__tostring` fails.
void ReplaceByText(lua_State* lua, int index) {
  const int top = lua_gettop(lua);
  const lua_CFunction to_text = [](lua_State* inner) {
    PushAsText(inner, 1);
    return 1;
  };
  lua_pushcfunction(lua, to_text);
  lua_pushvalue(lua, index);
  if (CallProtected(lua, top + 1)) lua_replace(lua, index);
  lua_settop(lua, top);
}

}  // namespace

std::string Line::ToString() const { return fmt::format("{}:{}", file, number); }

std::optional<Line> RunningLine(lua_State* lua) {
  lua_Debug frame;
  for (int level = 0; level < kMostFramesSearched && lua_getstack(lua, level, &frame); ++level) {
    lua_getinfo(lua, "Sl", &frame);
    if (frame.currentline > 0) return Line{FileOf(frame), frame.currentline};
  }
  return std::nullopt;
}

Line DefiningLine(lua_State* lua) {
  lua_Debug function;
  lua_pushvalue(lua, -1);
  lua_getinfo(lua, ">S", &function);
  return {FileOf(function), std::max(function.linedefined, 1)};
}

Vm::Vm(Host& host) : host_(host), most_bytes_at_rest_(MostBytesAtRest(0)) {
  lua_ = lua_newstate(Allocate, this);
  RK_CHECK(lua_ != nullptr);
  *static_cast<Vm**>(lua_getextraspace(lua_)) = this;
  lua_pushcfunction(lua_, OnError);
  RK_CHECK(!Run({}, [this] { OpenLibrary(lua_); }));
}

Vm::~Vm() { lua_close(lua_); }

// Refusing memory would give an error without a line. So a first excess is granted, and stops the
// script at its next instruction.
void* Vm::Allocate(void* vm, void* block, size_t old_size, size_t size) {
  Vm& self = *static_cast<Vm*>(vm);
  const size_t held = block != nullptr ? old_size : 0;
  if (size == 0) {
    self.bytes_ -= held;
    std::free(block);
    return nullptr;
  }
  if (size > held) {
    constexpr size_t kStringHeaderBytes = 32;
    const size_t more = size - held;
    if (more > limits::kMaxScriptMemoryBytes ||
        self.bytes_ + more > self.most_bytes_ + limits::kMaxScriptMemoryBytes) {
      return nullptr;
    }
    // For a new block, `old_size` is the type of what it is for.
    const bool is_string = block == nullptr && old_size == LUA_TSTRING;
    // Whether anything else is allocated depends on what earlier calls have left, such as a short
    // string or a deep stack. The instructions that fill a table pay for it.
    if (is_string && size > kMostSharedStringBytes + kStringHeaderBytes)
      self.account_.steps_left -= static_cast<int64_t>(more / (2 * kBytesPerStep));
    const bool long_string = is_string && size > limits::kMaxScriptStringBytes + kStringHeaderBytes;
    if (long_string) self.account_.overrun = Overrun::kString;
    if (long_string || self.bytes_ + more > self.most_bytes_) self.CountEvery(1);
  }
  void* const resized = std::realloc(block, size);
  if (resized != nullptr) self.bytes_ += size - held;
  return resized;
}

void Vm::Settle() {
  lua_gc(lua_, LUA_GCCOLLECT);
  most_bytes_ = MostBytesAtRest(bytes_) + limits::kMaxScriptMemoryBytes;
  is_settled_ = true;
}

void Vm::OnHook(lua_State* lua, lua_Debug* frame) {
  Vm& self = Of(lua);
  if (frame->event == LUA_HOOKLINE) {
    lua_getinfo(lua, "S", frame);
    return self.host_.OnLine({frame->source + 1, frame->srclen - 1}, frame->currentline);
  }
  const int instructions = lua_gethookcount(lua);
  self.account_.steps_left -= instructions;
  if (self.bytes_ > self.most_bytes_ && !self.overran()) {
    lua_gc(lua, LUA_GCCOLLECT);
    if (self.bytes_ > self.most_bytes_) self.account_.overrun = Overrun::kMemory;
  }
  self.Look();
  if (instructions == 1) self.CountEvery(kStepsPerLook);
}

void Vm::Look() {
  if (!overran() && account_.steps_left < account_.floor) account_.overrun = Overrun::kSteps;
  if (!overran() && IsOutOfTime()) account_.overrun = Overrun::kTime;
  account_.next_look = std::max(account_.floor, account_.steps_left - kStepsPerLook);
  if (!overran()) return;
  // Or what closes variables as the stack unwinds could go on for ever, a few instructions each.
  CountEvery(1);
  PushText(lua_, DescribeOverrun());
  lua_error(lua_);
}

// Only the thread's own time counts, so that a busy vm fails no handler. That clock is a
// system call, which the wall clock is not.
bool Vm::IsOutOfTime() {
  if (const std::optional<Timing>& dictated = account_.dictated)
    return dictated->stopped_at && account_.steps_left <= *dictated->stopped_at;
  if (account_.timing.stopped_at) return true;
  const auto now = std::chrono::steady_clock::now();
  if (!account_.last_timed) account_.last_timed = now;
  if (now - *account_.last_timed < Milliseconds(1)) return false;
  const Duration cpu = ThreadCpuTime();
  if (!account_.cpu_at_start) account_.cpu_at_start = cpu;
  account_.timing.cpu =
      (cpu - *account_.cpu_at_start) / kSlowdown / (traces_lines_ ? kSlowdownOfTracing : 1);
  account_.last_timed = now;
  if (account_.timing.cpu <= account_.budget.cpu) return false;
  account_.timing.stopped_at = account_.steps_left;
  return true;
}

std::string Vm::DescribeOverrun() const {
  switch (account_.overrun) {
    case Overrun::kTime:
      return fmt::format("it ran past its time budget of {} ms", account_.budget.cpu.count());
    case Overrun::kMemory:
      return fmt::format("it ran past its memory budget of {} MiB",
                         limits::kMaxScriptMemoryBytes >> 20);
    case Overrun::kString:
      return fmt::format("it ran past its memory budget: a string may have {} bytes",
                         limits::kMaxScriptStringBytes);
    default:
      return fmt::format("it ran past its time budget of {} steps", account_.steps_granted);
  }
}

int Vm::OnError(lua_State* lua) {
  constexpr size_t kMostMessageBytes = 2000;
  Vm& self = Of(lua);
  // An overrun is raised again by whatever tries to go on. The first place is the one to name.
  if (self.failure_.overran) return 1;
  if (!self.overran() && HasOwnText(lua, 1)) ReplaceByText(lua, 1);
  self.failure_ = {.overran = self.overran(), .traceback = TraceBack(lua, RunJob)};
  if (lua_isstring(lua, 1) != 0) {
    std::string_view message = TextAt(lua, 1);
    self.failure_.where = TakeLine(lua, message);
    self.failure_.what = message.substr(0, kMostMessageBytes);
  } else {
    self.failure_.what = fmt::format("it raised a {} as an error", luaL_typename(lua, 1));
    if (lua_istable(lua, 1)) self.failure_.what += ": " + Inspect(lua, 1, kMostMessageBytes);
  }
  if (!self.failure_.where) self.failure_.where = RunningLine(lua);
  return 1;
}

int Vm::RunJob(lua_State* lua) {
  const Job job = Of(lua).next_job_;
  job.call(job.work);
  return 0;
}

void Vm::ResetClocks() {
  account_.dictated = std::exchange(next_timing_, std::nullopt);
  account_.timing = account_.dictated.value_or(Timing());
  account_.last_timed.reset();
  account_.cpu_at_start.reset();
  if (!is_settled_) most_bytes_ = bytes_ + limits::kMaxScriptMemoryBytes;
}

std::optional<Failure> Vm::Run(const Budget& budget, Job job) {
  next_job_ = job;
  if (depth_ > 0) return RunNested(budget);
  RK_DCHECK(lua_gettop(lua_) == kErrorHandler);
  lua_pushcfunction(lua_, RunJob);
  return CallPushed(budget, 0, 0);
}

std::optional<Failure> Vm::RunNested(const Budget& budget) {
  constexpr int64_t kSharesLeftToCaller = 8;
  if (lua_checkstack(lua_, 3) == 0) return Failure{.what = "stack overflow"};
  const auto outer = std::tuple(account_.floor, account_.steps_granted, account_.overrun);
  account_.floor +=
      std::max<int64_t>(account_.steps_left - account_.floor, 0) / kSharesLeftToCaller;
  account_.floor = std::max(account_.floor, account_.steps_left - budget.steps);
  Grant();

  lua_pushcfunction(lua_, OnError);
  const int error_handler = lua_gettop(lua_);
  lua_pushcfunction(lua_, RunJob);
  std::optional<Failure> failure = TakeFailure(Call(error_handler, 0, 0), error_handler);
  lua_pop(lua_, 1);
  std::tie(account_.floor, account_.steps_granted, account_.overrun) = outer;
  account_.next_look = account_.steps_left;
  return failure;
}

std::optional<Failure> Vm::CleanUp(int status) {
  std::optional<Failure> failure = TakeFailure(status, kErrorHandler);
  account_.overrun = Overrun::kNone;
  if (bytes_ > most_bytes_at_rest_) {
    lua_gc(lua_, LUA_GCCOLLECT);
    most_bytes_at_rest_ = MostBytesAtRest(bytes_);
  }
  return failure;
}

std::optional<Failure> Vm::TakeFailure(int status, int error_handler) {
  if (status == LUA_OK && !overran()) return std::nullopt;
  lua_settop(lua_, error_handler);
  Failure failure = std::exchange(failure_, {});
  if (status == LUA_ERRMEM && !overran()) account_.overrun = Overrun::kMemory;
  if (status == LUA_ERRERR) failure.what = "stack overflow";
  failure.overran = overran();
  if (overran()) failure.what = DescribeOverrun();
  return failure;
}

}  // namespace realmkeep::script
