#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "base/net/loop.h"
#include "tools/realm-load/cluster/fleet.h"

namespace realmkeep::load {

// Bots that each give 5 numbered commands a second, answered or not, which the world counts. One
// that is cut off comes back with its token, by any other address, as through a load balancer. They
// play on a thread of their own, and one other thread makes the calls.
class Regulars {
 public:
  struct Options {
    int bots = 0;
    std::vector<std::string> urls;
    // Whether nodes are to die, which undoes the commands that they have not saved.
    bool may_rewind = false;
  };

  struct Count {
    int64_t sent = 0;
    int64_t run = 0;
    int64_t reconnections = 0;
  };

  // Adds to a world the script of their command. A character walks, and now and then goes to some
  // place in one of the square dungeons d0, d1 and so on.
  static void WriteScript(const std::filesystem::path& world, int dungeons, int side);

  explicit Regulars(Options options);
  ~Regulars();

  // Returns once all their characters are saved.
  absl::Status LogIn(const Fleet& fleet);

  // Until each has had a further answer.
  absl::Status AwaitAnswers();

  // Since the last call, the longest that any went without the answer to a command that was due.
  double TakeLongestWaitMs();

  // Ends play, and holds what they sent against what the world has counted. It fails if a command
  // has run twice or out of order, or was lost other than unanswered with its connection, or
  // in a rewind.
  absl::StatusOr<Count> Finish(const Fleet& fleet);

 private:
  class Regular;

  // Runs it on their thread, and waits.
  absl::Status Visit(const std::function<absl::Status()>& work);
  absl::Status AwaitEach(std::string_view what, const std::function<bool(const Regular&)>& holds);

  const Options options_;
  net::Loop loop_;
  std::vector<std::unique_ptr<Regular>> bots_;
  std::thread thread_;
};

}  // namespace realmkeep::load
