#pragma once

#include <absl/status/status.h>
#include <grpcpp/completion_queue.h>

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace realmkeep::cluster {

// A completion queue, and the thread that runs what follows each operation. Any thread may use it.
class Completions {
 public:
  explicit Completions(std::unique_ptr<grpc::ServerCompletionQueue> queue)
      : queue_(std::move(queue)) {}

  absl::Status Start();
  // Once, before it is destroyed. Waits until every operation is over, so nothing may go on
  // starting new ones.
  void Finish();

  // The tag for one operation, which must then be started.
  void* Then(std::function<void(bool ok)> next);

  grpc::ServerCompletionQueue* queue() const { return queue_.get(); }

 private:
  void Run();

  const std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t operations_ = 0;
  std::thread thread_;
};

}  // namespace realmkeep::cluster
