#pragma once

#include <deque>

#include "base/net/context.h"

namespace realmkeep::net {

using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

// What the wires over TCP share: a bounded queue, one read and one write at a time, and an end that
// comes once.
class SocketWire : public Wire, public std::enable_shared_from_this<SocketWire> {
 public:
  void Start(std::shared_ptr<Party> party);

  void Write(std::string bytes, Delivery delivery) final;
  void SetPaused(bool paused) final;
  void Close() final;

 protected:
  explicit SocketWire(const asio::io_context::executor_type& executor) : lifetime_(executor) {}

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

  // A download that gets on is not cut short by Close.
  void OnProgress() { has_progressed_ = true; }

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
  void Linger();

  std::shared_ptr<Party> party_;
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
  bool has_progressed_ = false;
  bool cut_ = false;
};

// Accepts connections, and has `make` turn each into a wire.
Listening Listen(Loop& loop, std::string_view address, Greeter greet,
                 std::function<std::shared_ptr<SocketWire>(Socket)> make);

}  // namespace realmkeep::net
