#include "dungeon/script/interpreter_pool.h"

#include <absl/cleanup/cleanup.h>

#include <stdexcept>
#include <thread>

#include "task/owning_queue.h"

namespace realmkeep::script {

InterpreterPool::InterpreterPool(const Program& program)
    : program_(program), idle_(std::make_unique<OwningQueue<Entry>>()) {}

InterpreterPool::~InterpreterPool() = default;

// Loading takes far longer than most activations, and after a reload many dungeons may find the
// pool empty together. So only one of them makes sure to add to it. The others load only until
// another interpreter comes back.
std::unique_ptr<InterpreterPool::Entry> InterpreterPool::Borrow() {
  std::unique_ptr<Entry> returned = idle_->Pop();
  if (returned != nullptr) return returned;

  const bool leads = !is_growing_.exchange(true);
  const absl::Cleanup done = [&] {
    if (leads) is_growing_ = false;
  };
  const auto is_needless = [&] {
    if (leads) return false;
    // Most likely a borrower has been interrupted, and needs only a moment of this core.
    std::this_thread::yield();
    return (returned = idle_->Pop()) != nullptr;
  };
  if (is_needless()) return returned;
  // The compiler has seen this end, so a slower moment must not fail it now.
  constexpr Budget kAmple{2 * limits::kMaxScriptSteps, std::chrono::minutes(1)};
  auto fresh = std::make_unique<Entry>(program_);
  if (const std::optional<Failure> failure = fresh->interpreter.Load(kAmple, is_needless))
    throw std::runtime_error("the scripts did not load: " + failure->what);
  return std::move(returned != nullptr ? returned : fresh);
}

void InterpreterPool::Return(std::unique_ptr<Entry> entry) { idle_->Push(std::move(entry)); }

}  // namespace realmkeep::script
