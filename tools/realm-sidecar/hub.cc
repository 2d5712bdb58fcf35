#include "tools/realm-sidecar/hub.h"

#include <algorithm>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep::sidecar {
namespace {

constexpr uint64_t kWireVersion = 1;
constexpr size_t kMostPeers = 128;
constexpr size_t kMostLineBytes = size_t{32} << 20;
constexpr size_t kMostChartedDungeons = 12;
constexpr Milliseconds kCommitPause{100};
constexpr Milliseconds kLongestSilence{5000};

Document Refusal(std::string why) { return {{"ok", false}, {"error", std::move(why)}}; }

std::string GapOf(const Json& dropped) {
  return Json::Object({{"type", "event"},
                       {"kind", "gap"},
                       {"source", "sidecar"},
                       {"number", nullptr},
                       {"time_ms", UnixMs()},
                       {"dungeon", nullptr},
                       {"data", Json::Object({{"dropped", dropped}})}})
      .text();
}

// The load of all dungeons together, and of the busiest.
Json SampleOf(const Document& snapshot) {
  std::vector<std::pair<double, std::string>> loads;
  double total = 0;
  for (const Document& dungeon : MemberOf(snapshot, "data")) {
    total += loads.emplace_back(NumberIn<double>(dungeon, "load"), TextIn(dungeon, "name")).first;
  }
  std::ranges::sort(loads, std::greater());
  loads.resize(std::min(loads.size(), kMostChartedDungeons));
  Json busiest = Json::Object();
  for (const auto& [load, name] : loads) busiest.Add(name, Json::Exact(load));
  return Json::Object({{"time_ms", NumberIn(snapshot, "time_ms")},
                       {"total", Json::Exact(total)},
                       {"dungeons", busiest}});
}

}  // namespace

// Cuts a connection's bytes into lines.
class Hub::Peer final : public net::Party {
 public:
  Peer(Hub& hub, uint64_t epoch) : hub_(hub), epoch_(epoch) {}

  void OnMessage(std::string_view bytes) override {
    for (size_t end = 0; (end = bytes.find('\n')) != bytes.npos; bytes.remove_prefix(end + 1)) {
      line_.append(bytes.substr(0, end));
      // Any page in a browser can post to this port, but it cannot choose the first line.
      if (std::exchange(is_first_, false) && line_.ends_with(" HTTP/1.1\r")) {
        hub_.Complain("a request in HTTP came to --bridge; the page is at --http");
        return hub_.Close(epoch_);
      }
      hub_.Hear(epoch_, line_);
      line_.clear();
    }
    const size_t most = hub_.realm_ == epoch_ ? kMostLineBytes : 2 * limits::kMaxBridgeCommandBytes;
    if (line_.append(bytes).size() <= most) return;
    hub_.Complain(fmt::format("a line of over {} bytes has ended its connection", most));
    hub_.Close(epoch_);
  }

  // One who has asked may still be waiting to read.
  void OnEndOfInput() override {
    const auto is_mine = [this](const auto& entry) { return entry.second.peer == epoch_; };
    if (std::ranges::none_of(hub_.askers_, is_mine)) return hub_.Close(epoch_);
    hub_.leaving_.insert(epoch_);
  }

  void OnClosed(std::string_view why) override { hub_.OnClosed(epoch_, why); }

 private:
  Hub& hub_;
  const uint64_t epoch_;
  std::string line_;
  bool is_first_ = true;
};

std::shared_ptr<net::Party> Hub::Greet(const net::Caller& caller) {
  if (wires_.size() >= kMostPeers) return nullptr;
  wires_[++epochs_] = caller.wire;
  return std::make_shared<Peer>(*this, epochs_);
}

Hub::Contact Hub::contact() const {
  if (has_realm()) return silence() > kLongestSilence ? Contact::kSilent : Contact::kLive;
  return archive_.mark.started_ms == 0 ? Contact::kStopped : Contact::kLost;
}

std::optional<Duration> Hub::silence() const {
  return heard_ ? std::optional<Duration>(net::Loop::Now() - *heard_) : std::nullopt;
}

void Hub::OnClosed(uint64_t peer, std::string_view why) {
  wires_.erase(peer);
  leaving_.erase(peer);
  // The end of an old connection may come after the hello of a new one.
  if (peer != realm_) return;
  Log(Severity::kInfo, "the realm is gone: {}", why);
  realm_ = 0;
  FailAskers();
}

void Hub::Hear(uint64_t peer, std::string_view line) {
  if (!wires_.contains(peer) || line.find_first_not_of(" \r") == line.npos) return;
  Document message = ParseObject(line);
  const std::string type = TextIn(message, "type");
  if (type == "hello") return Welcome(peer, message);
  if (peer != realm_) {
    if (type == "command") return Relay(peer, std::move(message));
    return Write(peer, Refusal(R"(a line must be one JSON object whose "type" is "command")"));
  }
  if (message.is_null()) return Complain("the realm sent a line that is no JSON object");
  // A later realm may have more types.
  if (type == "event") AfterWrite(KeepEvent(message, line));
  if (type == "snapshot") AfterWrite(KeepSnapshot(message, line));
}

void Hub::AfterWrite(const absl::Status& written) {
  if (!written.ok()) {
    Complain(fmt::format("cannot write to the database: {}", MessageOf(storage_ = written)));
  }
  if (!std::exchange(has_changes_, true)) commit_.After(kCommitPause, [this] { Commit(); });
}

