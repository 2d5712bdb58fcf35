#include "realm/cluster/grpc/answerer.h"

#include <grpc/grpc_security_constants.h>

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "realm/cluster/grpc/call.h"
#include "realm/cluster/grpc/framing.h"

namespace realmkeep::cluster {
namespace {

bool HasHeader(const grpc::ServerContext& context, const char* name, uint32_t boot) {
  const auto found = context.client_metadata().find(name);
  return found != context.client_metadata().end() && found->second == std::to_string(boot);
}

}  // namespace

struct Answerer::Call {
  void End() {
    is_ended = true;
    context.TryCancel();
  }

  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream{&context};
  uint32_t from = 0;
  std::string certificate;
  std::atomic<bool> is_ended = false;
  grpc::ByteBuffer piece;
  FrameReader reader;
};

void Answerer::Start(Completions& completions) {
  completions_ = &completions;
  AwaitCall();
}

void Answerer::Open(uint32_t self, Network::Receiver receiver) {
  const std::lock_guard lock(mutex_);
  self_ = self;
  receiver_ = std::move(receiver);
}

void Answerer::Admit(std::map<uint32_t, std::string> certificates) {
  std::vector<CallPtr> unwanted;
  {
    const std::lock_guard lock(mutex_);
    certificates_ = std::move(certificates);
    for (const auto& [boot, call] : calls_) {
      const auto known = certificates_.find(boot);
      if (known == certificates_.end() || known->second != call->certificate) {
        unwanted.push_back(call);
      }
    }
  }
  // Outside the lock, as gRPC may do other work meanwhile, such as asking Knows.
  for (const CallPtr& call : unwanted) call->End();
}

bool Answerer::Knows(std::string_view certificate) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(certificates_,
                             [&](const auto& known) { return known.second == certificate; });
}

void Answerer::AwaitCall() {
  const auto call = std::make_shared<Call>();
  const auto on_call = [this, call](bool ok) {
    if (!ok) return;
    AwaitCall();
    if (call->context.method() != kCarryMethod) return Finish(call, {grpc::UNIMPLEMENTED, ""});
    if (!Accept(call)) return Finish(call, {grpc::UNAUTHENTICATED, "it has not met this node"});
    const grpc::Slice nothing;
    call->stream.Write(grpc::ByteBuffer(&nothing, 1),
                       completions_->Then([this, call](bool) { ReadNext(call); }));
  };
  service_.RequestCall(&call->context, &call->stream, completions_->queue(), completions_->queue(),
                       completions_->Then(on_call));
}

bool Answerer::Accept(const CallPtr& call) {
  const auto shown =
      call->context.auth_context()->FindPropertyValues(GRPC_X509_PEM_CERT_PROPERTY_NAME);
  if (shown.size() != 1) return false;
  call->certificate.assign(shown.front().data(), shown.front().size());
  CallPtr older;
  {
    const std::lock_guard lock(mutex_);
    const auto caller = std::ranges::find_if(certificates_, [&](const auto& known) {
      return known.second == call->certificate &&
             HasHeader(call->context, kCallerHeader, known.first);
    });
    if (caller == certificates_.end() || !HasHeader(call->context, kCalleeHeader, self_)) {
      return false;
    }
    call->from = caller->first;
    older = std::exchange(calls_[call->from], call);
  }
  if (older != nullptr) older->End();
  return true;
}

void Answerer::ReadNext(const CallPtr& call) {
  call->stream.Read(&call->piece, completions_->Then([this, call](bool ok) {
    if (ok && Deliver(*call)) return ReadNext(call);
    Finish(call, {grpc::ABORTED, "it has stopped reading"});
  }));
}

bool Answerer::Deliver(Call& call) const {
  std::vector<grpc::Slice> slices;
  if (!call.piece.Dump(&slices).ok()) return false;
  return std::ranges::all_of(slices, [&](const grpc::Slice& slice) {
    return call.reader.Read({reinterpret_cast<const char*>(slice.begin()), slice.size()},
                            [&](std::string frame) {
                              if (!call.is_ended) receiver_(call.from, std::move(frame));
                            });
  });
}

void Answerer::Finish(const CallPtr& call, const grpc::Status& status) {
  {
    const std::lock_guard lock(mutex_);
    const auto found = calls_.find(call->from);
    if (found != calls_.end() && found->second == call) calls_.erase(found);
  }
  call->stream.Finish(status, completions_->Then([call](bool) {}));
}

}  // namespace realmkeep::cluster
