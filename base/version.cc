#include "base/version.h"

namespace realmkeep {

std::string_view Version() { return REALMKEEP_VERSION; }

}  // namespace realmkeep
