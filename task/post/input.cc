#include "task/post/input.h"

namespace realmkeep {

void Abandon(const Reply& reply, const absl::Status& why) {
  if (reply.on_lost) return reply.on_lost(why);
  if (reply.on_applied) reply.on_applied(why);
}

std::unique_ptr<Task> MakeTask(SharedInput input, Reply reply) {
  struct InputTask final : Task {
    void Run(Actor& actor) override {
      if (reply.is_wanted && !reply.is_wanted()) return;
      static_cast<Addressee&>(actor).Apply(input, std::move(reply));
    }
    void Forward(Actor& relay) override { Run(relay); }

    SharedInput input;
    Reply reply;
  };
  auto task = std::make_unique<InputTask>();
  task->input = std::move(input);
  task->reply = std::move(reply);
  return task;
}

}  // namespace realmkeep
