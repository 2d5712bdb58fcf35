#pragma once

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace realmkeep::load {

// A daemon that this process has started. It does not outlive the object, or this process.
class Child {
 public:
  // Its standard error goes to the file `log`.
  static absl::StatusOr<std::unique_ptr<Child>> Start(std::vector<std::string> command,
                                                      const std::filesystem::path& log);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Whether it has written to its standard output, once `patience` has passed without that.
  bool IsReady(Duration patience);

  // Whether its thread of that name is running, or waiting for the disk.
  bool IsBusy(std::string_view thread) const;

  // Sends the signal, and returns how the process ended, as waitpid tells it.
  int End(int signal);

 private:
  Child(pid_t pid, int output) : pid_(pid), output_(output) {}

  pid_t pid_;
  const int output_;
};

}  // namespace realmkeep::load
