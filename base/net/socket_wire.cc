#include "base/net/socket_wire.h"

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep::net {
namespace {

// Left to itself, the kernel would keep megabytes for a client that does not read.
constexpr int kKernelBufferBytes = 32 << 10;

// For when there is no descriptor left to accept with.
constexpr Milliseconds kAcceptPause{100};

size_t CostOf(const std::string& message) { return sizeof(std::string) + message.size(); }

struct Door : std::enable_shared_from_this<Door> {
  explicit Door(Loop& loop) : acceptor(IoOf(loop)), pause(loop) {}

  void Accept() {
    acceptor.async_accept([self = shared_from_this()](Error error, Socket socket) {
      if (!self->acceptor.is_open()) return;
      if (error) return self->pause.After(kAcceptPause, [door = self.get()] { door->Accept(); });
      self->Admit(std::move(socket));
      self->Accept();
    });
  }

  void Admit(Socket socket) const {
    Error error;
    const asio::ip::tcp::endpoint caller = socket.remote_endpoint(error);
    if (error) return;
    std::ignore = socket.set_option(asio::ip::tcp::no_delay(true), error);
    std::ignore = socket.set_option(asio::socket_base::keep_alive(true), error);
    std::ignore = socket.set_option(asio::socket_base::send_buffer_size(kKernelBufferBytes), error);
    welcome(std::move(socket), caller.address().to_string());
  }

  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> acceptor;
  Timer pause;
  Welcome welcome;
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

bool SocketWire::Introduce(const Greeter& greet, std::string host) {
  party_ = greet({std::move(host), weak_from_this()});
  return party_ != nullptr;
}

void SocketWire::Start() {
  AwaitEnd();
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
  Expire(kLinger);
  Work();
}

void SocketWire::Expire(Duration left) {
  if (cut_) return;
  lifetime_.expires_after(closing_ ? std::min<Duration>(left, kLinger) : left);
  AwaitEnd();
}

void SocketWire::NeverExpire() {
  if (closing_ || cut_) return;
  lifetime_.expires_at(asio::steady_timer::time_point::max());
  AwaitEnd();
}

void SocketWire::AwaitEnd() {
  lifetime_.async_wait([self = shared_from_this()](Error) {
    if (self->lifetime_.expiry() > asio::steady_timer::clock_type::now()) return;
    self->Cut(self->closing_ ? "it was closed" : "it has stalled");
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
  if (outbox_.empty() && !closing_) party_->OnAllWritten();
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
    for (std::shared_ptr<Party>* party : {&self->party_, &self->former_party_}) {
      if (*party != nullptr) std::exchange(*party, nullptr)->OnClosed(why);
    }
  });
}

Listening Listen(Loop& loop, std::string_view address, Welcome welcome) {
  RK_ASSIGN_OR_RETURN(const asio::ip::tcp::endpoint wanted, Resolve(loop, address));
  auto listener = std::make_unique<TcpListener>();
  Door& door = *(listener->door = std::make_shared<Door>(loop));
  try {
    door.acceptor = decltype(door.acceptor)(IoOf(loop), wanted);
  } catch (const boost::system::system_error& error) {
    return Unavailable("cannot listen on {}: {}", Printable(address), error.code().message());
  }
  door.welcome = std::move(welcome);
  door.Accept();
  listener->address = ToString(door.acceptor.local_endpoint());
  listener->port = door.acceptor.local_endpoint().port();
  listener->is_loopback = wanted.address().is_loopback();
  return listener;
}

}  // namespace realmkeep::net
