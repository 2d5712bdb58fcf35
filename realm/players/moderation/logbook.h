#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "realm/players/moderation/logbook_store.h"
#include "task/clock.h"

namespace realmkeep {
class Cluster;
class RollCall;
}  // namespace realmkeep

namespace realmkeep::players {

// Writes to a LogbookStore on a thread of its own. Any thread may use it, and only the two flushes
// wait. While the store fails, entries wait in memory, and deeds and reports also go to the log.
class Logbook {
 public:
  // Each is called on some other thread, and must not wait.
  using Filed = std::function<void(const Report&)>;
  // Is given all open reports. If it returns false, it is given them again.
  using Follower = std::function<bool(std::vector<Report>)>;

  // With a `retention` of 0, speech is not kept.
  static absl::StatusOr<std::shared_ptr<Logbook>> Start(std::shared_ptr<LogbookStore> store,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention);
  // For a node of a cluster, which must outlive it. It follows what any node files and closes.
  static absl::StatusOr<std::shared_ptr<Logbook>> Share(std::shared_ptr<SharedLogbookStore> store,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention,
                                                        Cluster& cluster, Follower follower);
  // Writes what is left.
  ~Logbook();

  void Add(ChatLine line);
  // In a cluster a new report has no number. `filed` is called once it has one, is written, and has
  // been given to the follower of each node that answers.
  void Add(Report report, Filed filed = nullptr);
  // Gives a new one its number and its time. Add it again to amend it.
  void Add(Deed& deed);

  // Writes all that waits, and erases what is past its time.
  absl::Status Flush();
  // Has the other nodes do so, if there are any. It does not wait long for one that is silent.
  absl::Status FlushOthers();

 private:
  Logbook(std::shared_ptr<LogbookStore> store, std::shared_ptr<Clock> clock,
          std::chrono::days retention);

  absl::Status Launch();
  void Run();
  // These two need `store_mutex_`.
  absl::Status Write();
  absl::Status FollowReports();
  int64_t UnixMs() const;
  // Needs `mutex_`. False if the entry is to be left out.
  bool Reserve(size_t bytes, size_t limit);

  const std::shared_ptr<Clock> clock_;
  const Time unix_epoch_;
  const std::chrono::days retention_;
  // These are null on one machine. The first is `store_`.
  SharedLogbookStore* shared_ = nullptr;
  Follower follower_;
  std::unique_ptr<RollCall> others_;

  // Held while the store is waited for.
  std::mutex store_mutex_;
  const std::shared_ptr<LogbookStore> store_;
  // Taken from `waiting_`, and not written yet.
  LogbookStore::Entries unwritten_;
  // The calls that are owed for those among them that have been given numbers.
  std::vector<std::function<void()>> numbered_;
  // The open reports that the follower has.
  std::optional<std::vector<uint64_t>> followed_;
  bool is_failing_ = false;

  // Never held for long.
  std::mutex mutex_;
  std::condition_variable wake_;
  LogbookStore::Entries waiting_;
  // Of both lots.
  size_t bytes_ = 0;
  uint64_t lines_left_out_ = 0;
  uint64_t last_deed_ = 0;
  // One for each report without a number, in their order; and the calls for those that are written.
  std::deque<Filed> unnumbered_;
  std::vector<std::function<void()>> written_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace realmkeep::players
