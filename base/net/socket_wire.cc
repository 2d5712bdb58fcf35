#include "base/net/socket_wire.h"

#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep::net {
namespace {

// Left to itself, the kernel would keep megabytes for a client that does not read.
constexpr int kKernelBufferBytes = 32 << 10;

// For when there is no descriptor left to accept with.
constexpr Milliseconds kAcceptPause{100};

// So many messages may be on their way to the Party's thread, or wait there while it is paused.
constexpr int kMostReadsAhead = 16;

constexpr size_t kMostHeldBytes = 16 << 10;

size_t CostOf(const std::string& message) { return sizeof(std::string) + message.size(); }

struct Door : std::enable_shared_from_this<Door> {
  explicit Door(Loop& loop) : loop(loop), acceptor(IoOf(loop)), pause(loop) {}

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
    const auto& choose = loop.internal_context().choose_relay;
    const std::shared_ptr<Relay> relay = choose ? choose() : std::make_shared<Relay>(loop, loop);
    if (!relay->is_direct()) {
      const int descriptor = socket.release(error);
      socket = Socket(IoOf(relay->sockets));
      if (socket.assign(caller.protocol(), descriptor, error)) return void(close(descriptor));
    }
    welcome(relay, std::move(socket), caller.address().to_string());
  }

  Loop& loop;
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
  AtSocket([this] {
    if (cut_) return;
    AwaitEnd();
    Shake();
  });
}

void SocketWire::Write(std::string bytes, Delivery delivery) {
  AtSocket([this, delivery, bytes = std::move(bytes)]() mutable {
    Queue(std::move(bytes), delivery == kMayWait);
  });
}

void SocketWire::SetPaused(bool paused) {
  is_paused_ = paused;
  if (relay_->is_direct()) return Work();
  if (!paused) asio::post(IoOf(relay_->home), [self = shared_from_this()] { self->PassOnInput(); });
}

void SocketWire::Close() {
  is_dismissed_ = true;
  AtSocket([this] {
    if (std::exchange(closing_, true) || cut_) return;
    Expire(kLinger);
    Work();
  });
}

void SocketWire::Hear(std::optional<std::string> input) {
  inbox_.push_back(std::move(input));
  PassOnInput();
}

void SocketWire::PassOnInput() {
  for (; !inbox_.empty() && !is_paused_ && !is_dismissed_ && party_ != nullptr; ++passed_on_) {
    inbox_.front() ? party_->OnMessage(*inbox_.front()) : party_->OnEndOfInput();
    inbox_.pop_front();
  }
  if (passed_on_ < kMostReadsAhead / 2) return;
  AtSocket([this, count = std::exchange(passed_on_, 0)] {
    reads_ahead_ -= count;
    Work();
  });
}

bool SocketWire::Hold() {
  const Time due = written_at_ + Milliseconds(limits::kSpeechGapMs);
  if (due <= Loop::Now()) return false;
  hold_.expires_at(due);
  hold_.async_wait([self = shared_from_this()](Error cancelled) {
    if (cancelled) return;
    self->is_holding_ = false;
    self->Work();
  });
  return is_holding_ = true;
}

// All that is written in one turn of the loop leaves together.
void SocketWire::Queue(std::string bytes, bool may_wait) {
  if (closing_ || cut_) return;
  if (unsent_bytes_ > limits::kMaxUnsentBytes) return Cut("it does not read");
  unsent_bytes_ += CostOf(bytes);
  outbox_.push_back(std::move(bytes));
  if (may_wait && (is_holding_ || (outbox_.size() == 1 && Hold())) &&
      unsent_bytes_ < kMostHeldBytes)
    return;
  is_holding_ = false;
  if (writing_ || std::exchange(will_write_, true)) return;
  asio::post(IoOf(relay_->sockets), [self = shared_from_this()] {
    self->will_write_ = false;
    self->Work();
  });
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
  relay_->sockets.internal_context().cadence.OnMessage(heard_in_);
  if (!closing_ && relay_->is_direct()) {
    party_->OnMessage(bytes);
  } else if (!closing_) {
    ++reads_ahead_;
    AtHome([this, bytes = std::string(bytes)]() mutable { Hear(std::move(bytes)); });
  }
  reading_ = false;
  Work();
}

void SocketWire::OnEndOfInput() {
  if (cut_) return;
  input_ended_ = true;
  if (!closing_)
    AtHome([this] { relay_->is_direct() ? party_->OnEndOfInput() : Hear(std::nullopt); });
  Work();
}

void SocketWire::OnWritten() {
  unsent_bytes_ -= bytes_in_writing_;
  writing_ = false;
  if (outbox_.empty() && !closing_) AtHome([this] { party_->OnAllWritten(); });
  Work();
}

void SocketWire::Work() {
  if (!open_ || cut_) return;
  if (!writing_ && !outbox_.empty() && (!is_holding_ || closing_)) {
    writing_ = true;
    written_at_ = Loop::Now();
    bytes_in_writing_ = unsent_bytes_;
    WriteAll(outbox_);
    outbox_.clear();
    if (cut_) return;
  }
  if (!writing_ && closing_) {
    if (input_ended_) return Cut("it was closed");
    if (!std::exchange(said_goodbye_, true)) SayGoodbye();
  }
  // A socket that is closed with input unread loses what it has written, so that is read and
  // dropped.
  const bool is_held_up = relay_->is_direct() ? is_paused_ : reads_ahead_ >= kMostReadsAhead;
  if (!reading_ && (!is_held_up || closing_)) {
    reading_ = true;
    ReadOne();
  }
}

void SocketWire::Cut(std::string_view why) {
  if (std::exchange(cut_, true)) return;
  Error ignored;
  std::ignore = socket().close(ignored);
  lifetime_.cancel();
  asio::post(IoOf(relay_->sockets), [this, self = shared_from_this(), why = std::string(why)] {
    AtHome([this, why] {
      for (std::shared_ptr<Party>* party : {&party_, &former_party_}) {
        if (*party != nullptr) std::exchange(*party, nullptr)->OnClosed(why);
      }
    });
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
