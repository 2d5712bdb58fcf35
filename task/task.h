#pragma once

#include <memory>
#include <utility>

#include "base/time.h"

namespace realmkeep {

// Something that an executor runs, in turns, on one thread at a time.
class Actor {
 public:
  // Returned by RunTurn to be destroyed.
  static constexpr Time kFinished = Time::min();

  virtual ~Actor() = default;

  // Does a bounded amount of work. Returns when the next turn is due if nothing wakes the actor
  // before: a time already past to go again soon, or kNever.
  virtual Time RunTurn() = 0;
};

// Work for one actor, made on any thread and run on that actor's. It carries plain data.
class Task {
 public:
  virtual ~Task() = default;
  virtual void Run(Actor& actor) = 0;

  // Called in place of Run if the actor is on another node. Only an Input can follow it there.
  virtual void Forward(Actor& /*relay*/) {}
};

// A Task that calls `work(receiver)`. It must be posted to an actor of type Receiver.
template <class Receiver, class Work>
std::unique_ptr<Task> MakeTask(Work work) {
  struct Closure final : Task {
    explicit Closure(Work&& work) : work(std::move(work)) {}
    void Run(Actor& actor) override { work(static_cast<Receiver&>(actor)); }
    Work work;
  };
  return std::make_unique<Closure>(std::move(work));
}

}  // namespace realmkeep
