#include "realm/bridge/bridge.h"

#include <deque>
#include <thread>

#include "base/log.h"
#include "base/version.h"
#include "realm/bridge/boards.h"
#include "realm/bridge/commands.h"
#include "realm/bridge/relay.h"
#include "realm/bridge/uplink.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

constexpr int kWireVersion = 1;
// The writer looks for work this often, so that emitting never has to wake it.
constexpr Milliseconds kPause{25};
constexpr Milliseconds kFirstRetry{50};
constexpr Milliseconds kLastRetry{limits::kMaxBridgeRetryMs};
// How long a new connection waits for the producers of its boards.
constexpr Milliseconds kGreetingPatience{2000};
constexpr size_t kBatchBytes = size_t{64} << 10;
// How long the reader has to take the last lines of a node that hands the connection over.
constexpr Milliseconds kFarewellPatience{500};

class SocketBridge final : public Bridge {
 public:
  SocketBridge(RealmCore& realm, Options options)
      : realm_(realm), telemetry_(realm.node.telemetry), options_(std::move(options)) {}

  ~SocketBridge() override {
    stopping_ = true;
    uplink_.Interrupt();
    if (thread_.joinable()) thread_.join();
  }

  absl::Status Launch() {
    RK_ASSIGN_OR_RETURN(thread_, StartThread("bridge", [this] { Run(); }));
    return absl::OkStatus();
  }

  void Leave() override { relay_.AwaitFetch(); }

 private:
  struct Line {
    std::string text;
    // It came from the feed. Only such a line is counted, and outlasts its connection.
    bool is_fed = false;
  };

  Time Now() const { return realm_.node.clock->Now(); }

  void Run() {
    YieldToPlay();
    while (AwaitTurn()) {
      Speak();
      if (!stopping_) HandOver();
    }
    if (const uint64_t left = telemetry_.CountBridge().depth; left > 0) {
      Log(Severity::kWarning, "bridge: events left unsent: {}", left);
    }
  }

  // Until this node is to speak for the realm. False if it stops first.
  bool AwaitTurn() {
    for (; !stopping_; uplink_.Wait(kPause, /*wants_room=*/false)) {
      if (!IsSpeaker() || relay_.AwaitsRun()) continue;
      const std::optional<bridge::Relay::Run> run = relay_.TakeRun();
      started_ms_ = run ? run->started_ms() : telemetry_.UnixMs(Now());
      epoch_ = std::max(epoch_, run ? run->epoch() : 0);
      number_ = sent_ = run ? run->sent() : 0;
      return true;
    }
    return false;
  }

  bool IsSpeaker() {
    relay_.Work();
    return relay_.is_speaker();
  }

  // Lines that could not be written count as sent, so the reader finds them missing.
  void HandOver() {
    telemetry_.sent += std::exchange(lines_, {}).size();
    bridge::Relay::Run run;
    run.set_started_ms(started_ms_);
    run.set_epoch(epoch_);
    run.set_sent(number_);
    relay_.HandOver(run);
  }

  void Speak() {
    for (Duration retry = kFirstRetry; !stopping_ && IsSpeaker();) {
      const Time began = Now();
      absl::Status end = uplink_.Connect(options_.address, kLastRetry);
      if (end.ok()) end = Converse();
      if (stopping_) break;
      if (!relay_.is_speaker()) {
        uplink_.Finish(kFarewellPatience);
        return HangUp();
      }
      if (uplink_.is_open() || (epoch_ == 0 && retry == kFirstRetry)) {
        troubles_.Report(
            "bridge", fmt::format("{}: {}; it will keep trying", options_.address, MessageOf(end)),
            Now());
      }
      // One that accepts and hangs up at once is tried no more often than one that is absent.
      if (uplink_.is_open() && Now() - began > kLastRetry / 4) retry = kFirstRetry;
      HangUp();
      Rest(retry);
      retry = std::min<Duration>(2 * retry, kLastRetry);
    }
  }

  // A paused node may have been fenced, and must not take the connection from its successor.
  void Rest(Duration span) {
    const Time end = Now() + span;
    while ((Now() < end || realm_.node.is_paused()) && !stopping_ && IsSpeaker()) {
      uplink_.Wait(kPause, /*wants_room=*/false);
    }
  }

  void HangUp() {
    uplink_.Close();
    telemetry_.connected = false;
    std::erase_if(lines_, [](const Line& line) { return !line.is_fed; });
    written_ = 0;
    input_.clear();
    is_skipping_ = false;
  }

  absl::Status Converse() {
    ++epoch_;
    ++telemetry_.connects;
    telemetry_.connected = true;
    Greet();
    for (Time progress = Now();;) {
      const bool is_relieved = !IsSpeaker(), is_last = stopping_ || is_relieved;
      inbox_.Collect();
      // A reader that takes no answers is given no more to ask for.
      if (lines_.size() < limits::kMaxFeedRecords) RK_RETURN_IF_ERROR(Listen());
      if (lines_.empty() && is_relieved) return absl::OkStatus();
      if (lines_.empty()) Gather();
      if (lines_.empty() && is_last) return SignOff();
      const bool is_idle = lines_.empty();
      absl::StatusOr<size_t> taken = Write();
      if (taken.ok() && (is_idle || *taken > 0)) progress = Now();
      if (Now() - progress > Milliseconds(limits::kMaxBridgeStallMs)) {
        taken = Unavailable("it has read nothing for {} s", limits::kMaxBridgeStallMs / 1000);
      }
      if (!taken.ok()) {
        ++telemetry_.write_errors;
        return taken.status();
      }
      if (*taken > 0 && (is_last || *taken >= kBatchBytes)) continue;
      if (is_last) return absl::OkStatus();
      uplink_.Wait(kPause, /*wants_room=*/!lines_.empty());
    }
  }

