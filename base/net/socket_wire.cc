#include "base/net/socket_wire.h"

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep::net {
namespace {

constexpr std::chrono::seconds kLinger{2};

// Left to itself, the kernel would keep megabytes for a client that does not read.
constexpr int kKernelBufferBytes = 32 << 10;

// For when there is no descriptor left to accept with.
constexpr Milliseconds kAcceptPause{100};

std::string OriginOf(const asio::ip::address& address) {
  if (address.is_v4()) return address.to_string();
  if (address.to_v6().is_v4_mapped()) {
    return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6()).to_string();
  }
  auto bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes).to_string() + "/64";
}

size_t CostOf(const std::string& message) { return sizeof(std::string) + message.size(); }

struct Door : std::enable_shared_from_this<Door> {
  explicit Door(Loop& loop) : acceptor(IoOf(loop)), pause(loop) {}

  void Accept() {
    acceptor.async_accept([self = shared_from_this()](Error error, Socket socket) {
      if (!self->acceptor.is_open()) return;
      if (error) return self->pause.After(kAcceptPause, [door = self.get()] { door->Accept(); });
      self->Welcome(std::move(socket));
      self->Accept();
    });
  }

  void Welcome(Socket socket) const {
    Error error;
    const asio::ip::tcp::endpoint caller = socket.remote_endpoint(error);
    if (error) return;
    std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), error);
    std::ignore = socket.set_option(asio::socket_base::keep_alive(true), error);
    std::ignore = socket.set_option(asio::socket_base::send_buffer_size(kKernelBufferBytes), error);
    const std::shared_ptr<SocketWire> wire = make(std::move(socket));
    if (auto party = greet({OriginOf(caller.address()), wire})) wire->Start(std::move(party));
  }

  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor;
  Timer pause;
  Greeter greet;
  std::function<std::shared_ptr<SocketWire>(Socket)> make;
};

struct TcpListener final : Listener {
  ~TcpListener() override {
    Error ignored;
    std::ignore = door->acceptor.close(ignored);
    door->pause.Cancel();
  }

  std::shared_ptr<Door> door;
};

}  // namespace

void SocketWire::Start(std::shared_ptr<Party> party) {
  party_ = std::move(party);
  if (!closing_) lifetime_.expires_at(asio::steady_timer::time_point::max());
  lifetime_.async_wait([self = shared_from_this()](Error) {});
  Shake();
}

void SocketWire::Write(std::string bytes, Delivery /*delivery*/) {
  if (closing_ || cut_) return;
  if (unsent_bytes_ > limits::kMaxUnsentBytes) return Cut("it does not read");
  unsent_bytes_ += CostOf(bytes);
  outbox_.push_back(std::move(bytes));
  Work();
}

void SocketWire::SetPaused(bool paused) {
  paused_ = paused;
  Work();
}

void SocketWire::Close() {
  if (std::exchange(closing_, true) || cut_) return;
  Linger();
  Work();
}

void SocketWire::Linger() {
  has_progressed_ = false;
  lifetime_.expires_after(kLinger);
  lifetime_.async_wait([self = shared_from_this()](Error) {
    if (self->has_progressed_ && !self->cut_) return self->Linger();
    self->Cut("it was closed");
  });
}

void SocketWire::OnOpen() {
  open_ = true;
  Work();
}

void SocketWire::OnRead(std::string_view bytes) {
  if (!closing_) party_->OnMessage(bytes);
  reading_ = false;
  Work();
}

void SocketWire::OnEndOfInput() {
  if (cut_) return;
  input_ended_ = true;
  if (!closing_) party_->OnEndOfInput();
  Work();
}

void SocketWire::OnWritten() {
  unsent_bytes_ -= CostOf(outbox_.front());
  outbox_.pop_front();
  writing_ = false;
  Work();
}

void SocketWire::Work() {
  if (!open_ || cut_) return;
  if (!writing_ && !outbox_.empty()) {
    writing_ = true;
    WriteOne(outbox_.front());
  }
  if (!writing_ && closing_) {
    if (input_ended_) return Cut("it was closed");
    if (!std::exchange(said_goodbye_, true)) SayGoodbye();
  }
  // A socket that is closed with input unread loses what it has written, so that is read and
  // dropped.
  if (!reading_ && (!paused_ || closing_)) {
    reading_ = true;
    ReadOne();
  }
}

void SocketWire::Cut(std::string_view why) {
  if (std::exchange(cut_, true)) return;
  Error ignored;
  std::ignore = socket().close(ignored);
  lifetime_.cancel();
  asio::post(lifetime_.get_executor(), [self = shared_from_this(), why = std::string(why)] {
    if (self->party_ != nullptr) std::exchange(self->party_, nullptr)->OnClosed(why);
  });
}

Listening Listen(Loop& loop, std::string_view address, Greeter greet,
                 std::function<std::shared_ptr<SocketWire>(Socket)> make) {
  RK_ASSIGN_OR_RETURN(const asio::ip::tcp::endpoint wanted, Resolve(loop, address));
  auto listener = std::make_unique<TcpListener>();
  Door& door = *(listener->door = std::make_shared<Door>(loop));
  try {
    door.acceptor = decltype(door.acceptor)(IoOf(loop), wanted);
  } catch (const boost::system::system_error& error) {
    return Unavailable("cannot listen on {}: {}", Printable(address), error.code().message());
  }
  door.greet = std::move(greet);
  door.make = std::move(make);
  door.Accept();
  listener->address = ToString(door.acceptor.local_endpoint());
  listener->port = door.acceptor.local_endpoint().port();
  listener->is_loopback = wanted.address().is_loopback();
  return listener;
}

}  // namespace realmkeep::net
