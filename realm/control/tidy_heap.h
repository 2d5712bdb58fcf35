#pragma once

#include <malloc.h>

#include "realm/control/agenda.h"

namespace realmkeep {

// Gives the system back what a large job has freed, once all its parts have let go. It takes each
// of the allocator's locks for a moment, so it is not for small ones.
inline void TidyHeapSoon(Agenda& agenda) {
  agenda.After(Milliseconds(250), [] { malloc_trim(0); });
}

}  // namespace realmkeep
