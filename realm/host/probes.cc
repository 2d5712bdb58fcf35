#include "realm/host/probes.h"

#include <algorithm>
#include <utility>

#include "dungeon/script/program.h"

namespace realmkeep {
namespace {

void Respond(const Reply& reply, Reply::Result result) {
  if (reply.on_applied) reply.on_applied(std::move(result));
}

void SetCost(std::string name, const Profile::Cost& cost, proto::admin::ProfileReply::Cost& out) {
  out.set_name(std::move(name));
  out.set_runs(cost.runs);
  out.set_ns(cost.time.count());
}

}  // namespace

void Probes::StartFlightRecorder() {
  if (node_.flight)
    dungeon_.recorder =
        std::make_unique<Recorder>(dungeon_.core, dungeon_.time, node_.flight, node_.flight_memory);
}

void Probes::Record(const proto::admin::RecordRequest& request, Reply reply) {
  const Time now = dungeon_.clock.Read();
  if (request.has_stop()) {
    for (Recording& recording : recordings_) {
      if (recording.token == request.token()) recording.end = now;
    }
    return Respond(reply, proto::InputResult());
  }
  absl::StatusOr<std::shared_ptr<Tape>> tape = TapeFor(request);
  if (!tape.ok()) {
    if (recordings_.empty() && !node_.flight) dungeon_.recorder.reset();
    return Respond(reply, tape.status());
  }
  Recording recording{request.token(), *std::move(tape), now + Milliseconds(request.ms()),
                      std::move(reply)};
  if (request.has_last()) return EndRecording(recording, "");
  if (recordings_.size() == limits::kMaxRecordingsAtOnce) {
    EndRecording(recordings_.front(), "too many others have begun");
    recordings_.erase(recordings_.begin());
  }
  recordings_.push_back(std::move(recording));
}

absl::StatusOr<std::shared_ptr<Tape>> Probes::TapeFor(const proto::admin::RecordRequest& request) {
  std::unique_ptr<Recorder>& recorder = dungeon_.recorder;
  if (recorder == nullptr)
    recorder =
        std::make_unique<Recorder>(dungeon_.core, dungeon_.time, std::nullopt, node_.flight_memory);
  return request.has_last() ? recorder->FlightTape(dungeon_.now())
                            : recorder->BeginTape(dungeon_.now());
}

void Probes::Profile(const proto::admin::ProfileRequest& request, Reply reply) {
  EndProfile();
  profiling_ = std::make_unique<Profiling>(Profiling{
      .end = dungeon_.clock.Read() + Milliseconds(request.ms()), .reply = std::move(reply)});
  dungeon_.core.profile = &profiling_->profile;
}

void Probes::OnFailure(const Output& failure) {
  const DungeonCore& core = dungeon_.core;
  node_.failures.Count(core.name(), failure, node_.telemetry.UnixMs(core.now));
  const script::Program* const program = core.catalog->logic().program.get();
  if (dungeon_.recorder != nullptr && program != nullptr &&
      node_.flight_archive.IsNew(failure, program->fingerprint)) {
    new_failures_.push_back(failure.topic);
  }
}

Time Probes::EndWhatIsDue() {
  const Time now = dungeon_.now();
  std::erase_if(recordings_, [&](const Recording& recording) {
    const bool is_full = recording.tape->is_full();
    if (!is_full && now < recording.end) return false;
    EndRecording(recording, is_full ? fmt::format("it is at its limit of {} MiB",
                                                  limits::kMaxRecordedActivationBytes >> 20)
                                    : "");
    return true;
  });
  if (recordings_.empty() && !node_.flight) dungeon_.recorder.reset();
  if (profiling_ != nullptr && now >= profiling_->end) EndProfile();
  if (now >= archive_at_) ArchiveFailures();

  Time due = new_failures_.empty() ? kNever : archive_at_;
  for (const Recording& recording : recordings_) due = std::min(due, recording.end);
  return profiling_ != nullptr ? std::min(due, profiling_->end) : due;
}

void Probes::EndAll() {
  for (const Recording& recording : std::exchange(recordings_, {}))
    EndRecording(recording, "the dungeon has stopped, or gone to another node");
  EndProfile();
  ArchiveFailures();
}

void Probes::EndRecording(const Recording& recording, std::string_view why_early) {
  proto::InputResult result;
  *result.mutable_recorded() = recording.tape->Copy(dungeon_.now());
  result.mutable_recorded()->set_cut_short(std::string(why_early));
  Respond(recording.reply, std::move(result));
}

void Probes::EndProfile() {
  const std::unique_ptr<Profiling> ended = std::move(profiling_);
  if (ended == nullptr) return;
  dungeon_.core.profile = nullptr;
  proto::InputResult result;
  proto::admin::ProfileReply& costs = *result.mutable_profile();
  for (const auto& [name, cost] : ended->profile.handlers())
    SetCost(name, cost, *costs.add_handlers());
  for (const auto& [file, lines] : ended->profile.lines()) {
    for (const auto& [number, cost] : lines)
      SetCost(fmt::format("{}:{}", file, number), cost, *costs.add_lines());
  }
  Respond(ended->reply, std::move(result));
}

// Failures that come close together share one file.
void Probes::ArchiveFailures() {
  if (new_failures_.empty()) return;
  const Time now = dungeon_.now();
  archive_at_ = now + std::chrono::seconds(1);
  FlightArchive::Entry entry{dungeon_.core.name(), node_.telemetry.UnixMs(now),
                             std::exchange(new_failures_, {})};
  const absl::StatusOr<std::shared_ptr<Tape>> tape = dungeon_.recorder->FlightTape(now);
  if (!tape.ok()) return;
  entry.recording = std::move(*(*tape)->Copy(now).mutable_recording());
  node_.flight_archive.Keep(std::move(entry));
}

}  // namespace realmkeep
