#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "base/fence.h"
#include "base/status.h"
#include "task/alarms.h"
#include "task/event_count.h"
#include "task/executor.h"
#include "task/lockfree_queue.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

class PooledStrand;

// What strands share with the workers. Strands keep it alive, so waking one is always safe.
struct Pool {
  void Enqueue(PooledStrand* strand) {
    if (!ready.push(strand)) throw std::bad_alloc();
    idle.NotifyOne();
  }

  std::shared_ptr<Clock> clock;
  // A strand stands here at most once, which is the queue's bound.
  LockfreeQueue<PooledStrand*> ready{64};
  Alarms<PooledStrand> alarms;
  EventCount idle;
  std::atomic<bool> halted = false;
};

class PooledStrand final : public Strand, public std::enable_shared_from_this<PooledStrand> {
 public:
  PooledStrand(std::shared_ptr<Pool> pool, absl::Status usable)
      : pool_(std::move(pool)), usable_(std::move(usable)) {}

  absl::Status Start(std::unique_ptr<Actor> actor) override {
    RK_RETURN_IF_ERROR(usable_);
    if (pool_->halted) return Unavailable("the executor has halted");
    actor_ = std::move(actor);
    pool_->Enqueue(this);
    return absl::OkStatus();
  }

  void Wake() override {
    if (state_ == State::kWoken) return;
    if (state_.exchange(State::kWoken) == State::kAsleep) pool_->Enqueue(this);
  }

  bool IsSetFor(Time due) const { return alarm_.load() == due; }

  void Ring(Time due) {
    if (alarm_.compare_exchange_strong(due, kNever)) Wake();
  }

  // For the worker that took the strand from the queue.
  void RunTurn() {
    state_.exchange(State::kRunning);
    FenceBeforePop();
    const Time due = actor_->RunTurn();
    if (due == Actor::kFinished) {
      actor_.reset();
      finished_ = true;
      return;
    }
    if (due != kNever && due <= pool_->clock->Now()) return pool_->Enqueue(this);
    // An earlier alarm does as well: the turn that it brings will ask again.
    if (due < alarm_.load()) {
      alarm_ = due;
      if (pool_->alarms.Set(due, weak_from_this())) pool_->idle.NotifyAll();
    }
    State running = State::kRunning;
    if (!state_.compare_exchange_strong(running, State::kAsleep)) pool_->Enqueue(this);
  }

  bool finished() const { return finished_; }
  void DestroyActor() { actor_.reset(); }

 private:
  // Only a strand that is asleep enters the queue when woken; in any other state somebody else is
  // responsible for it.
  enum class State : uint8_t { kAsleep, kWoken, kRunning };

  const std::shared_ptr<Pool> pool_;
  const absl::Status usable_;
  std::unique_ptr<Actor> actor_;
  std::atomic<State> state_ = State::kWoken;
  std::atomic<Time> alarm_ = kNever;
  std::atomic<bool> finished_ = false;
};

void Work(Pool& pool) {
  while (!pool.halted) {
    if (const Time earliest = pool.alarms.earliest(); earliest != kNever) {
      const Time now = pool.clock->Now();
      if (now >= earliest && pool.alarms.Ring(now)) pool.idle.NotifyAll();
    }
    if (PooledStrand* strand = nullptr; pool.ready.pop(strand)) {
      strand->RunTurn();
      continue;
    }
    const EventCount::Ticket ticket(pool.idle);
    if (pool.ready.empty() && !pool.halted) ticket.Sleep(*pool.clock, pool.alarms.earliest());
  }
}

class PooledExecutor final : public Executor {
 public:
  PooledExecutor(std::shared_ptr<Clock> clock, int workers) {
    pool_->clock = std::move(clock);
    for (int i = 0; i < workers && usable_.ok(); ++i) {
      auto worker = StartThread(fmt::format("pool:{}", i), [this] { Work(*pool_); });
      usable_ = worker.status();
      if (worker.ok()) workers_.push_back(*std::move(worker));
    }
  }

  ~PooledExecutor() override { Halt(); }

  std::shared_ptr<Strand> MakeStrand(std::string /*name*/) override {
    const std::lock_guard lock(mutex_);
    // Sweeping only when the list is full keeps this constant time on average.
    if (strands_.size() == strands_.capacity()) {
      std::erase_if(strands_, [](const auto& old) { return old->finished(); });
    }
    return strands_.emplace_back(std::make_shared<PooledStrand>(pool_, usable_));
  }

  void Halt() override {
    pool_->halted = true;
    pool_->idle.NotifyAll();
    for (std::thread& worker : std::exchange(workers_, {})) worker.join();
    const std::lock_guard lock(mutex_);
    for (const auto& strand : strands_) strand->DestroyActor();
  }

 private:
  const std::shared_ptr<Pool> pool_ = std::make_shared<Pool>();
  absl::Status usable_;
  std::vector<std::thread> workers_;
  // Never taken by a worker.
  std::mutex mutex_;
  std::vector<std::shared_ptr<PooledStrand>> strands_;
};

}  // namespace

std::shared_ptr<Executor> MakePooledExecutor(std::shared_ptr<Clock> clock, int workers) {
  return std::make_shared<PooledExecutor>(std::move(clock), workers);
}

}  // namespace realmkeep
