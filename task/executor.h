#pragma once

#include <absl/status/status.h>

#include <memory>
#include <string>

#include "task/clock.h"
#include "task/task.h"

namespace realmkeep {

// One actor's place in an executor. Any thread may use it. It may outlive its actor and its
// executor's Halt, and then does nothing.
class Strand {
 public:
  virtual ~Strand() = default;

  // Gives the actor its first turn soon. Call it once. The executor destroys the actor when it
  // finishes.
  virtual absl::Status Start(std::unique_ptr<Actor> actor) = 0;

  // Sees to it that a turn begins after this call. Never waits, and makes a system call only if a
  // thread is asleep.
  virtual void Wake() = 0;
};

// Runs actors. There is no heartbeat: threads sleep until an actor is woken or is due.
class Executor {
 public:
  virtual ~Executor() = default;

  // `name` is for the strand's thread, if it gets one of its own.
  virtual std::shared_ptr<Strand> MakeStrand(std::string name) = 0;

  // Lets running turns end, then destroys every actor, finished or not, as a crash would. Nothing
  // starts afterwards. Not for an actor to call.
  virtual void Halt() = 0;
};

// A named thread for each actor.
std::shared_ptr<Executor> MakeDedicatedExecutor(std::shared_ptr<Clock> clock);

// All actors on `workers` threads, in the order in which they became ready.
std::shared_ptr<Executor> MakePooledExecutor(std::shared_ptr<Clock> clock, int workers);

}  // namespace realmkeep
