#pragma once

#include <absl/status/statusor.h>

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "realm/players/moderation/logbook_file.h"
#include "task/clock.h"

namespace realmkeep::players {

// Writes to a LogbookFile on a thread of its own. Any thread may use it, and only Flush waits for
// the disk. While the file fails, entries wait in memory, and deeds and reports also go to the log.
class Logbook {
 public:
  // With a `retention` of 0, speech is not kept.
  static absl::StatusOr<std::shared_ptr<Logbook>> Start(LogbookFile file,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention);
  // Writes what is left.
  ~Logbook();

  void Add(ChatLine line);
  void Add(Report report);
  // Gives a new one its number and its time. Add it again to amend it.
  void Add(Deed& deed);

  // Writes all that waits, and erases what is past its time.
  absl::Status Flush();

 private:
  Logbook(LogbookFile file, std::shared_ptr<Clock> clock, std::chrono::days retention,
          uint64_t last_deed);

  void Run();
  int64_t UnixMs() const;
  // Needs `mutex_`. False if the entry is to be left out.
  bool Reserve(size_t bytes, size_t limit);

  const std::shared_ptr<Clock> clock_;
  const Time unix_epoch_;
  const std::chrono::days retention_;

  // Held while the disk is waited for.
  std::mutex file_mutex_;
  LogbookFile file_;
  // Taken from `waiting_`, and not written yet.
  LogbookFile::Entries unwritten_;
  bool is_failing_ = false;

  // Never held for long.
  std::mutex mutex_;
  std::condition_variable wake_;
  LogbookFile::Entries waiting_;
  // Of both lots.
  size_t bytes_ = 0;
  uint64_t lines_left_out_ = 0;
  uint64_t last_deed_;
  bool is_stopping_ = false;

  std::thread thread_;
};

}  // namespace realmkeep::players
