#include "tools/realm-load/cluster/loopback.h"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <iterator>
#include <sstream>
#include <system_error>
#include <vector>

namespace realmkeep::load {
namespace {

sockaddr_in LoopbackAt(int port) {
  return {.sin_family = AF_INET,
          .sin_port = htons(static_cast<uint16_t>(port)),
          .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

template <class Address>
Socket Connected(int family, const Address& address) {
  Socket line(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(line.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return Socket(-1);
  line.Hurry();
  return line;
}

// `ask` is getsockname or getpeername.
int PortOf(int descriptor, int (*ask)(int, sockaddr*, socklen_t*)) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  const bool is_known = ask(descriptor, reinterpret_cast<sockaddr*>(&address), &size) == 0;
  return is_known ? ntohs(address.sin_port) : 0;
}

// As a link under /proc/PID/fd reads; empty if there is no such socket.
std::string NameOfSocket(int from_port, int to_port) {
  constexpr size_t kLocal = 1, kRemote = 2, kInode = 9;
  for (const char* table : {"/proc/net/tcp6", "/proc/net/tcp"}) {
    std::ifstream file(table);
    for (std::string line; std::getline(file, line);) {
      std::istringstream words(line);
      const std::vector<std::string> columns(std::istream_iterator<std::string>(words), {});
      if (columns.size() > kInode && columns[kInode] != "0" &&
          columns[kLocal].ends_with(fmt::format(":{:04X}", from_port)) &&
          columns[kRemote].ends_with(fmt::format(":{:04X}", to_port))) {
        return fmt::format("socket:[{}]", columns[kInode]);
      }
    }
  }
  return "";
}

}  // namespace

Socket::~Socket() {
  if (descriptor_ >= 0) close(descriptor_);
}

Socket Socket::Dial(int port) { return Connected(AF_INET, LoopbackAt(port)); }

Socket Socket::Dial(const std::filesystem::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.native().copy(address.sun_path, sizeof address.sun_path - 1);
  return Connected(AF_UNIX, address);
}

bool Socket::Write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

std::string Socket::Read() const {
  char bytes[1 << 16];
  const ssize_t size = read(descriptor_, bytes, sizeof bytes);
  return size > 0 ? std::string(bytes, size) : "";
}

void Socket::Hurry() const {
  const int on = 1;
  setsockopt(descriptor_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

bool Socket::LeadsTo(pid_t process) const {
  std::string name;
  // The kernel's list can skip a line while it changes.
  for (int tries = 0; tries < 3 && name.empty(); ++tries)
    name = NameOfSocket(PortOf(descriptor_, getpeername), PortOf(descriptor_, getsockname));
  std::error_code error, ignored;
  for (std::filesystem::directory_iterator file(fmt::format("/proc/{}/fd", process), error), end;
       !name.empty() && !error && file != end; file.increment(error)) {
    if (std::filesystem::read_symlink(*file, ignored) == name) return true;
  }
  return false;
}

ReservedPort::ReservedPort() : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in any = LoopbackAt(0);
  const int on = 1;
  if (bind(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&any), sizeof any) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot get a port on loopback");
  setsockopt(socket_.descriptor(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  number_ = PortOf(socket_.descriptor(), getsockname);
}

std::string ReservedPort::address() const { return fmt::format("127.0.0.1:{}", number_); }

bool AnswersOk(const ReservedPort& port, std::string_view path) {
  const Socket line = Socket::Dial(port.number());
  const timeval patience{.tv_sec = 5};
  setsockopt(line.descriptor(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (!line.Write(fmt::format("GET {} HTTP/1.0\r\n\r\n", path))) return false;
  std::string answer;
  for (std::string piece; !(piece = line.Read()).empty();) answer += piece;
  return answer.starts_with("HTTP/1.0 200") || answer.starts_with("HTTP/1.1 200");
}

}  // namespace realmkeep::load
