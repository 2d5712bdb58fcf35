#pragma once

// What both ends of a call must agree on. Each node calls every other, and sends its frames on that
// call alone. The other answers with one empty message, which says that the caller is accepted.

#include <grpc/grpc.h>

#include <array>
#include <utility>

#include "realm/cluster/grpc/framing.h"

namespace realmkeep::cluster {

inline constexpr char kCarryMethod[] = "/realmkeep.Nodes/Carry";
// Boot numbers. A certificate alone would not do: a node that had to join twice has two rows.
inline constexpr char kCallerHeader[] = "realmkeep-from";
inline constexpr char kCalleeHeader[] = "realmkeep-to";

// How long a connection may take to open, or be silent, before it is given up.
inline constexpr int kPatienceMs = 2000;

inline constexpr auto kConnectionArguments = std::to_array<std::pair<const char*, int>>({
    {GRPC_ARG_KEEPALIVE_TIME_MS, kPatienceMs / 2},
    {GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPatienceMs / 2},
    // Left to itself, gRPC neither sends nor bears pings so often.
    {GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1},
    {GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0},
    {GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0},
    {GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, kMaxPieceBytes},
    {GRPC_ARG_ENABLE_CHANNELZ, 0},
});

}  // namespace realmkeep::cluster
