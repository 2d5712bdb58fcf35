#include "realm/admin/acceptor.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/check.h"
#include "base/status.h"
#include "base/time.h"
#include "task/thread.h"

namespace realmkeep {

absl::StatusOr<std::unique_ptr<Acceptor>> Acceptor::Start(std::string path,
                                                          std::function<void(int)> adopt) {
  std::unique_ptr<Acceptor> acceptor(new Acceptor(std::move(path)));
  RK_RETURN_IF_ERROR(acceptor->Listen());
  const auto run = [self = acceptor.get(), adopt = std::move(adopt)] { self->Run(adopt); };
  RK_ASSIGN_OR_RETURN(acceptor->thread_, StartThread("admin", run));
  return acceptor;
}

Acceptor::~Acceptor() {
  ending_ = true;
  // This ends an accept that is waiting.
  shutdown(socket_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  close(socket_);
  unlink(path_.c_str());
}

absl::Status Acceptor::Listen() {
  sockaddr_un address{.sun_family = AF_UNIX};
  RK_CHECK(path_.size() < sizeof address.sun_path);
  path_.copy(address.sun_path, path_.size());
  unlink(path_.c_str());
  socket_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  // Nobody can connect before it listens, and by then its mode is set.
  if (socket_ >= 0 && bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      chmod(path_.c_str(), S_IRUSR | S_IWUSR) == 0 && listen(socket_, SOMAXCONN) == 0) {
    return absl::OkStatus();
  }
  return Unavailable("{}", std::generic_category().message(errno));
}

void Acceptor::Run(const std::function<void(int)>& adopt) const {
  constexpr Milliseconds kPauseAfterFailure{50};
  while (!ending_) {
    const int connection = accept4(socket_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection >= 0) {
      adopt(connection);
    } else if (!ending_) {
      std::this_thread::sleep_for(kPauseAfterFailure);
    }
  }
}

}  // namespace realmkeep
