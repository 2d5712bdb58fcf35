#include "realm/telemetry/failure_tally.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/limits.h"
#include "dungeon/border/failure.h"
#include "task/owning_queue.h"

namespace realmkeep {
namespace {

using proto::admin::ErrorsReply;
using FailingLines = std::map<std::string, ErrorsReply::Line>;

void Merge(ErrorsReply::Line line, FailingLines& lines) {
  ErrorsReply::Line& sum = lines[line.latest().where()];
  if (line.last_ms() >= sum.last_ms()) sum.Swap(&line);
  if (line.count() == 0) return;
  sum.set_count(sum.count() + line.count());
  sum.set_first_ms(std::min(sum.first_ms(), line.first_ms()));
  if (!sum.recording().empty()) return;
  sum.set_recording(line.recording());
  sum.set_recording_node(line.recording_node());
}

}  // namespace

struct FailureTally::Inbox : OwningQueue<Line> {};

FailureTally::FailureTally() : inbox_(std::make_unique<Inbox>()) {}
FailureTally::~FailureTally() = default;

void FailureTally::Count(std::string_view dungeon, const Output& failure, int64_t unix_ms) {
  auto line = std::make_unique<Line>();
  *line->mutable_latest() = ScriptFailureOf(failure);
  line->set_dungeon(std::string(dungeon));
  line->set_count(1);
  line->set_first_ms(unix_ms);
  line->set_last_ms(unix_ms);
  inbox_->Push(std::move(line));
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) EmptyInbox();
}

// Others may be adding all the while, and a dungeon must not be kept at their work.
void FailureTally::EmptyInbox() {
  constexpr int kMostAtOnce = 1024;
  const auto last_ms = [](const auto& entry) { return entry.second.last_ms(); };
  for (int taken = 0; taken < kMostAtOnce; ++taken) {
    const std::unique_ptr<Line> line = inbox_->Pop();
    if (line == nullptr) return;
    Merge(std::move(*line), lines_);
    if (lines_.size() > limits::kMaxFailingLines)
      lines_.erase(std::ranges::min_element(lines_, {}, last_ms));
  }
}

bool FailureTally::empty() {
  const std::lock_guard lock(mutex_);
  EmptyInbox();
  return lines_.empty() && foreign_.empty();
}

void FailureTally::NoteRecording(const std::string& where, const std::string& path) {
  const std::lock_guard lock(mutex_);
  EmptyInbox();
  if (const auto found = lines_.find(where); found != lines_.end())
    found->second.set_recording(path);
}

ErrorsReply FailureTally::Own(const std::string& node) {
  const std::lock_guard lock(mutex_);
  EmptyInbox();
  ErrorsReply errors;
  for (const auto& [where, counted] : lines_) {
    Line& line = *errors.add_lines() = counted;
    line.set_node(node);
    if (!line.recording().empty()) line.set_recording_node(node);
  }
  return errors;
}

void FailureTally::SetForeign(uint32_t boot, ErrorsReply errors) {
  constexpr size_t kMostNodes = 64;
  const std::lock_guard lock(mutex_);
  foreign_[boot] = std::move(errors);
  if (foreign_.size() > kMostNodes) foreign_.erase(foreign_.begin());
}

ErrorsReply FailureTally::All(const std::string& node) {
  FailingLines sums;
  const ErrorsReply own = Own(node);
  for (const Line& line : own.lines()) Merge(line, sums);
  const std::lock_guard lock(mutex_);
  for (const auto& [boot, errors] : foreign_) {
    for (const Line& line : errors.lines()) Merge(line, sums);
  }
  ErrorsReply all;
  for (auto& [where, line] : sums) *all.add_lines() = std::move(line);
  std::ranges::sort(*all.mutable_lines(), std::greater(), &Line::last_ms);
  return all;
}

}  // namespace realmkeep