void Hub::Commit() {
  has_changes_ = false;
  storage_ = archive_.Commit();
  if (!storage_.ok()) Complain(fmt::format("cannot save: {}", MessageOf(storage_)));
}

void Hub::Welcome(uint64_t peer, const Document& hello) {
  if (NumberIn(hello, "protocol") != kWireVersion) {
    Complain(fmt::format("a realm speaks protocol {}, and this sidecar {}",
                         NumberIn(hello, "protocol"), kWireVersion));
    return Close(peer);
  }
  if (const uint64_t old = std::exchange(realm_, peer); old != peer) Close(old);
  FailAskers();
  Log(Severity::kInfo, "{} has connected", Printable(TextIn(hello, "realm")));
  heard_ = net::Loop::Now();
  started_ms_ = NumberIn(hello, "started_ms");
  AfterWrite(MarkLosses(NumberIn(hello, "sent")));
}

absl::Status Hub::KeepSnapshot(const Document& snapshot, std::string_view line) {
  const std::string board = TextIn(snapshot, "board");
  if (board.empty()) return absl::OkStatus();
  archive_.PutSnapshot(board, line);
  if (board == "realm") heard_ = net::Loop::Now();
  if (board == "dungeons") return archive_.AddLoad(SampleOf(snapshot).text());
  const Document& listed = MemberOf(MemberOf(snapshot, "data"), "boards");
  if (board != "realm" || !listed.is_array()) return absl::OkStatus();
  std::vector<std::string> boards{board};
  for (const Document& name : listed) {
    if (name.is_string()) boards.push_back(name.get<std::string>());
  }
  return archive_.KeepOnlyBoards(boards);
}

absl::Status Hub::KeepEvent(const Document& event, std::string_view line) {
  const std::string kind = TextIn(event, "kind");
  if (kind == "command" && TextIn(event, "source") == "realm") {
    Document answer = MemberOf(event, "data");
    if (const auto asker = askers_.extract(NumberIn(answer, "id"))) Answer(asker.mapped(), answer);
    // What a command returns is for the one who knew the secret, and not for the page.
    Document record = event;
    record["data"] = {{"name", TextIn(answer, "name")}, {"ok", MemberOf(answer, "ok")}};
    return archive_.AddEvent(kind, JsonOf(record).text());
  }

  if (kind == "shutdown" && TextIn(event, "source") == "realm") {
    RK_RETURN_IF_ERROR(MarkLosses(NumberIn(MemberOf(event, "data"), "sent")));
    archive_.mark = {};
  } else if (const uint64_t number = NumberIn(event, "number"); number != 0) {
    RK_RETURN_IF_ERROR(MarkLosses(number - 1));
    archive_.mark.number = number;
  }
  return archive_.AddEvent(kind, line);
}

// The realm counts as sent what a sidecar that was killed had not saved yet. And of a run whose end
// was not heard, nobody knows how much it had left to tell.
absl::Status Hub::MarkLosses(uint64_t sent) {
  Archive::Mark& mark = archive_.mark;
  if (mark.started_ms != started_ms_) {
    if (mark.started_ms != 0) RK_RETURN_IF_ERROR(archive_.AddEvent("gap", GapOf(nullptr)));
    mark = {started_ms_, 0};
  }
  if (sent <= mark.number) return absl::OkStatus();
  return archive_.AddEvent("gap", GapOf(sent - std::exchange(mark.number, sent)));
}

void Hub::Relay(uint64_t peer, Document command) {
  Asker asker{peer, command["id"]};
  command["id"] = ++commands_;
  if (!has_realm()) return Answer(asker, Refusal("no realm is connected"));
  if (askers_.size() >= limits::kMaxBridgeCommands) {
    return Answer(asker, Refusal("too many commands are under way"));
  }
  if (JsonOf(command).text().size() > limits::kMaxBridgeCommandBytes) {
    return Answer(asker,
                  Refusal(fmt::format("a line may have {} bytes", limits::kMaxBridgeCommandBytes)));
  }
  askers_[commands_] = std::move(asker);
  Write(realm_, command);
}

void Hub::Answer(const Asker& asker, Document answer) {
  answer["id"] = asker.id;
  Write(asker.peer, answer);
  const auto is_same = [&](const auto& entry) { return entry.second.peer == asker.peer; };
  if (leaving_.contains(asker.peer) && std::ranges::none_of(askers_, is_same)) Close(asker.peer);
}

void Hub::FailAskers() {
  while (!askers_.empty()) {
    Answer(askers_.extract(askers_.begin()).mapped(),
           Refusal("the realm went away, so the command may or may not have run"));
  }
}

void Hub::Write(uint64_t peer, const Document& line) {
  const auto found = wires_.find(peer);
  const std::shared_ptr<net::Wire> wire = found != wires_.end() ? found->second.lock() : nullptr;
  if (wire != nullptr) wire->Write(JsonOf(line).text() + '\n', net::Wire::kReliable);
}

void Hub::Close(uint64_t peer) {
  const auto found = wires_.find(peer);
  if (found == wires_.end()) return;
  if (const std::shared_ptr<net::Wire> wire = found->second.lock()) wire->Close();
  OnClosed(peer, "its connection has ended");
}

void Hub::Complain(std::string_view what) { troubles_.Report("bridge", what, net::Loop::Now()); }

}  // namespace realmkeep::sidecar
