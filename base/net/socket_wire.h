#pragma once

#include <deque>
#include <utility>

#include "base/net/context.h"

namespace realmkeep::net {

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// What the wires over TCP share: a bounded queue, one read and one write at a time, and an end that
// comes once.
class SocketWire : public Wire, public std::enable_shared_from_this<SocketWire> {
 public:
  // It needs a Party by the time that it opens. False if `greet` has none for it.
  bool Introduce(const Greeter& greet, std::string host);
  void Start();

  void Write(std::string bytes, Delivery delivery) final;
  void SetPaused(bool paused) final;
  void Close() final;

 protected:
  // How long a wire that is closing waits for the other end.
  static constexpr std::chrono::seconds kLinger{2};

  explicit SocketWire(const asio::io_context::executor_type& executor)
      : lifetime_(executor, asio::steady_timer::time_point::max()) {}

  // Each begins an operation, and calls the function below it when that is done.
  virtual void Shake() = 0;
  void OnOpen();
  virtual void ReadOne() = 0;
  void OnRead(std::string_view bytes);
  void OnEndOfInput();
  virtual void WriteOne(const std::string& bytes) = 0;
  void OnWritten();
  virtual void SayGoodbye() = 0;
  void Cut(std::string_view why);

  // Cuts it after so long, or at the latest as Close would, unless this is called again before.
  void Expire(Duration left);
  void NeverExpire();

  Party& party() const { return *party_; }
  // From now on `next` hears all, and the present Party only of the end.
  void Divert(std::shared_ptr<Party> next) {
    former_party_ = std::exchange(party_, std::move(next));
  }
  virtual Socket& socket() = 0;

  // A completion handler that keeps the wire alive, cuts it on an error, and else calls `next()`.
  auto Then(auto next) {
    return [self = shared_from_this(), next = std::move(next)](Error error, auto...) mutable {
      if (error) return self->Cut(error.message());
      if (!self->cut_) next();
    };
  }

 private:
  void Work();
  void AwaitEnd();

  std::shared_ptr<Party> party_;
  std::shared_ptr<Party> former_party_;
  // It is always waited for, which keeps a paused wire alive. Close brings it forward.
  asio::steady_timer lifetime_;
  std::deque<std::string> outbox_;
  size_t unsent_bytes_ = 0;
  bool open_ = false;
  bool reading_ = false;
  bool writing_ = false;
  bool paused_ = false;
  bool input_ended_ = false;
  bool closing_ = false;
  bool said_goodbye_ = false;
  bool cut_ = false;
};

// Accepts connections. `peer` is the IP address of the other end.
using Welcome = std::function<void(Socket socket, const std::string& peer)>;
Listening Listen(Loop& loop, std::string_view address, Welcome welcome);

}  // namespace realmkeep::net
