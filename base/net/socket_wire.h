#pragma once

#include <deque>
#include <optional>
#include <span>
#include <utility>

#include "base/net/relay.h"

namespace realmkeep::net {

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// What the wires over TCP share: a bounded queue, one read and one write at a time, and an end that
// comes once.
//
// It has two sides. The Party's is at home, on the loop that listened or dialled. The socket's may
// be on another thread, and then each side reaches the other through the Relay.
class SocketWire : public Wire, public std::enable_shared_from_this<SocketWire> {
 public:
  // All these are for the Party's side. It needs a Party by the time that it opens. Introduce is
  // false if `greet` has none for it.
  bool Introduce(const Greeter& greet, std::string host);
  void Start();
  void Write(std::string bytes, Delivery delivery) final;
  void SetPaused(bool paused) final;
  void Close() final;

 protected:
  // How long a wire that is closing waits for the other end.
  static constexpr std::chrono::seconds kLinger{2};

  // The socket must be of the relay's loop for sockets.
  explicit SocketWire(std::shared_ptr<Relay> relay)
      : relay_(std::move(relay)),
        lifetime_(IoOf(relay_->sockets), asio::steady_timer::time_point::max()) {}

  // Each has `work` done on the side that it names; on a direct relay, at once.
  void AtHome(auto work) { Cross(relay_->to_home, std::move(work)); }
  void AtSocket(auto work) { Cross(relay_->to_sockets, std::move(work)); }

  // These two are for the Party's side.
  Party& party() const { return *party_; }
  // From now on `next` hears all, and the present Party only of the end.
  void Divert(std::shared_ptr<Party> next) {
    former_party_ = std::exchange(party_, std::move(next));
  }

  // The rest is for the socket's side. Each of these begins an operation, and calls the function
  // below it when that is done.
  virtual void Shake() = 0;
  void OnOpen();
  virtual void ReadOne() = 0;
  void OnRead(std::string_view bytes);
  void OnEndOfInput();
  virtual void WriteAll(std::span<const std::string> messages) = 0;
  void OnWritten();
  virtual void SayGoodbye() = 0;
  void Cut(std::string_view why);
  bool is_cut() const { return cut_; }

  // Cuts it after so long, or at the latest as Close would, unless this is called again before.
  void Expire(Duration left);
  void NeverExpire();

  virtual Socket& socket() = 0;

  // A completion handler that keeps the wire alive, cuts it on an error, and else calls `next()`.
  auto Then(auto next) {
    return [self = shared_from_this(), next = std::move(next)](Error error, auto...) mutable {
      if (error) return self->Cut(error.message());
      if (!self->cut_) next();
    };
  }

 private:
  void Cross(Shuttle& shuttle, auto work) {
    if (relay_->is_direct()) return work();
    shuttle.Send([self = shared_from_this(), work = std::move(work)]() mutable { work(); });
  }

  // Nothing stands for the end of input.
  void Hear(std::optional<std::string> input);
  void PassOnInput();

  void Queue(std::string bytes, bool may_wait);
  // False if what may wait need not.
  bool Hold();
  void Work();
  void AwaitEnd();

  const std::shared_ptr<Relay> relay_;

  // The Party's side.
  std::shared_ptr<Party> party_;
  std::shared_ptr<Party> former_party_;
  // What another thread has read ahead, and how many of its reads have yet to be confirmed to it.
  std::deque<std::optional<std::string>> inbox_;
  int passed_on_ = 0;
  bool is_paused_ = false;
  bool is_dismissed_ = false;

  // The socket's side. The timer is always waited for, which keeps a paused wire alive. Close
  // brings it forward.
  asio::steady_timer lifetime_;
  std::vector<std::string> outbox_;
  // All in the outbox may wait, and this timer is set for it.
  bool is_holding_ = false;
  asio::steady_timer hold_{lifetime_.get_executor()};
  Time written_at_;
  size_t unsent_bytes_ = 0;
  size_t bytes_in_writing_ = 0;
  int reads_ahead_ = 0;
  uint64_t heard_in_ = 0;
  bool open_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool will_write_ = false;
  bool input_ended_ = false;
  bool closing_ = false;
  bool said_goodbye_ = false;
  bool cut_ = false;
};

// Accepts connections. `peer` is the IP address of the other end.
using Welcome =
    std::function<void(std::shared_ptr<Relay> relay, Socket socket, const std::string& peer)>;
Listening Listen(Loop& loop, std::string_view address, Welcome welcome);

}  // namespace realmkeep::net
