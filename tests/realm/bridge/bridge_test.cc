// A realm on real threads, with a bridge to a reader that the test works by hand.

#include "realm/bridge/bridge.h"

#include <gmock/gmock.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "dungeon/core.h"
#include "proto/value.pb.h"
#include "realm/bridge/uplink.h"
#include "realm/store/memory_store.h"
#include "realm/trial/rig.h"
#include "tests/base/captured_log.h"

namespace realmkeep {
namespace {

using nlohmann::json;
using testing::ElementsAre;

TEST(FeedTest, DropsItsOldestWhenFullByCountOrByBytes) {
  Feed feed(/*most_items=*/3);
  for (int i = 0; i < 5; ++i) feed.Push({.unix_ms = i});
  EXPECT_EQ(feed.dropped(), 2);
  EXPECT_EQ(feed.Pop()->unix_ms, 2);
  for (int i = 5; i < 7; ++i)
    feed.Push({i, "", Notice{"", std::string(limits::kMaxFeedBytes / 2, ' ')}});
  EXPECT_EQ(feed.Pop()->unix_ms, 6);
  EXPECT_FALSE(feed.Pop());
  EXPECT_EQ(feed.pushed(), feed.dropped() + 2);
}

class BridgeTest : public testing::Test {
 protected:
  void SetUp() override {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* const untyped = reinterpret_cast<sockaddr*>(&address);
    ASSERT_EQ(bind(door_.number(), untyped, size), 0);
    ASSERT_EQ(getsockname(door_.number(), untyped, &size), 0);

    RealmSetup setup = trial::ThreadedSetup(std::make_shared<MemoryStore>());
    setup.threads = 1;
    setup.reports_events = true;
    realm_ = trial::Boot(setup, {.author = [this](trial::Content& content) { Author(content); }})
                 .value();
    const std::string where = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
    bridge_ = Bridge::Start(*realm_, {where, "sesame", "Test"}).value();
  }

  void Author(trial::Content& content) {
    content.Place("hall", {}, {});
    const auto count = [](DungeonCore& core, const proto::Value& /*argument*/) {
      proto::Value value;
      value.set_integer(std::ssize(core.Objects()));
      return value;
    };
    const auto nothing = [](DungeonCore& /*core*/, const proto::Value& /*argument*/) {
      proto::Value value;
      value.mutable_table();
      return value;
    };
    const auto make = [](DungeonCore& core, const proto::Value& argument) {
      if (argument.table().keys_size() > 0) throw std::runtime_error("no arguments, please");
      core.Spawn("", Position()).IgnoreError();
      return proto::Value();
    };
    content.logic.bridge_functions = {
        {BridgeFunction::kBoard, "census", "hall", std::chrono::hours(1), count},
        {BridgeFunction::kBoard, "vacancies", "hall", std::chrono::hours(1), nothing},
        {BridgeFunction::kSweep, "growth", "hall", Milliseconds(5), count},
        {BridgeFunction::kCommand, "make", "hall", {}, make}};
  }

  void Accept() {
    ASSERT_EQ(listen(door_.number(), 1), 0);
    line_ = bridge::Descriptor();
    line_ = bridge::Descriptor(accept(door_.number(), nullptr, nullptr));
    input_.clear();
  }

