#pragma once

#include <absl/status/status.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dungeon/dungeon.h"
#include "task/task.h"

namespace realmkeep {

// A running world: its dungeons, and the journal that keeps them. Any thread may use it, a
// dungeon's too, and no call waits unless it says so.
class Realm {
 public:
  // Told, on some other thread, that a change is durable or why it was refused. It must not wait.
  // May be null.
  using Done = std::function<void(absl::Status)>;

  Realm(const Realm&) = delete;
  Realm& operator=(const Realm&) = delete;

  // Runs `task(dungeon)` on the dungeon's thread, as one activation. Refused if the dungeon is not
  // running or its mailbox is full; once accepted, it runs unless the process dies first. In a
  // cluster it is also refused if the dungeon runs on another node.
  template <std::invocable<Dungeon&> Work>
  absl::Status Post(std::string_view dungeon, Work task) {
    struct Closure final : DungeonTask {
      explicit Closure(Work&& work) : work(std::move(work)) {}
      void RunIn(Dungeon& here) override { work(here); }
      Work work;
    };
    return PostTask(dungeon, std::make_unique<Closure>(std::move(task)));
  }

  // Like Dungeon::Broadcast, from outside any dungeon.
  absl::Status Broadcast(std::string_view topic, std::string_view body = {});

  // Builds a dungeon from the dungeon file `from`, and starts it. If `from` is empty it is the
  // file called `name`, or with no such file an empty dungeon without bounds.
  void Create(std::string name, std::string from, Done done);

  void Start(std::string name, Done done);

  // Halts play, waits until no traveller is on the way in or out, and frees the dungeon's memory.
  void Stop(std::string name, Done done);

  // Destroys a stopped dungeon and all in it. Refused if it holds objects born elsewhere, unless
  // `force`.
  void Delete(std::string name, bool force, Done done);

  // Brings a parked object back into play.
  void Unpark(ObjectId object, Destination to, Done done);

  // Makes durable all that has happened so far.
  void Save(Done done);

  // Every dungeon's name, sorted. This one takes a lock, so it is not for dungeon threads.
  std::vector<std::string> DungeonNames() const;

 private:
  friend class RealmCore;

  struct DungeonTask : Task {
    void Run(Actor& actor) final;
    virtual void RunIn(Dungeon& dungeon) = 0;
  };

  absl::Status PostTask(std::string_view dungeon, std::unique_ptr<Task> task);

  Realm() = default;
  ~Realm() = default;
};

}  // namespace realmkeep
