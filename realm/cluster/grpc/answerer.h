#pragma once

#include <grpcpp/generic/async_generic_service.h>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "realm/cluster/grpc/completions.h"
#include "realm/cluster/network.h"

namespace realmkeep::cluster {

// Takes the calls of the peers that it knows, and hands on their frames. Any thread may use it.
class Answerer {
 public:
  grpc::AsyncGenericService* service() { return &service_; }

  // Once, when the server runs. It takes calls until that is shut down.
  void Start(Completions& completions);

  // Once, before anybody is admitted.
  void Open(uint32_t self, Network::Receiver receiver);

  // By boot number. The calls of all others are ended.
  void Admit(std::map<uint32_t, std::string> certificates);

  bool Knows(std::string_view certificate) const;

 private:
  struct Call;
  using CallPtr = std::shared_ptr<Call>;

  void AwaitCall();
  bool Accept(const CallPtr& call);
  void ReadNext(const CallPtr& call);
  bool Deliver(Call& call) const;
  void Finish(const CallPtr& call, const grpc::Status& status);

  grpc::AsyncGenericService service_;
  Completions* completions_ = nullptr;
  Network::Receiver receiver_;

  mutable std::mutex mutex_;
  uint32_t self_ = 0;
  std::map<uint32_t, std::string> certificates_;
  // A peer has one at a time.
  std::map<uint32_t, CallPtr> calls_;
};

}  // namespace realmkeep::cluster
