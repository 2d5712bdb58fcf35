#pragma once

#include <atomic>

namespace realmkeep {

// A producer pushes, and then reads a flag to learn whether the consumer must be woken. The
// consumer lowers that flag, and then pops. At least one of the two must see what the other wrote.
//
// Boost's push is sequentially consistent, as the flag must be. But its pop only acquires, which
// lets it pass the write to the flag. So the consumer calls this between the two.
inline void FenceBeforePop() {
  // ThreadSanitizer knows no fences, and this one orders no plain data.
#ifndef REALMKEEP_TSAN
  std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
}

}  // namespace realmkeep
