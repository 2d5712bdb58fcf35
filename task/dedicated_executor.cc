#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "base/fence.h"
#include "base/status.h"
#include "task/event_count.h"
#include "task/executor.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

class DedicatedStrand final : public Strand {
 public:
  DedicatedStrand(std::shared_ptr<Clock> clock, std::string name)
      : clock_(std::move(clock)), name_(std::move(name)) {}

  absl::Status Start(std::unique_ptr<Actor> actor) override {
    const std::lock_guard lock(thread_mutex_);
    if (halted_) return Unavailable("the executor has halted");
    actor_ = std::move(actor);
    absl::StatusOr<std::thread> thread = StartThread(name_, [this] { Run(); });
    if (!thread.ok()) {
      actor_.reset();
      return thread.status();
    }
    thread_ = *std::move(thread);
    return absl::OkStatus();
  }

  void Wake() override {
    if (!woken_ && !woken_.exchange(true)) events_.NotifyOne();
  }

  bool finished() const { return finished_; }

  void AskToHalt() {
    halted_ = true;
    events_.NotifyAll();
  }

  void Join() {
    const std::lock_guard lock(thread_mutex_);
    if (thread_.joinable()) thread_.join();
  }

 private:
  void Run() {
    while (!halted_) {
      woken_.exchange(false);
      FenceBeforePop();
      const Time due = actor_->RunTurn();
      if (due == Actor::kFinished) break;
      while (!woken_ && !halted_ && clock_->Now() < due) {
        const EventCount::Ticket ticket(events_);
        if (!woken_ && !halted_) ticket.Sleep(*clock_, due);
      }
    }
    actor_.reset();
    finished_ = true;
  }

  const std::shared_ptr<Clock> clock_;
  const std::string name_;
  std::unique_ptr<Actor> actor_;
  std::atomic<bool> woken_ = false;
  std::atomic<bool> halted_ = false;
  std::atomic<bool> finished_ = false;
  EventCount events_;
  // Never taken by the strand's own thread.
  std::mutex thread_mutex_;
  std::thread thread_;
};

class DedicatedExecutor final : public Executor {
 public:
  explicit DedicatedExecutor(std::shared_ptr<Clock> clock) : clock_(std::move(clock)) {}
  ~DedicatedExecutor() override { Halt(); }

  std::shared_ptr<Strand> MakeStrand(std::string name) override {
    auto strand = std::make_shared<DedicatedStrand>(clock_, std::move(name));
    const std::lock_guard lock(mutex_);
    if (halted_) strand->AskToHalt();
    std::erase_if(strands_, [](const auto& old) {
      if (!old->finished()) return false;
      old->Join();
      return true;
    });
    return strands_.emplace_back(std::move(strand));
  }

  void Halt() override {
    std::vector<std::shared_ptr<DedicatedStrand>> strands;
    {
      const std::lock_guard lock(mutex_);
      halted_ = true;
      strands.swap(strands_);
    }
    for (const auto& strand : strands) strand->AskToHalt();
    for (const auto& strand : strands) strand->Join();
  }

 private:
  const std::shared_ptr<Clock> clock_;
  std::mutex mutex_;
  bool halted_ = false;
  std::vector<std::shared_ptr<DedicatedStrand>> strands_;
};

}  // namespace

std::shared_ptr<Executor> MakeDedicatedExecutor(std::shared_ptr<Clock> clock) {
  return std::make_shared<DedicatedExecutor>(std::move(clock));
}

}  // namespace realmkeep
