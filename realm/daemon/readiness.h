#pragma once

#include <string_view>

namespace realmkeep {

// Tells whoever started this process that it now serves: by "ready: SUMMARY" on standard output,
// and by a datagram to $NOTIFY_SOCKET, if a service manager has set that.
void AnnounceReady(std::string_view summary);

}  // namespace realmkeep
