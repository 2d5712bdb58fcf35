#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/net/loop.h"
#include "base/net/wire.h"
#include "proto/link_state.pb.h"
#include "realm/link/tunnel.h"

namespace realmkeep::links {

inline constexpr uint32_t kProtocolVersion = 1;

// One connection to another realm, from either end. It sees to the handshake, and then carries
// frames between its wire and the registrar, reading and collecting no more while the last are
// under way. It belongs to the gateway's thread.
class Line final : public net::Party, public std::enable_shared_from_this<Line> {
 public:
  using Then = std::function<void(const absl::StatusOr<proto::LinkAnswer>&)>;

  struct Setting {
    net::Loop& loop;
    Tunnel::Credentials credentials;
    proto::link::Hello hello;
    // Asks the registrar, and calls back on this thread.
    std::function<void(const proto::LinkPetition&, Then)> ask;
  };

  // `wanted` is the key of the realm that this one is calling, or empty if it has been called.
  Line(Setting setting, std::string wanted, std::string host);

  void Begin(std::weak_ptr<net::Wire> wire);
  // Tells both the other realm and the registrar why.
  void End(const std::string& why);

  void OnMessage(std::string_view bytes) override;
  void OnAllWritten() override;
  void OnClosed(std::string_view why) override;

 private:
  enum class Phase : uint8_t { kShaking, kGreeting, kConnected, kOver };

  absl::Status Read(std::string_view bytes);
  absl::Status Greet(const std::string& first_frame);
  absl::Status PassOn();
  // Reads no more until the registrar has answered, and `rest` has passed.
  void AskAndPause(const proto::LinkPetition& petition, Duration rest);
  void Collect();
  void Write();

  const Setting setting_;
  const std::string wanted_;
  const std::string host_;
  const uint64_t number_;
  Tunnel tunnel_;
  std::weak_ptr<net::Wire> wire_;
  net::Timer deadline_;
  net::Timer rest_;
  Phase phase_ = Phase::kShaking;
  // The registrar has taken it.
  bool is_known_ = false;
  bool is_paused_ = false;
  // Bytes have come that the registrar has not heard of: with the hello, or just as it paused.
  bool has_news_ = false;
  bool is_collecting_ = false;
  bool is_writing_ = false;
};

}  // namespace realmkeep::links
