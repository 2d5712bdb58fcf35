#include "dungeon/script/traceback.h"

#include <absl/strings/str_replace.h>

#include "dungeon/script/vm/inspect.h"

namespace realmkeep::script {
namespace {

constexpr size_t kMostHandlers = 8;
constexpr size_t kMostFramesOfHandler = 10;
constexpr int kMostArguments = 8;
constexpr size_t kMostArgumentBytes = 200;
constexpr size_t kMostPrints = 10;

// As in `Trap:on_moved(rat 1f2e..., 3,4,0) of trap 8c01...`.
std::string DescribeCall(Engine& engine, const Callee& callee) {
  std::string text(callee.title);
  if (callee.tell != nullptr) {
    text += '(';
    engine.vm().RunAside([&] {
      const int count = callee.tell(engine, callee.event);
      for (int i = 1; i <= std::min(count, kMostArguments); ++i)
        text += (i > 1 ? ", " : "") + Inspect(engine.lua(), i, kMostArgumentBytes);
      if (count > kMostArguments) text += ", ...";
    });
    text += ')';
  }
  return callee.slot != kNoSlot ? text + " of " + engine.core().Describe(callee.slot) : text;
}

// The last frame is that of the call itself, unless it has ended in a tail call or is cut off.
std::string DescribeFrames(std::span<const StackFrame> frames, const std::string& call) {
  const bool ends_in_call =
      !frames.empty() && !frames.back().is_tail_call && frames.back().name.empty();
  const size_t inner = frames.size() - (ends_in_call ? 1 : 0);
  std::string text;
  for (const StackFrame& frame : frames.first(std::min(inner, kMostFramesOfHandler))) {
    text += fmt::format(
        "at {} in {}\n", frame.where.ToString(),
        frame.name.empty() ? fmt::format("the function of line {}", frame.first_line) : frame.name);
  }
  if (inner > kMostFramesOfHandler) text += "...\n";
  if (!ends_in_call) return text + fmt::format("in {}\n", call);
  return text + fmt::format("at {} in {}\n", frames.back().where.ToString(), call);
}

}  // namespace

std::string DescribeTraceback(Engine& engine, const Callee& callee, const Failure& failure) {
  std::string text;
  size_t depth = 0;
  for (const Callee* call = &callee; call != nullptr; call = call->outer, ++depth) {
    if (depth == kMostHandlers) return text + "...\n";
    std::span<const StackFrame> frames;
    if (depth < failure.traceback.size()) frames = failure.traceback[depth];
    text += DescribeFrames(frames, DescribeCall(engine, *call));
  }
  return text;
}

std::string DescribePrints(std::span<const Output* const> prints) {
  std::string text;
  if (prints.size() > kMostPrints) {
    text = fmt::format("{} earlier prints are left out\n", prints.size() - kMostPrints);
    prints = prints.last(kMostPrints);
  }
  for (const Output* print : prints) {
    text += fmt::format("{} printed: {}\n", print->topic,
                        absl::StrReplaceAll(print->text, {{"\n", "\n  "}}));
  }
  return text;
}

}  // namespace realmkeep::script
