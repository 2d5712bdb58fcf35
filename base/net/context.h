#pragma once

// Asio, for the sources of this folder alone.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/net/loop.h"
#include "base/net/wire.h"
#include "base/status.h"

namespace realmkeep::net {

namespace asio = boost::asio;
using Error = boost::system::error_code;

struct Context {
  asio::io_context io{1};
};

inline asio::io_context& IoOf(Loop& loop) { return loop.internal_context().io; }

// It may wait for a name server. With `only_v4`, IPv6 addresses are passed over.
absl::StatusOr<asio::ip::tcp::endpoint> Resolve(Loop& loop, std::string_view address,
                                                bool only_v4 = false);

// As "host:port".
std::string ToString(const asio::ip::tcp::endpoint& endpoint);

}  // namespace realmkeep::net
