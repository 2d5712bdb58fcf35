#include "realm/host/lobby_line.h"

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep {

void LobbyLine::Open(std::shared_ptr<Port> port) {
  owner_ = std::move(port);
  port_ = owner_.get();
}

bool LobbyLine::ReserveText(size_t bytes) {
  if ((port_ == nullptr && !router_) || text_bytes_ + bytes > limits::kMaxUndeliveredTextBytes)
    return false;
  text_bytes_ += sizeof(News) + bytes;
  return true;
}

void LobbyLine::Release(const News& news) {
  if (news.is_text()) text_bytes_ -= sizeof(News) + news.bytes.size();
}

void LobbyLine::Deliver(std::vector<News> news) {
  Port* const port = port_;
  if (port == nullptr) {
    for (const News& item : news) Release(item);
    return;
  }
  port->PostReserved(
      MakeTask<NewsHearer>([this, news = std::move(news)](NewsHearer& lobby) mutable {
        for (const News& item : news) Release(item);
        lobby.Hear(std::move(news));
      }));
}

absl::Status LobbyLine::Post(std::unique_ptr<Task> task) const {
  Port* const port = port_;
  return Within("the lobby",
                StatusOf(port != nullptr ? port->Post(std::move(task)) : Mailbox::Posted::kClosed));
}

}  // namespace realmkeep
