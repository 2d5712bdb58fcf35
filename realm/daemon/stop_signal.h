#pragma once

// The request that the daemon should stop. There is one for the process, as signals are.

#include "base/time.h"

namespace realmkeep {

// From now on SIGTERM, SIGINT and SIGHUP make the request, and signals that would kill the daemon
// over a failed write are ignored.
void CatchStopSignals();

// Any thread may call this.
void RequestStop();

// Whether one has ever been made. Any thread may call this.
bool IsStopRequested();

// False if `patience` passed without one.
bool WaitForStopRequest(Duration patience);

}  // namespace realmkeep