  // Tells the reader that this run has no more events, so it need not suspect a loss.
  absl::Status SignOff() {
    AddOwnEvent("shutdown", Json::Object({{"sent", number_}}).text());
    return Write().status();
  }

  // Puts the hello and every board before the events that the last connection left.
  void Greet() {
    inbox_.Collect();
    boards_.Refresh();
    boards_.Produce(Now());
    for (const Time end = Now() + kGreetingPatience; Now() < end && !stopping_;) {
      inbox_.Collect();
      if (boards_.AreAllReady()) break;
      std::this_thread::sleep_for(Milliseconds(1));
    }
    boards_.StopWaiting();
    const std::vector<std::string> names = boards_.Names();
    std::vector<Line> greeting{
        {Json::Object({{"type", "hello"},
                       {"protocol", kWireVersion},
                       {"realm", options_.realm_name},
                       {"version", std::string(Version())},
                       {"started_ms", started_ms_},
                       {"epoch", epoch_},
                       {"sent", sent_},
                       {"boards", Json::Array(std::vector<Json>(names.begin(), names.end()))}})
             .text()}};
    for (std::string& line : boards_.TakeLines()) greeting.push_back({std::move(line)});
    lines_.insert(lines_.begin(), greeting.begin(), greeting.end());
  }

  absl::Status Listen() {
    RK_RETURN_IF_ERROR(uplink_.Read(input_));
    size_t begin = 0;
    for (size_t end = 0; (end = input_.find('\n', begin)) != input_.npos; begin = end + 1) {
      const std::string_view line = std::string_view(input_).substr(begin, end - begin);
      if (!std::exchange(is_skipping_, false) && line.find_first_not_of(" \r") != line.npos) {
        Hear(line);
      }
    }
    input_.erase(0, begin);
    if (input_.size() > limits::kMaxBridgeCommandBytes) {
      if (!std::exchange(is_skipping_, true)) Hear(input_);
      input_.clear();
    }
    return absl::OkStatus();
  }

  void Hear(std::string_view line) {
    ++telemetry_.received;
    commands_.Hear(line, [this, epoch = epoch_](std::string answer) {
      if (epoch == epoch_) AddOwnEvent("command", std::move(answer));
    });
  }

  void Gather() {
    relay_.Fetch();
    if (const uint64_t dropped = relay_.TakeDropped(); dropped > 0) {
      AddOwnEvent("gap", Json::Object({{"dropped", dropped}}).text());
      boards_.Refresh();
    }
    boards_.Produce(Now());
    for (std::string& line : boards_.TakeLines()) lines_.push_back({std::move(line)});
    for (size_t bytes = 0; bytes < kBatchBytes; bytes += lines_.back().text.size()) {
      std::optional<Feed::Item> record = telemetry_.events.Pop();
      if (!record) break;
      lines_.push_back({Describe(*std::move(record), ++number_), /*is_fed=*/true});
    }
  }

  void AddOwnEvent(std::string kind, std::string json) {
    lines_.push_back({Describe(
        {realm_.node.telemetry.UnixMs(Now()), "", Notice{std::move(kind), std::move(json)}},
        nullptr)});
  }

  static std::string Describe(Feed::Item record, const Json& number) {
    const Notice notice = bridge::TakeNotice(record);
    return Json::Object({{"type", "event"},
                         {"kind", notice.kind},
                         {"source", notice.is_scripts ? "script" : "realm"},
                         {"number", number},
                         {"time_ms", record.unix_ms},
                         {"dungeon", record.dungeon.empty() ? Json(nullptr) : record.dungeon},
                         {"data", Json::Verbatim(notice.json)}})
        .text();
  }

  absl::StatusOr<size_t> Write() {
    if (lines_.empty()) return 0;
    std::string bytes;
    for (const Line& line : lines_) {
      if (bytes.size() > written_ + 2 * kBatchBytes) break;
      bytes.append(line.text).append("\n");
    }
    RK_ASSIGN_OR_RETURN(const size_t taken,
                        uplink_.Write(std::string_view(bytes).substr(written_)));
    for (written_ += taken; !lines_.empty() && written_ > lines_.front().text.size();) {
      written_ -= lines_.front().text.size() + 1;
      if (lines_.front().is_fed) {
        ++sent_;
        ++telemetry_.sent;
      }
      lines_.pop_front();
    }
    return taken;
  }

  RealmCore& realm_;
  Telemetry& telemetry_;
  const Options options_;
  bridge::Uplink uplink_;
  bridge::Inbox inbox_{realm_};
  bridge::Relay relay_{realm_};
  bridge::Boards boards_{realm_, inbox_, relay_, options_.realm_name};
  bridge::Commands commands_{realm_, inbox_, options_.secret};
  ThrottledLog troubles_{Severity::kWarning};

  // Names the run, which in a cluster may pass from node to node.
  int64_t started_ms_ = 0;
  // Counts connections, so that what comes late for one is not given to the next.
  uint64_t epoch_ = 0;
  // Of the last event, and of the last that was written.
  uint64_t number_ = 0;
  uint64_t sent_ = 0;
  std::deque<Line> lines_;
  // Bytes of the first line.
  size_t written_ = 0;
  std::string input_;
  // The rest of a line that is too long.
  bool is_skipping_ = false;

  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Bridge>> Bridge::Start(RealmCore& realm, Options options) {
  auto bridge = std::make_unique<SocketBridge>(realm, std::move(options));
  RK_RETURN_IF_ERROR(bridge->Launch());
  return bridge;
}

}  // namespace realmkeep
