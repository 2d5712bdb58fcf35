#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "dungeon/border/border.h"
#include "proto/debug.pb.h"

namespace realmkeep {

// Counts the failures of scripts since the node began, by their line. When it is full, it forgets
// the line that has been quiet the longest. Any thread may use it.
class FailureTally {
 public:
  FailureTally();
  ~FailureTally();

  // It never waits, so it is fit for a dungeon's thread. No other call is.
  void Count(std::string_view dungeon, const Output& failure, int64_t unix_ms);

  // Whether no node is known to have had any.
  bool empty();

  void NoteRecording(const std::string& where, const std::string& path);

  // Those of this node alone, which has that name.
  proto::admin::ErrorsReply Own(const std::string& node);
  // What another has last told of its own. It outlasts that node.
  void SetForeign(uint32_t boot, proto::admin::ErrorsReply errors);
  // Of all nodes together.
  proto::admin::ErrorsReply All(const std::string& node);

 private:
  using Line = proto::admin::ErrorsReply::Line;
  struct Inbox;

  // Needs the lock.
  void EmptyInbox();

  // A dungeon that finds the lock taken leaves its failure here, for whoever takes it next.
  const std::unique_ptr<Inbox> inbox_;
  std::mutex mutex_;
  std::map<std::string, Line> lines_;
  std::map<uint32_t, proto::admin::ErrorsReply> foreign_;
};

}  // namespace realmkeep
