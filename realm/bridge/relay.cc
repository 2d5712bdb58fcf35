#include "realm/bridge/relay.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <variant>

#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/report/trace_event_json.h"

namespace realmkeep::bridge {
namespace {

// A request is dropped by a node whose bridge has not begun, or that takes itself for the speaker.
constexpr Milliseconds kRequestPatience{500};
constexpr Milliseconds kHandoverPatience{2000};
constexpr Milliseconds kLeavingPatience{1000};

}  // namespace

Notice TakeNotice(Feed::Item& record) {
  if (auto* const notice = std::get_if<Notice>(&record.what)) return std::move(*notice);
  const auto& event = std::get<TraceEvent>(record.what);
  return {std::string(NameOf(event.kind)), ToJson(event).text()};
}

Relay::Relay(RealmCore& realm) : realm_(realm) {
  if (cluster_ == nullptr) return;
  cluster_->Listen(Cluster::Topic::kBridge, [this](uint32_t from, std::string note) {
    const std::lock_guard lock(mutex_);
    notes_.emplace_back(from, std::move(note));
  });
}

Relay::~Relay() {
  if (cluster_ != nullptr) cluster_->Listen(Cluster::Topic::kBridge, nullptr);
}

void Relay::Work() {
  if (cluster_ == nullptr) return;
  FindSpeaker();
  std::unique_lock lock(mutex_);
  const auto notes = std::exchange(notes_, {});
  lock.unlock();
  for (const auto& [from, bytes] : notes) {
    proto::BridgeNote note;
    if (!note.ParseFromString(bytes)) continue;
    if (note.has_request() && from == speaker_) Answer(from);
    if (note.has_batch()) Accept(from, note.batch());
    if (note.has_run()) run_ = note.run();
  }
  if (is_speaker() || speaker_ == 0) NoteEmpty();
}

void Relay::FindSpeaker() {
  std::optional<std::pair<bool, uint32_t>> first;
  for (const Cluster::Member& member : cluster_->Members()) {
    const proto::NodeRecord& node = member.record;
    if (node.state() == proto::NodeRecord::FENCED) continue;
    if (node.boot() != self_) sources_.try_emplace(node.boot());
    const std::pair rank(node.state() == proto::NodeRecord::DRAINING, node.boot());
    if (!first || rank < *first) first = rank;
  }
  std::erase_if(sources_, [this](const auto& entry) { return !cluster_->IsLive(entry.first); });
  // The last node is fenced as it stops, and still has to say so.
  if (!first || first->second == speaker_) return;
  last_speaker_ = std::exchange(speaker_, first->second);
  speaker_since_ = realm_.node.clock->Now();
}

// Each source's share is such that all of them together cannot overfill the speaker's feed.
void Relay::Answer(uint32_t asker) {
  Telemetry& telemetry = realm_.node.telemetry;
  const size_t shares = 4 * std::max<size_t>(sources_.size(), 2);
  proto::BridgeNote note;
  Batch& batch = *note.mutable_batch();
  batch.set_dropped(TakeDropped());
  for (size_t count = 0, bytes = 0;
       count < limits::kMaxFeedRecords / shares && bytes < limits::kMaxFeedBytes / shares;
       ++count) {
    std::optional<Feed::Item> record = telemetry.events.Pop();
    if (!record) break;
    Notice notice = TakeNotice(*record);
    bytes += notice.json.size();
    Batch::Event& event = *batch.add_events();
    event.set_time_ms(record->unix_ms);
    event.set_dungeon(record->dungeon);
    event.set_kind(notice.kind);
    event.set_json(std::move(notice.json));
    event.set_is_scripts(notice.is_scripts);
    ++telemetry.sent;
  }
  const std::shared_ptr<const Catalog> catalog = realm_.state.catalog();
  for (const BridgeFunction& function : catalog->logic().bridge_functions) {
    if (function.kind != BridgeFunction::kSweep || function.cost->runs == 0) continue;
    Batch::Sweep& sweep = *batch.add_sweeps();
    sweep.set_name(function.name);
    sweep.set_runs(function.cost->runs);
    sweep.set_busy_us(function.cost->busy_us);
    sweep.set_failures(function.cost->failures);
  }
  Tell(asker, note);
  // The speaker has asked again, so it has had the batch before this one.
  if (batch.events().empty()) NoteEmpty();
}

void Relay::Fetch() {
  if (realm_.node.telemetry.CountBridge().depth > limits::kMaxFeedRecords / 4) return;
  const Time now = realm_.node.clock->Now();
  for (auto& [node, source] : sources_) {
    if (now < source.due) continue;
    source.due = now + kRequestPatience;
    proto::BridgeNote note;
    note.mutable_request();
    Tell(node, note);
  }
}

void Relay::Accept(uint32_t from, const Batch& batch) {
  dropped_elsewhere_ += batch.dropped();
  for (const Batch::Event& event : batch.events()) {
    realm_.node.telemetry.events.Push(
        {event.time_ms(), event.dungeon(), Notice{event.kind(), event.json(), event.is_scripts()}});
  }
  if (const auto source = sources_.find(from); source != sources_.end())
    source->second = {.sweeps = batch.sweeps()};
}

uint64_t Relay::TakeDropped() {
  const uint64_t here = realm_.node.telemetry.events.dropped();
  return here - std::exchange(dropped_here_, here) + std::exchange(dropped_elsewhere_, 0);
}

Relay::Batch::Sweep Relay::CostOf(const std::string& sweep) const {
  Batch::Sweep sum;
  for (const auto& [node, source] : sources_) {
    for (const Batch::Sweep& cost : source.sweeps) {
      if (cost.name() != sweep) continue;
      sum.set_runs(sum.runs() + cost.runs());
      sum.set_busy_us(sum.busy_us() + cost.busy_us());
      sum.set_failures(sum.failures() + cost.failures());
    }
  }
  return sum;
}

void Relay::HandOver(const Run& run) {
  proto::BridgeNote note;
  *note.mutable_run() = run;
  Tell(speaker_, note);
}

bool Relay::AwaitsRun() const {
  return !run_ && sources_.contains(last_speaker_) &&
         realm_.node.clock->Now() < speaker_since_ + kHandoverPatience;
}

void Relay::NoteEmpty() {
  const std::lock_guard lock(mutex_);
  ++times_empty_;
  emptied_.notify_all();
}

// The first time may have begun before this call.
void Relay::AwaitFetch() {
  if (cluster_ == nullptr) return;
  std::unique_lock lock(mutex_);
  emptied_.wait_for(lock, kLeavingPatience,
                    [this, before = times_empty_] { return times_empty_ >= before + 2; });
}

void Relay::Tell(uint32_t node, const proto::BridgeNote& note) {
  cluster_->Tell(node, Cluster::Topic::kBridge, Serialized(note));
}

}  // namespace realmkeep::bridge
