#pragma once

#include <memory>
#include <new>
#include <tuple>

#include "task/lockfree_queue.h"

namespace realmkeep {

// A lock-free queue of owned elements, for any number of threads on either end. Its order agrees
// with causality: what was pushed before something else happened comes out before anything pushed
// after. It has no bound of its own, so its user must count. The header is heavy: include it in
// source files only.
template <class T>
class OwningQueue {
 public:
  OwningQueue() = default;
  OwningQueue(const OwningQueue&) = delete;
  OwningQueue& operator=(const OwningQueue&) = delete;

  ~OwningQueue() {
    while (Pop() != nullptr) {
    }
  }

  void Push(std::unique_ptr<T> element) {
    if (!queue_.push(element.get())) throw std::bad_alloc();
    std::ignore = element.release();
  }

  // Null if the queue is empty.
  std::unique_ptr<T> Pop() {
    T* element = nullptr;
    return std::unique_ptr<T>(queue_.pop(element) ? element : nullptr);
  }

 private:
  // Nodes cost 144 bytes and are never given back, so start with few and grow on demand.
  LockfreeQueue<T*> queue_{2};
};

}  // namespace realmkeep
