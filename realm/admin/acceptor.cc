#include "realm/admin/acceptor.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "base/check.h"
#include "base/status.h"

namespace realmkeep {

absl::StatusOr<std::unique_ptr<Acceptor>> Acceptor::Start(std::string path,
                                                          ListeningSocket::Adopt adopt) {
  std::unique_ptr<Acceptor> acceptor(new Acceptor(std::move(path)));
  RK_RETURN_IF_ERROR(acceptor->Listen());
  RK_RETURN_IF_ERROR(acceptor->socket_.Accept("admin", std::move(adopt)));
  return acceptor;
}

Acceptor::Acceptor(std::string path)
    : path_(std::move(path)), socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}

Acceptor::~Acceptor() { unlink(path_.c_str()); }

absl::Status Acceptor::Listen() {
  sockaddr_un address{.sun_family = AF_UNIX};
  RK_CHECK(path_.size() < sizeof address.sun_path);
  path_.copy(address.sun_path, path_.size());
  unlink(path_.c_str());
  const int fd = socket_.descriptor();
  // Nobody can connect before it listens, and by then its mode is set.
  if (fd >= 0 && bind(fd, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(path_.c_str(), S_IRUSR | S_IWUSR) == 0 && listen(fd, SOMAXCONN) == 0) {
    return absl::OkStatus();
  }
  return Unavailable("{}", std::generic_category().message(errno));
}

}  // namespace realmkeep
