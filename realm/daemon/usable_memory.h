#pragma once

#include <cstddef>

namespace realmkeep {

// The machine's memory; or less, if a resource limit or a control group holds this process to that.
size_t UsableMemoryBytes();

// How much of that a thread's stack takes. A resource limit counts all of it, even the pages that
// are never touched. Otherwise it is too little to count.
size_t UsableBytesPerThread();

// Under `ulimit -v`, keeps malloc from reserving it all for its threads. Call it before any starts.
void FitAllocatorToAddressLimit();

}  // namespace realmkeep
