#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/security/credentials.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "proto/cluster.pb.h"
#include "realm/cluster/grpc/completions.h"
#include "realm/cluster/grpc/credentials.h"

namespace realmkeep::cluster {

// Keeps a call to one peer open, and sends frames on it. Any thread may use it.
class Dialer : public std::enable_shared_from_this<Dialer> {
 public:
  Dialer(Completions& completions, const NodeIdentity& identity, uint32_t self,
         proto::NodeRecord peer);

  // Once each. It lives on until it is stopped, and starts no operation once those it has are over.
  void Start();
  void Stop();

  void Send(std::string frame);

  const proto::NodeRecord& peer() const { return peer_; }

 private:
  struct Call;
  using CallPtr = std::shared_ptr<Call>;

  void Dial();
  void AwaitAnswer(const CallPtr& call);
  void Finish(const CallPtr& call);
  void DialLater(const grpc::Status& why);
  // Releases the lock.
  void WriteNext(const CallPtr& call, std::unique_lock<std::mutex> lock);

  Completions& completions_;
  const uint32_t self_;
  const proto::NodeRecord peer_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;

  std::mutex mutex_;
  bool is_stopped_ = false;
  CallPtr call_;
  std::optional<grpc::Alarm> pause_;
  // When it began to fail, and whether the log has said so.
  std::optional<std::chrono::steady_clock::time_point> failing_since_;
  bool has_complained_ = false;
};

}  // namespace realmkeep::cluster
