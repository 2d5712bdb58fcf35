#pragma once

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.h"

namespace realmkeep::load {

// A program that this process has started. It does not outlive the object, or this process.
class Child {
 public:
  struct User {
    uid_t id = 0;
    gid_t group = 0;
  };

  struct Options {
    // Only root can run it as another user.
    std::optional<User> user;
    // The one core that it may use.
    std::optional<int> core;
    // Without this process's environment, which might point a server at some other.
    bool is_bare = false;
    // The log is added to, and has its standard output too if it `is_server`.
    bool keeps_log = false;
    bool is_server = false;
    // What ends it, when the object or this process goes.
    int last_signal = SIGKILL;
  };

  // Starts the realmd that stands beside this program. `threading` may be empty. Its standard
  // error goes to the file `log`.
  static absl::StatusOr<std::unique_ptr<Child>> StartDaemon(const std::filesystem::path& world,
                                                            const std::string& threading,
                                                            const std::filesystem::path& log);
  // Likewise for any program that stands beside this one, which is the first word.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> command,
                                                      const std::filesystem::path& log);
  // The first word may also be a whole path.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> command,
                                                      const std::filesystem::path& log,
                                                      const Options& options);
  // Waits for its end, and returns its standard output. It is a failure unless it exits with 0.
  static absl::StatusOr<std::string> Run(std::vector<std::string> command,
                                         const std::filesystem::path& log, const Options& options);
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

  // Neither waits. The second gives what End would, once it has ended.
  void Signal(int signal) const;
  std::optional<int> Ended();

  // Says that realmd did `what`, and quotes its log.
  absl::Status Failure(std::string_view what) const;

 private:
  Child(pid_t pid, int output, std::filesystem::path log, int last_signal)
      : pid_(pid), output_(output), log_(std::move(log)), last_signal_(last_signal) {}

  // 0 once it has ended, with `status_`.
  pid_t pid_;
  int status_ = 0;
  const int output_;
  const std::filesystem::path log_;
  const int last_signal_;
};

// The last lines of a log.
std::string TailOf(const std::filesystem::path& log);

double ResidentBytes(pid_t process);
// Of the processor; 0 if the process is gone.
double BusySecondsOf(pid_t process);

}  // namespace realmkeep::load
