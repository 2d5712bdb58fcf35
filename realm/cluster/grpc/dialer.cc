#include "realm/cluster/grpc/dialer.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <chrono>
#include <utility>

#include "base/log.h"
#include "base/text.h"
#include "base/time.h"
#include "realm/cluster/grpc/call.h"
#include "realm/cluster/grpc/framing.h"

namespace realmkeep::cluster {
namespace {

// Short, since a node that has just joined is refused until the others have read its row.
constexpr int kRedialMs = 100;
constexpr size_t kMaxBacklogBytes = size_t{64} << 20;

grpc::ChannelArguments DialingArguments() {
  grpc::ChannelArguments arguments;
  for (const auto& [name, value] : kConnectionArguments) arguments.SetInt(name, value);
  // Each attempt has a channel and a connection of its own, so gRPC's backoff never applies. The
  // least backoff is also the time that it gives a connection to open.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, kPatienceMs);
  arguments.SetInt(GRPC_ARG_DNS_ARES_QUERY_TIMEOUT_MS, kPatienceMs);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetSslTargetNameOverride(kCertificateName);
  return arguments;
}

}  // namespace

struct Dialer::Call {
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  grpc::ByteBuffer answer;
  grpc::Status status;

  // Under the dialer's mutex.
  bool is_accepted = false;
  FrameQueue queue;
  std::optional<std::chrono::steady_clock::time_point> writing_since;
};

Dialer::Dialer(Completions& completions, const NodeIdentity& identity, uint32_t self,
               proto::NodeRecord peer)
    : completions_(completions),
      self_(self),
      peer_(std::move(peer)),
      credentials_(CallerCredentials(identity, peer_.certificate())) {}

void Dialer::Start() {
  const std::lock_guard lock(mutex_);
  pause_.emplace().Set(completions_.queue(), gpr_inf_past(GPR_CLOCK_MONOTONIC),
                       completions_.Then([self = shared_from_this()](bool) { self->Dial(); }));
}

void Dialer::Stop() {
  const std::lock_guard lock(mutex_);
  is_stopped_ = true;
  pause_.reset();
  if (call_ != nullptr) std::exchange(call_, nullptr)->context.TryCancel();
}

void Dialer::Dial() {
  const auto call = std::make_shared<Call>();
  {
    const std::lock_guard lock(mutex_);
    if (is_stopped_) return;
    call_ = call;
  }
  call->context.AddMetadata(kCallerHeader, std::to_string(self_));
  call->context.AddMetadata(kCalleeHeader, std::to_string(peer_.boot()));
  grpc::GenericStub stub(
      grpc::CreateCustomChannel("dns:///" + peer_.address(), credentials_, DialingArguments()));
  call->stream = stub.PrepareCall(&call->context, kCarryMethod, completions_.queue());
  call->stream->StartCall(completions_.Then([self = shared_from_this(), call](bool ok) {
    ok ? self->AwaitAnswer(call) : self->Finish(call);
  }));
}

// No second answer comes, but waiting for one is how the end of the call is noticed.
void Dialer::AwaitAnswer(const CallPtr& call) {
  const auto on_read = [this, self = shared_from_this(), call](bool ok) {
    if (!ok) return Finish(call);
    {
      const std::lock_guard lock(mutex_);
      call->is_accepted = true;
      failing_since_.reset();
      if (std::exchange(has_complained_, false)) {
        Log(Severity::kInfo, "node {} answers again", Printable(peer_.name()));
      }
    }
    AwaitAnswer(call);
  };
  call->stream->Read(&call->answer, completions_.Then(on_read));
}

void Dialer::Finish(const CallPtr& call) {
  {
    const std::lock_guard lock(mutex_);
    call_ = nullptr;
  }
  call->stream->Finish(&call->status, completions_.Then([self = shared_from_this(), call](bool) {
    self->DialLater(call->status);
  }));
}

void Dialer::DialLater(const grpc::Status& why) {
  const std::lock_guard lock(mutex_);
  if (is_stopped_) return;
  const auto now = std::chrono::steady_clock::now();
  if (!failing_since_) failing_since_ = now;
  if (now - *failing_since_ >= Milliseconds(kPatienceMs) && !std::exchange(has_complained_, true)) {
    Log(Severity::kWarning, "cannot reach node {} at {}: {}", Printable(peer_.name()),
        Printable(peer_.address()), why.error_message());
  }
  pause_.emplace().Set(completions_.queue(), gpr_time_from_millis(kRedialMs, GPR_TIMESPAN),
                       completions_.Then([self = shared_from_this()](bool) { self->Dial(); }));
}

void Dialer::Send(std::string frame) {
  std::unique_lock lock(mutex_);
  const CallPtr call = call_;
  if (call == nullptr || !call->is_accepted) return;
  if (!call->writing_since) {
    call->queue.Push(std::move(frame));
    WriteNext(call, std::move(lock));
  } else if (call->queue.bytes_behind_first() < kMaxBacklogBytes) {
    call->queue.Push(std::move(frame));
  } else if (std::chrono::steady_clock::now() - *call->writing_since > Milliseconds(kPatienceMs)) {
    // A peer that is only slow keeps its call, or a large frame might never get through.
    call_ = nullptr;
    call->context.TryCancel();
  }
}

void Dialer::WriteNext(const CallPtr& call, std::unique_lock<std::mutex> lock) {
  call->writing_since = std::chrono::steady_clock::now();
  const grpc::Slice piece(call->queue.TakePiece());
  void* tag = completions_.Then([this, self = shared_from_this(), call](bool ok) {
    if (!ok) return call->context.TryCancel();
    std::unique_lock lock(mutex_);
    call->writing_since.reset();
    if (call == call_ && !call->queue.empty()) WriteNext(call, std::move(lock));
  });
  lock.unlock();
  // gRPC encrypts and writes on this very thread, which saves waking another.
  call->stream->Write(grpc::ByteBuffer(&piece, 1), tag);
}

}  // namespace realmkeep::cluster
