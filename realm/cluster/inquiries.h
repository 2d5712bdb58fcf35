#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>

#include "realm/cluster/mesh.h"

namespace realmkeep::cluster {

// Puts one question to all other nodes. It belongs to the exchange's thread.
class Inquiries {
 public:
  using OnAnswer = std::function<void(uint32_t node, proto::NodeMessage::Answer& answer)>;

  Inquiries(Loop& loop, Mesh& mesh) : loop_(loop), mesh_(mesh) {}

  // `done` follows once each has answered or is fenced. An answer about saved state takes a write
  // at each end, however long that is. For any other, a second is all that is waited.
  void Ask(proto::NodeMessage::Question question, bool speaks_of_saved_state, OnAnswer on_answer,
           std::function<void()> done);
  void OnFenced(uint32_t node);

  void Take(uint32_t node, proto::NodeMessage::Answer& answer);

 private:
  struct Inquiry {
    std::set<uint32_t> awaited;
    OnAnswer on_answer;
    std::function<void()> done;
  };

  void Conclude(uint64_t id);

  Loop& loop_;
  Mesh& mesh_;
  uint64_t asked_ = 0;
  std::map<uint64_t, Inquiry> open_;
};

}  // namespace realmkeep::cluster
