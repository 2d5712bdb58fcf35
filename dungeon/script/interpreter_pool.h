#pragma once

#include <atomic>
#include <memory>

#include "dungeon/script/bindings.h"
#include "dungeon/script/interpreter.h"

namespace realmkeep {
template <class T>
class OwningQueue;
}

namespace realmkeep::script {

// The interpreters of one program that are not in use. Nothing in one outlasts a handler, so
// dungeons borrow them for an activation at a time, and there are only as many as have been needed
// at once. Any thread may use it, and none waits.
class InterpreterPool {
 public:
  struct Entry {
    explicit Entry(const Program& program) : interpreter(program) {}

    Interpreter interpreter;
    Bindings bindings{interpreter};
  };

  explicit InterpreterPool(const Program& program);
  ~InterpreterPool();

  // It has the program loaded. Throws std::runtime_error if a new one fails to load it.
  std::unique_ptr<Entry> Borrow();
  void Return(std::unique_ptr<Entry> entry);

 private:
  const Program& program_;
  const std::unique_ptr<OwningQueue<Entry>> idle_;
  std::atomic<bool> is_growing_ = false;
};

}  // namespace realmkeep::script
