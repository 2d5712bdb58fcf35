#include "realm/bridge/uplink.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <system_error>

#include "base/net/wire.h"
#include "base/status.h"

namespace realmkeep::bridge {
namespace {

absl::Status Failure(int error) {
  return Unavailable("{}", std::generic_category().message(error));
}

bool MayTryAgain() { return errno == EAGAIN || errno == EINTR; }

// Linux may pick the very port that is dialled, if nothing listens there.
bool IsConnectedToItself(int socket) {
  sockaddr_storage own{}, peer{};
  socklen_t size = sizeof(own);
  getsockname(socket, reinterpret_cast<sockaddr*>(&own), &size);
  getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size);
  return std::memcmp(&own, &peer, size) == 0;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Uplink::Uplink() : interruption_(eventfd(0, EFD_CLOEXEC)) {}

absl::Status Uplink::Connect(const std::string& address, Duration patience) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const std::string host(net::HostOf(address)), port = address.substr(address.rfind(':') + 1);
  if (const int error = getaddrinfo(host.c_str(), port.c_str(), &hints, &first); error != 0) {
    return Unavailable("{}", gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> all(first, freeaddrinfo);

  int error = 0;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next) {
    socket_ = Descriptor(socket(each->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const int number = socket_.number();
    socklen_t size = sizeof(error);
    if (!is_open() ||
        (connect(number, each->ai_addr, each->ai_addrlen) != 0 && errno != EINPROGRESS)) {
      error = errno;
    } else if (!Wait(patience, /*wants_room=*/true)) {
      error = ETIMEDOUT;
    } else if (getsockopt(number, SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error == 0) {
      const int on = 1;
      setsockopt(number, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
      if (!IsConnectedToItself(number)) return absl::OkStatus();
      error = ECONNREFUSED;
    }
    Close();
  }
  return Failure(error);
}

void Uplink::Finish(Duration patience) const {
  shutdown(socket_.number(), SHUT_WR);
  pollfd end{socket_.number(), POLLRDHUP};
  poll(&end, 1, static_cast<int>(std::chrono::ceil<Milliseconds>(patience).count()));
}

absl::StatusOr<size_t> Uplink::Write(std::string_view bytes) const {
  const ssize_t taken = send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (taken < 0 && !MayTryAgain()) return Failure(errno);
  return std::max<ssize_t>(taken, 0);
}

absl::Status Uplink::Read(std::string& bytes) const {
  char buffer[16'384];
  const ssize_t size = recv(socket_.number(), buffer, sizeof(buffer), 0);
  if (size == 0) return Unavailable("the other end has closed it");
  if (size < 0) return MayTryAgain() ? absl::OkStatus() : Failure(errno);
  bytes.append(buffer, size);
  return absl::OkStatus();
}

bool Uplink::Wait(Duration patience, bool wants_room) const {
  pollfd both[] = {{socket_.number(), static_cast<int16_t>(POLLIN | (wants_room ? POLLOUT : 0))},
                   {interruption_.number(), POLLIN}};
  poll(both, 2, static_cast<int>(std::chrono::ceil<Milliseconds>(patience).count()));
  return both[0].revents != 0;
}

void Uplink::Interrupt() const { eventfd_write(interruption_.number(), 1); }

}  // namespace realmkeep::bridge
