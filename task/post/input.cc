#include "task/post/input.h"

namespace realmkeep {

std::unique_ptr<Task> MakeTask(SharedInput input, Reply reply) {
  struct InputTask final : Task {
    void Run(Actor& actor) override {
      if (reply.is_wanted && !reply.is_wanted()) return;
      static_cast<Addressee&>(actor).Apply(input, std::move(reply));
    }

    SharedInput input;
    Reply reply;
  };
  auto task = std::make_unique<InputTask>();
  task->input = std::move(input);
  task->reply = std::move(reply);
  return task;
}

}  // namespace realmkeep
