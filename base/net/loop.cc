#include "base/net/loop.h"

#include <absl/strings/match.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "base/fence.h"
#include "base/limits.h"
#include "base/net/context.h"
#include "base/text.h"
#include "base/tick.h"

namespace realmkeep::net {
namespace {

class EventBell final : public Bell {
 public:
  explicit EventBell(int descriptor) : descriptor_(descriptor) {}
  ~EventBell() override { close(descriptor_); }

  void Ring() override {
    if (!rung.exchange(true)) eventfd_write(descriptor_, 1);
  }

  std::atomic<bool> rung = false;

 private:
  const int descriptor_;
};

// The loop's end of a bell. It has a descriptor of its own, since the bell may outlive it.
struct Ear : std::enable_shared_from_this<Ear> {
  Ear(Loop& loop, int descriptor) : stream(IoOf(loop), descriptor) {}

  void Listen() {
    stream.async_read_some(asio::buffer(&rings, sizeof rings),
                           [self = shared_from_this()](Error error, size_t) {
                             if (error) return;
                             // An exchange, so that all that came before a ring that was skipped is
                             // seen.
                             self->bell->rung.exchange(false);
                             FenceBeforePop();
                             self->on_ring();
                             self->Listen();
                           });
  }

  asio::posix::stream_descriptor stream;
  std::shared_ptr<EventBell> bell;
  std::function<void()> on_ring;
  eventfd_t rings = 0;
};

}  // namespace

Loop::Loop() : context_(std::make_unique<Context>()) {}
Loop::~Loop() = default;

void Loop::Run() {
  const auto even_if_idle = asio::make_work_guard(context_->io);
  context_->io.restart();
  while (context_->io.run_one() > 0) {
    context_->io.poll();
    if (!context_->io.stopped()) context_->cadence.Rest();
  }
}

void Cadence::Rest() {
  constexpr Milliseconds kSpan{250};
  if (!on_busy_) return;
  const Time now = Loop::Now();
  if (now >= span_ends_) {
    is_busy_ =
        std::exchange(wires_heard_, 0) >= limits::kBusyConnections && now < span_ends_ + kSpan;
    span_ends_ = now + kSpan;
    ++span_;
    if (is_busy_) on_busy_(span_ends_ + 2 * kTick);
  }
  if (!is_busy_) return;
  const Time tick = NextMultiple(kTick / 2, now);
  std::unique_lock lock(mutex_);
  if (waker_.wait_until(lock, tick, [&] { return is_roused_ && roused_for_ != tick; }))
    roused_for_ = tick;
  is_roused_ = false;
}

void Cadence::Rouse() {
  const std::lock_guard lock(mutex_);
  is_roused_ = true;
  waker_.notify_one();
}

void WorkInTicksUnderLoad(Loop& loop, std::function<void(Time until)> on_busy) {
  loop.internal_context().cadence.Allow(std::move(on_busy));
}

// By a post, so that one that comes before Run is not lost.
void Loop::Stop() {
  Post([this] { context_->io.stop(); });
}

void Loop::Post(std::function<void()> work) { asio::post(context_->io, std::move(work)); }

Time Loop::Now() {
  return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

struct Timer::State {
  asio::steady_timer timer;
  std::function<void()> work;
  // Asio cannot cancel a wait that is over but not yet reported.
  uint64_t setting = 0;
};

Timer::Timer(Loop& loop) : state_(std::make_shared<State>(State{asio::steady_timer(IoOf(loop))})) {}
Timer::~Timer() = default;

void Timer::At(Time time, std::function<void()> work) {
  state_->work = std::move(work);
  state_->timer.expires_at(time);
  state_->timer.async_wait([weak = std::weak_ptr(state_), setting = ++state_->setting](Error) {
    const std::shared_ptr<State> state = weak.lock();
    if (state != nullptr && state->setting == setting) std::exchange(state->work, nullptr)();
  });
}

void Timer::Cancel() {
  ++state_->setting;
  state_->work = nullptr;
  state_->timer.cancel();
}

absl::StatusOr<std::shared_ptr<Bell>> Bell::Hang(Loop& loop, std::function<void()> on_ring) {
  const int descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  auto bell = std::make_shared<EventBell>(descriptor);
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (copy < 0) return Unavailable("the process has too many open files");
  const auto ear = std::make_shared<Ear>(loop, copy);
  ear->bell = bell;
  ear->on_ring = std::move(on_ring);
  ear->Listen();
  return bell;
}

void RaiseFileLimit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

std::string_view HostOf(std::string_view address) {
  if (address.starts_with('[')) return address.substr(1, address.find(']') - 1);
  return address.substr(0, address.rfind(':'));
}

bool IsBeyondDns(std::string_view address) {
  const std::string_view host = HostOf(address);
  return absl::EqualsIgnoreCase(std::string(host), "localhost") || address.starts_with('[') ||
         host.find_first_not_of("0123456789.") == host.npos;
}

absl::StatusOr<asio::ip::tcp::endpoint> Resolve(Loop& loop, std::string_view address,
                                                bool only_v4) {
  Error error;
  const auto found = asio::ip::tcp::resolver(IoOf(loop))
                         .resolve(HostOf(address), address.substr(address.rfind(':') + 1),
                                  asio::ip::resolver_base::numeric_service, error);
  for (const auto& entry : found) {
    if (entry.endpoint().address().is_v4()) return entry.endpoint();
  }
  if (!found.empty() && !only_v4) return found.begin()->endpoint();
  return NotFound("cannot find {}: {}", Printable(address),
                  error ? error.message() : "UDP needs an IPv4 address");
}

std::string ToString(const asio::ip::tcp::endpoint& endpoint) {
  const std::string host = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                     endpoint.port());
}

}  // namespace realmkeep::net
