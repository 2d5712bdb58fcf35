#include "realm/recorder/flight_archive.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/hash.h"
#include "base/log.h"
#include "base/status.h"
#include "realm/recorder/recording_file.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;

class FlightWriter final : public Actor {
 public:
  FlightWriter(fs::path world, std::shared_ptr<Port> port, FailureTally& tally)
      : world_(std::move(world)), port_(std::move(port)), tally_(tally) {}

  Time RunTurn() override {
    while (const std::unique_ptr<Task> task = port_->Take()) task->Run(*this);
    return kNever;
  }

  void Write(const FlightArchive::Entry& entry) {
    const fs::path path = fs::path(kFolder) / NameOf(entry);
    std::error_code shown_by_the_write;
    fs::create_directory(world_ / kFolder, shown_by_the_write);
    if (const absl::Status written = WriteRecording(world_ / path, entry.recording); !written.ok())
      return Log(Severity::kWarning, "the flight recorder {}", MessageOf(written));
    for (const std::string& line : entry.lines) tally_.NoteRecording(line, path);
    Log(Severity::kInfo, "{}: what led up to the failure at {} is in {}", entry.dungeon,
        entry.lines.front(), (world_ / path).string());
    Prune();
  }

 private:
  static constexpr const char* kFolder = "state/recordings";

  // Names sort by their time.
  static std::string NameOf(const FlightArchive::Entry& entry) {
    constexpr size_t kMostNameBytes = 64;
    std::string dungeon = entry.dungeon.substr(0, kMostNameBytes);
    std::ranges::replace_if(dungeon, [](char c) { return !absl::ascii_isalnum(c); }, '-');
    return fmt::format("{:%Y%m%d-%H%M%S}.{:03}-{}.rec",
                       fmt::gmtime(std::time_t{entry.unix_ms / 1000}), entry.unix_ms % 1000,
                       dungeon);
  }

  // A file that somebody has given a name of their own stays.
  void Prune() const {
    std::error_code error;
    std::set<fs::path> files;
    for (fs::directory_iterator file(world_ / kFolder, error), end; file != end;
         file.increment(error)) {
      const std::string name = file->path().filename();
      if (name.ends_with(".rec") && name.find_first_not_of("0123456789-") == 15 && name[15] == '.')
        files.insert(file->path());
    }
    for (; files.size() > limits::kMaxFlightRecordings; files.erase(files.begin()))
      fs::remove(*files.begin(), error);
  }

  const fs::path world_;
  const std::shared_ptr<Port> port_;
  FailureTally& tally_;
};

// The part in brackets at the end says whose handler it was.
uint64_t WayOf(const std::string& message) {
  const std::string what = message.substr(0, message.rfind(" ("));
  uint64_t way = 1;
  bool is_quoted = true;
  for (const absl::string_view part : absl::StrSplit(what, '"')) {
    is_quoted = !is_quoted;
    if (is_quoted) continue;
    for (const absl::string_view word : absl::StrSplit(part, ' ')) {
      if (std::ranges::none_of(word, absl::ascii_isdigit))
        way = StableHash({word.data(), word.size()}, way);
    }
  }
  return way;
}

}  // namespace

FlightArchive::FlightArchive(fs::path world, Executor& executor, FailureTally& tally) {
  constexpr size_t kLines = 4096;
  if (world.empty()) return;
  seen_ = std::vector<Ways>(kLines);
  writer_ = std::make_shared<Port>(DungeonId::kNone, executor.MakeStrand("recordings"));
  const absl::Status started =
      writer_->strand().Start(std::make_unique<FlightWriter>(std::move(world), writer_, tally));
  if (!started.ok())
    Log(Severity::kWarning, "the flight recorder writes nothing: {}", MessageOf(started));
}

bool FlightArchive::IsNew(const Output& failure, uint64_t scripts) {
  if (seen_.empty()) return false;
  const uint64_t line = StableHash(failure.topic, scripts), way = WayOf(failure.text);
  Ways& seen = seen_[line % seen_.size()];
  if (seen.line.exchange(line) != line) std::ranges::fill(seen.ways, uint64_t{0});
  for (std::atomic<uint64_t>& known : seen.ways) {
    uint64_t found = 0;
    if (known.compare_exchange_strong(found, way)) return true;
    if (found == way) break;
  }
  return false;
}

void FlightArchive::Keep(Entry entry) {
  constexpr size_t kMostWaiting = 8;
  if (writer_->mailbox_size() >= kMostWaiting) return;
  writer_->PostReserved(MakeTask<FlightWriter>(
      [entry = std::move(entry)](FlightWriter& writer) { writer.Write(entry); }));
}

}  // namespace realmkeep
