#include "realm/cluster/grpc/node_socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/status.h"
#include "base/text.h"

namespace realmkeep::cluster {
namespace {

struct HostAndPort {
  // Without brackets.
  std::string host;
  std::optional<uint16_t> port;
};

std::optional<HostAndPort> SplitAddress(std::string_view text) {
  constexpr std::string_view kHostCharacters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:";
  const bool has_brackets = text.starts_with('[');
  const size_t end = text.find(has_brackets ? ']' : ':');
  if (has_brackets && end == text.npos) return std::nullopt;
  HostAndPort address{std::string(has_brackets ? text.substr(1, end - 1) : text.substr(0, end))};
  if (address.host.empty() || address.host.find_first_not_of(kHostCharacters) != text.npos) {
    return std::nullopt;
  }
  text.remove_prefix(address.host.size() + (has_brackets ? 2 : 0));
  if (text.empty()) return address;
  uint16_t port = 0;
  const auto [rest, error] = std::from_chars(text.begin() + 1, text.end(), port);
  if (text.front() != ':' || error != std::errc() || rest != text.end()) return std::nullopt;
  address.port = port;
  return address;
}

bool IsEveryAddress(std::string_view host) { return host.find_first_not_of("0.:") == host.npos; }

std::string JoinAddress(std::string_view host, std::string_view port) {
  return host.find(':') == host.npos ? fmt::format("{}:{}", host, port)
                                     : fmt::format("[{}]:{}", host, port);
}

bool SwitchOn(int socket, int level, int option) {
  const int on = 1;
  return setsockopt(socket, level, option, &on, sizeof on) == 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<NodeSocket>> NodeSocket::Listen(const std::string& listen,
                                                               const std::string& advertise) {
  const std::optional<HostAndPort> local = SplitAddress(listen);
  if (!local || !local->port) {
    return Invalid("cluster.listen must be HOST:PORT, and is \"{}\"", Printable(listen));
  }
  const std::optional<HostAndPort> told = SplitAddress(advertise);
  if (!advertise.empty() && (!told || IsEveryAddress(told->host))) {
    return Invalid("cluster.advertise must be one machine's HOST or HOST:PORT, and is \"{}\"",
                   Printable(advertise));
  }
  if (!told && IsEveryAddress(local->host)) {
    return Invalid(
        "cluster.listen is {}, which the other nodes cannot dial: name one of this machine's "
        "addresses there, or in cluster.advertise",
        listen);
  }

  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error =
          getaddrinfo(local->host.c_str(), std::to_string(*local->port).c_str(), &hints, &found)) {
    return NotFound("cluster.listen: cannot find {}: {}", local->host, gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  const addrinfo* chosen = found;
  while (chosen->ai_family != AF_INET && chosen->ai_next != nullptr) chosen = chosen->ai_next;

  const int fd = socket(chosen->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::unique_ptr<NodeSocket> self(new NodeSocket(fd));
  sockaddr_storage storage{};
  auto* bound = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  char host[NI_MAXHOST];
  char port[NI_MAXSERV];
  // Connections inherit TCP_NODELAY.
  if (fd < 0 || !SwitchOn(fd, SOL_SOCKET, SO_REUSEADDR) ||
      !SwitchOn(fd, IPPROTO_TCP, TCP_NODELAY) ||
      bind(fd, chosen->ai_addr, chosen->ai_addrlen) != 0 || ::listen(fd, SOMAXCONN) != 0 ||
      getsockname(fd, bound, &size) != 0 ||
      getnameinfo(bound, size, host, sizeof host, port, sizeof port,
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
    return Refused("cluster.listen: cannot listen on {}: {}", listen,
                   std::generic_category().message(errno));
  }
  const uint16_t told_port = told ? told->port.value_or(0) : 0;
  self->address_ =
      JoinAddress(told ? told->host : host, told_port != 0 ? std::to_string(told_port) : port);
  return self;
}

}  // namespace realmkeep::cluster
