#include <boost/asio/write.hpp>
#include <vector>

#include "base/net/socket_wire.h"

namespace realmkeep::net {
namespace {

class TcpWire final : public SocketWire {
 public:
  TcpWire(Socket socket, size_t bytes_per_read)
      : SocketWire(socket.get_executor()), socket_(std::move(socket)), input_(bytes_per_read) {}

 private:
  Socket& socket() override { return socket_; }

  void Shake() override { OnOpen(); }

  void ReadOne() override {
    socket_.async_read_some(asio::buffer(input_),
                            [this, self = shared_from_this()](Error error, size_t size) {
                              if (error == asio::error::eof) return OnEndOfInput();
                              Then([&] { OnRead({input_.data(), size}); })(error);
                            });
  }

  void WriteOne(const std::string& bytes) override {
    asio::async_write(socket_, asio::buffer(bytes), Then([this] { OnWritten(); }));
  }

  void SayGoodbye() override {
    Error ignored;
    std::ignore = socket_.shutdown(Socket::shutdown_send, ignored);
  }

  Socket socket_;
  std::vector<char> input_;
};

}  // namespace

Listening ListenTcp(Loop& loop, std::string_view address, Greeter greet, size_t bytes_per_read) {
  return Listen(loop, address, std::move(greet), [=](Socket socket) {
    return std::make_shared<TcpWire>(std::move(socket), bytes_per_read);
  });
}

}  // namespace realmkeep::net
