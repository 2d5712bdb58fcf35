#pragma once

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"

namespace realmkeep::load {

// A program that this process has started. It does not outlive the object, or this process.
class Child {
 public:
  // Starts the realmd that stands beside this program. `threading` may be empty. Its standard
  // error goes to the file `log`.
  static absl::StatusOr<std::unique_ptr<Child>> StartDaemon(const std::filesystem::path& world,
                                                            const std::string& threading,
                                                            const std::filesystem::path& log);
  // Likewise for any program that stands beside this one, which is the first word.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> command,
                                                      const std::filesystem::path& log);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Whether it has written to its standard output, once `patience` has passed without that.
  bool IsReady(Duration patience);

  // Waits for a line of its standard output. It is cut short if that ends.
  std::string ReadLine() const;

  // Whether its thread of that name is running, or waiting for the disk.
  bool IsBusy(std::string_view thread) const;

  // The rest of the first line of its log that has these words.
  std::string LoggedAfter(std::string_view words) const;

  // Of the processor, so far.
  double BusySeconds() const;
  pid_t pid() const { return pid_; }

  // Sends the signal, and returns how the process ended, as waitpid tells it.
  int End(int signal);

  // Says that realmd did `what`, and quotes its log.
  absl::Status Failure(std::string_view what) const;

 private:
  Child(pid_t pid, int output, std::filesystem::path log)
      : pid_(pid), output_(output), log_(std::move(log)) {}

  pid_t pid_;
  const int output_;
  const std::filesystem::path log_;
};

double ResidentBytes(pid_t process);

}  // namespace realmkeep::load
