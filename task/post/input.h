#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <memory>
#include <string_view>

#include "base/ids.h"
#include "proto/input.pb.h"
#include "task/task.h"

namespace realmkeep {

// Shared, so that one broadcast or one retry copies nothing.
using SharedInput = std::shared_ptr<const proto::Input>;

inline SharedInput Share(proto::Input input) {
  return std::make_shared<proto::Input>(std::move(input));
}

// The way back to whoever sent an Input. It carries no work: all that the receiver does follows
// from the Input alone. Each part is optional, is called on another thread, and must not wait.
struct Reply {
  using Result = absl::StatusOr<proto::InputResult>;

  // Asked once, beforehand. If the sender has given up, nothing more happens.
  std::function<bool()> is_wanted;
  std::function<void(Result)> on_applied;
  // Later, unless it failed: all that it changed or saw is durable.
  std::function<void()> on_durable;

  // In a cluster, in place of all that is still owed: with a miss if the Input was not applied, and
  // as unknown if it may have been. Without this, `on_applied` is told so, if it is still owed.
  std::function<void(absl::Status)> on_lost;
};

// For an Input that will not be answered.
void Abandon(const Reply& reply, const absl::Status& why);

// An actor that takes Inputs, and has a post office.
class Addressee : public Actor {
 public:
  virtual void Apply(const SharedInput& input, Reply reply) = 0;
};

// It must be posted to an Addressee.
std::unique_ptr<Task> MakeTask(SharedInput input, Reply reply = {});

}  // namespace realmkeep
