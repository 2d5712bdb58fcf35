#include "dungeon/script/vm/vm.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <ctime>

#include "base/check.h"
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

Vm::Vm(Host& host) : host_(host) {
  lua_ = lua_newstate(Allocate, this);
  RK_CHECK(lua_ != nullptr);
  *static_cast<Vm**>(lua_getextraspace(lua_)) = this;
  CountEvery(kStepsPerLook);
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
    self.steps_left_ -= static_cast<int64_t>(more / (2 * kBytesPerStep));
    // For a new block, `old_size` is the type of what it is for.
    const bool long_string = block == nullptr && old_size == LUA_TSTRING &&
                             size > limits::kMaxScriptStringBytes + kStringHeaderBytes;
    if (long_string) self.overrun_ = Overrun::kString;
    if (long_string || self.bytes_ + more > self.most_bytes_) self.CountEvery(1);
  }
  void* const resized = std::realloc(block, size);
  if (resized != nullptr) self.bytes_ += size - held;
  return resized;
}

void Vm::CountEvery(int instructions) { lua_sethook(lua_, OnCount, LUA_MASKCOUNT, instructions); }

void Vm::OnCount(lua_State* lua, lua_Debug* /*frame*/) {
  Vm& self = Of(lua);
  const int instructions = lua_gethookcount(lua);
  self.steps_left_ -= instructions;
  if (self.bytes_ > self.most_bytes_ && !self.overran()) {
    lua_gc(lua, LUA_GCCOLLECT);
    if (self.bytes_ > self.most_bytes_) self.overrun_ = Overrun::kMemory;
  }
  self.Look();
  if (instructions == 1) self.CountEvery(kStepsPerLook);
}

void Vm::Look() {
  if (!overran() && steps_left_ < floor_) overrun_ = Overrun::kSteps;
  if (!overran() && IsOutOfTime()) overrun_ = Overrun::kTime;
  next_look_ = std::max(floor_, steps_left_ - kStepsPerLook);
  if (!overran()) return;
  // Or what closes variables as the stack unwinds could go on for ever, a few instructions each.
  CountEvery(1);
  PushText(lua_, DescribeOverrun());
  lua_error(lua_);
}

// Only the thread's own time counts, so that a busy vm fails no handler. That clock is a
// system call, which the wall clock is not.
bool Vm::IsOutOfTime() {
  const auto now = std::chrono::steady_clock::now();
  if (!last_timed_) last_timed_ = now;
  if (now - *last_timed_ < Milliseconds(1)) return false;
  const Duration cpu = ThreadCpuTime();
  if (!cpu_at_start_) cpu_at_start_ = cpu;
  cpu_spent_ = (cpu - *cpu_at_start_) / kSlowdown;
  if (cpu_spent_ > budget_.cpu) return true;
  last_timed_ = now;
  return false;
}

std::string Vm::DescribeOverrun() const {
  switch (overrun_) {
    case Overrun::kTime:
      return fmt::format("it ran past its time budget of {} ms", budget_.cpu.count());
    case Overrun::kMemory:
      return fmt::format("it ran past its memory budget of {} MiB",
                         limits::kMaxScriptMemoryBytes >> 20);
    case Overrun::kString:
      return fmt::format("it ran past its memory budget: a string may have {} bytes",
                         limits::kMaxScriptStringBytes);
    default:
      return fmt::format("it ran past its time budget of {} steps", steps_granted_);
  }
}

int Vm::OnError(lua_State* lua) {
  constexpr size_t kMostMessageBytes = 2000;
  Vm& self = Of(lua);
  // An overrun is raised again by whatever tries to go on. The first place is the one to name.
  if (self.failure_.overran) return 1;
  self.failure_ = {.overran = self.overran()};
  if (lua_isstring(lua, 1) != 0) {
    std::string_view message = TextAt(lua, 1);
    self.failure_.where = TakeLine(lua, message);
    self.failure_.what = message.substr(0, kMostMessageBytes);
  } else {
    self.failure_.what = fmt::format("it raised a {} as an error", luaL_typename(lua, 1));
  }
  if (!self.failure_.where) self.failure_.where = RunningLine(lua);
  return 1;
}

std::optional<Failure> Vm::Run(const Budget& budget, void* work, lua_CFunction call) {
  constexpr int64_t kStepsPerCall = 20;
  constexpr int64_t kSharesLeftToCaller = 8;
  const int64_t outer_floor = floor_;
  const Overrun outer_overrun = overrun_;
  if (depth_ == 0) {
    budget_ = budget;
    steps_left_ = budget.steps;
    floor_ = 0;
    last_timed_.reset();
    cpu_at_start_.reset();
    cpu_spent_ = {};
    most_bytes_ = bytes_ + limits::kMaxScriptMemoryBytes;
  } else {
    floor_ += std::max<int64_t>(steps_left_ - floor_, 0) / kSharesLeftToCaller;
    floor_ = std::max(floor_, steps_left_ - budget.steps);
  }
  next_look_ = std::max(floor_, steps_left_ - kStepsPerLook);
  const int64_t outer_granted =
      std::exchange(steps_granted_, std::max<int64_t>(steps_left_ - floor_, 0));
  steps_left_ -= kStepsPerCall;

  std::optional<Failure> failure;
  ++depth_;
  if (lua_checkstack(lua_, 3) != 0) {
    const int top = lua_gettop(lua_);
    lua_pushcfunction(lua_, OnError);
    lua_pushcfunction(lua_, call);
    lua_pushlightuserdata(lua_, work);
    const int status = lua_pcall(lua_, 1, 0, top + 1);
    if (status != LUA_OK || overran()) failure = TakeFailure(status);
    lua_settop(lua_, top);
  } else {
    failure = Failure{.what = "stack overflow"};
  }
  --depth_;
  floor_ = outer_floor;
  steps_granted_ = outer_granted;
  next_look_ = steps_left_;
  overrun_ = outer_overrun;

  // An idle dungeon would keep its garbage for ever.
  constexpr size_t kMostGarbageBytes = size_t{1} << 20;
  if (depth_ == 0 && bytes_ > 2 * bytes_at_rest_ + kMostGarbageBytes) {
    lua_gc(lua_, LUA_GCCOLLECT);
    bytes_at_rest_ = bytes_;
  }
  return failure;
}

Failure Vm::TakeFailure(int status) {
  Failure failure = std::exchange(failure_, {});
  if (status == LUA_ERRMEM && !overran()) overrun_ = Overrun::kMemory;
  if (overran()) return {std::move(failure.where), DescribeOverrun(), /*overran=*/true};
  if (status == LUA_ERRERR) failure.what = "stack overflow";
  return failure;
}

}  // namespace realmkeep::script