  json Next() {
    while (input_.find('\n') == input_.npos) {
      pollfd ready{line_.number(), POLLIN};
      char bytes[4096];
      const ssize_t size =
          poll(&ready, 1, 60'000) == 1 ? read(line_.number(), bytes, sizeof(bytes)) : 0;
      if (size <= 0) throw std::runtime_error("no line came");
      input_.append(bytes, size);
    }
    const size_t end = input_.find('\n');
    json line = json::parse(input_.substr(0, end));
    input_.erase(0, end + 1);
    return line;
  }

  json NextEvent(const std::string& kind) {
    json line;
    while (line["kind"] != kind) line = Next();
    return line;
  }

  json Ask(const std::string& line) {
    EXPECT_EQ(write(line_.number(), (line + '\n').data(), line.size() + 1), line.size() + 1);
    return NextEvent("command")["data"];
  }

  void Emit(uint64_t count) {
    for (uint64_t i = 0; i < count; ++i)
      realm_->node.telemetry.Emit({"tick", std::to_string(emitted_++)});
  }

  CapturedLog log_;
  const bridge::Descriptor door_{socket(AF_INET, SOCK_STREAM, 0)};
  bridge::Descriptor line_;
  std::string input_;
  uint64_t emitted_ = 0;
  std::unique_ptr<RealmCore> realm_;
  std::unique_ptr<Bridge> bridge_;
};

TEST_F(BridgeTest, EveryConnectionBeginsWithHelloAndEveryBoard) {
  Emit(1);
  for (const int epoch : {1, 2}) {
    Accept();
    const json hello = Next();
    EXPECT_EQ(hello["type"], "hello");
    EXPECT_EQ(hello["epoch"], epoch);
    EXPECT_EQ(hello["sent"], epoch - 1);
    std::vector<std::string> boards;
    for (int i = 0; i < 4; ++i) boards.push_back(Next()["board"]);
    EXPECT_THAT(boards, ElementsAre("census", "dungeons", "online", "realm"));
    EXPECT_EQ(Next()["data"], json::array());
    if (epoch == 2) Emit(1);
    EXPECT_EQ(NextEvent("tick")["number"], epoch);
  }
}

TEST_F(BridgeTest, ARunThatHasToldAllEndsBySayingSo) {
  Accept();
  EXPECT_EQ(Next()["type"], "hello");
  Emit(2);
  bridge_.reset();
  for (const int number : {1, 2}) EXPECT_EQ(NextEvent("tick")["number"], number);
  EXPECT_EQ(NextEvent("shutdown")["data"]["sent"], 2);
  EXPECT_THROW(Next(), std::runtime_error);
}

TEST_F(BridgeTest, EventsThatAStopLeavesUnsentAreLogged) {
  Emit(2);
  bridge_.reset();
  EXPECT_THAT(log_.lines(), testing::Contains(testing::HasSubstr("events left unsent: 2")));
}

TEST_F(BridgeTest, DropsAreMarkedFollowedBySnapshotsAndAllIsAccountedFor) {
  Accept();
  EXPECT_EQ(Next()["type"], "hello");
  while (realm_->node.telemetry.events.dropped() < 1000) Emit(1000);

  uint64_t ticks = 0, marked = 0;
  bool is_stale = false;
  for (int64_t last = -1; std::cmp_less(last + 1, emitted_) || is_stale;) {
    json line = Next();
    if (line["kind"] == "gap") marked += line["data"]["dropped"].get<uint64_t>();
    is_stale = (is_stale || line["kind"] == "gap") && line["board"] != "census";
    if (line["kind"] != "tick") continue;
    ASSERT_GT(line["data"], std::exchange(last, line["data"].get<int64_t>()));
    ASSERT_EQ(line["number"], ++ticks);
  }
  bridge_.reset();
  const BridgeCounts counts = realm_->node.telemetry.CountBridge();
  EXPECT_EQ(ticks + marked, emitted_);
  EXPECT_EQ(counts.sent, ticks);
  EXPECT_EQ(counts.dropped, marked);
  EXPECT_EQ(counts.depth, 0);
}

TEST_F(BridgeTest, BadCommandsGoNoFurtherAndASweepSeesAGoodOne) {
  Accept();
  const std::string start = R"({"type": "command", "id": 7, "name": "make", "secret": )";
  for (const auto& [line, error] : std::vector<std::pair<std::string, std::string>>{
           {"{", "one JSON object"},
           {std::string(3 * limits::kMaxBridgeCommandBytes, '['), "a line may have"},
           {start + "null}", "secret is wrong"},
           {start + R"("sesamE"})", "secret is wrong"},
           {start + R"("sesame", "args": 3})", "must be an object"},
           {start + R"("sesame", "args": {"a": 1}})", "the log says why"}}) {
    EXPECT_THAT(Ask(line)["error"].get<std::string>(), testing::HasSubstr(error));
  }
  EXPECT_EQ(realm_->node.telemetry.events.pushed(), 0);

  const std::string good = start + "\"sesame\"}\n";
  ASSERT_EQ(write(line_.number(), good.data(), good.size()), good.size());
  EXPECT_EQ(NextEvent("growth")["data"], json::parse(R"({"key": null, "from": 1, "to": 2})"));
  EXPECT_EQ(realm_->node.telemetry.received, 7);
}

}  // namespace
}  // namespace realmkeep
