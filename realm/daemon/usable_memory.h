#pragma once

#include <cstddef>

namespace realmkeep {

// The machine's memory; or less, if a resource limit or a control group holds this process to that.
size_t UsableMemoryBytes();

}  // namespace realmkeep
