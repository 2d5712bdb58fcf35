#include "task/listening_socket.h"

#include <sys/socket.h>
#include <unistd.h>

#include <utility>

#include "base/status.h"
#include "base/time.h"
#include "task/thread.h"

namespace realmkeep {

ListeningSocket::~ListeningSocket() {
  ending_ = true;
  // This ends an accept that is waiting.
  shutdown(descriptor_, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  close(descriptor_);
}

absl::Status ListeningSocket::Accept(std::string_view thread_name, Adopt adopt) {
  const auto run = [this, adopt = std::move(adopt)] {
    constexpr Milliseconds kPauseAfterFailure{50};
    while (!ending_) {
      const int connection = accept4(descriptor_, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
      if (connection >= 0) {
        adopt(connection);
      } else if (!ending_) {
        std::this_thread::sleep_for(kPauseAfterFailure);
      }
    }
  };
  RK_ASSIGN_OR_RETURN(thread_, StartThread(thread_name, run));
  return absl::OkStatus();
}

}  // namespace realmkeep
