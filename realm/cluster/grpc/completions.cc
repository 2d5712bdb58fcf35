#include "realm/cluster/grpc/completions.h"

#include "base/status.h"
#include "task/thread.h"

namespace realmkeep::cluster {
namespace {

using Continuation = std::function<void(bool)>;

}  // namespace

void Completions::Finish() {
  {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return operations_ == 0; });
  }
  queue_->Shutdown();
  if (thread_.joinable()) {
    thread_.join();
  } else {
    Run();
  }
}

absl::Status Completions::Start() {
  RK_ASSIGN_OR_RETURN(thread_, StartThread("nodes", [this] { Run(); }));
  return absl::OkStatus();
}

void* Completions::Then(Continuation next) {
  const std::lock_guard lock(mutex_);
  ++operations_;
  return new Continuation(std::move(next));
}

void Completions::Run() {
  void* tag = nullptr;
  bool ok = false;
  while (queue_->Next(&tag, &ok)) {
    (*std::unique_ptr<Continuation>(static_cast<Continuation*>(tag)))(ok);
    const std::lock_guard lock(mutex_);
    if (--operations_ == 0) idle_.notify_all();
  }
}

}  // namespace realmkeep::cluster
