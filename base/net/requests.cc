#include <charconv>

#include "base/net/wire.h"

namespace realmkeep::net {
namespace {

constexpr int kMostConnections = 256;
constexpr std::chrono::seconds kPatience{20};

class Requester final : public Party {
 public:
  Requester(Loop& loop, const Caller& caller, std::shared_ptr<void> seat)
      : seat_(std::move(seat)), deadline_(loop) {
    deadline_.After(kPatience, [wire = caller.wire] {
      if (const auto open = wire.lock()) open->Close();
    });
  }

  void OnMessage(std::string_view /*bytes*/) override {}
  void OnReplying() override { deadline_.Cancel(); }
  void OnClosed(std::string_view /*why*/) override { deadline_.Cancel(); }

 private:
  const std::shared_ptr<void> seat_;
  Timer deadline_;
};

}  // namespace

std::string Unescape(std::string_view url) {
  std::string text;
  while (!url.empty()) {
    uint8_t byte = 0;
    const bool is_escape = url.size() >= 3 && url[0] == '%' &&
                           std::from_chars(&url[1], &url[2] + 1, byte, 16).ptr == &url[2] + 1;
    text += is_escape ? static_cast<char>(byte) : url[0];
    url.remove_prefix(is_escape ? 3 : 1);
  }
  return text;
}

Listening ListenForRequests(Loop& loop, std::string_view address,
                            std::function<WebReply(const WebRequest&)> answer,
                            std::vector<Subnet> proxies) {
  const auto greet = [&loop, seats = std::make_shared<int>()](const Caller& caller) {
    const bool has_room = seats.use_count() <= kMostConnections;
    return has_room ? std::make_shared<Requester>(loop, caller, seats) : nullptr;
  };
  return ListenWeb(loop, address, {.proxies = std::move(proxies), .judge = std::move(answer)},
                   greet);
}

}  // namespace realmkeep::net
