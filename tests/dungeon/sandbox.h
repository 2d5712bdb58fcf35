#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/property.h"
#include "dungeon/schema/plan.h"
#include "proto/commit.pb.h"
#include "tests/dungeon/stats.pb.h"

#define EXPECT_OK(status) EXPECT_EQ((status), absl::OkStatus())

namespace realmkeep {

class Stats : public Property<test::Stats> {};

// Where objects go when a test does not care.
inline constexpr Position kOrigin;

inline Place At(int32_t x, int32_t y = 0, int32_t z = 0) { return Position{x, y, z}; }

// One dungeon, "home", with a fake realm around it: a virtual clock, a journal and a Border that
// keeps what it is given. Properties and prototypes count from the next boot; first use boots.
class Sandbox : private Border {
 public:
  using Names = std::vector<std::string>;

  explicit Sandbox(DungeonId id = DungeonId{1});

  // Gives the run-time property `name` a handler, which returns void or a Verdict.
  template <class Event, class Function>
  void On(const std::string& name, int range, const Function& function) {
    Define(name).handlers.push_back(
        {EventIdOf<Event>(), range, [function](const PropertyRef& self, const void* untyped) {
           const auto& event = *static_cast<const Event*>(untyped);
           if constexpr (std::is_void_v<decltype(function(self, event))>) {
             function(self, event);
             return Verdict::kAllow;
           } else {
             return function(self, event);
           }
         }});
  }

  // Gives it a handler that adds `note` to what was heard.
  template <class Event>
  void Note(const std::string& name, int range, const std::string& note) {
    On<Event>(name, range,
              [this, note](const PropertyRef&, const Event&) { heard.push_back(note); });
  }

  PropertyDefinition& Define(const std::string& name);
  Names TakeHeard() { return std::exchange(heard, {}); }

  DungeonCore& core();
  // Fills the empty dungeon.
  void Build(const DungeonPlan& plan);

  // One activation. What `work` throws comes out afterwards.
  void Do(const std::function<void()>& work);
  void RunFor(Duration duration);

  // These are for use within an activation.
  GameObject Make(const Names& names = {}, const Place& place = kOrigin);
  proto::Blueprint BlueprintOf(GameObject object);
  // All that a blueprint must keep, and all that a save must keep.
  std::string Describe(GameObject object, bool with_ids = true);
  std::string Dump(bool with_ids = true);

  // Dump, as an activation of its own.
  std::string Snapshot(bool with_ids = true);

  void Commit();
  // Commits, and loads the folded journal into a new dungeon.
  void Restart(Duration downtime = {});
  proto::Commit Saved();

  TimeBase realm_time() const override { return time_; }

  std::map<std::string, PropertyDefinition> properties;
  // For each prototype, its properties; those of Stats in Protobuf's text format.
  std::map<std::string, std::map<std::string, std::string>> prototypes;
  std::map<std::string, std::vector<ObjectSpec>> contents;
  Logic logic;
  Time now{std::chrono::hours(1)};
  Names heard;

  // The Border's records. It refuses the dungeon "closed".
  std::vector<proto::Delivery> sent;
  std::vector<proto::Blueprint> parked;
  std::vector<ObjectId> claimed, forgotten;
  std::vector<Mail> posted;
  std::vector<PrivateDungeonRequest> requests;
  std::vector<Output> outputs;
  size_t room_for_letter_bytes = limits::kMaxWaitingLetterBytes;
  size_t room_for_broadcasts = limits::kMaxUnheardBroadcasts;

 private:
  void Boot();

  absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                    const proto::Delivery& delivery) override;
  absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) override;
  absl::Status CheckRoomForLetters(size_t bytes) const override;
  absl::Status CheckRoomForBroadcasts(size_t count) const override;
  void Post(Mail mail) override { posted.push_back(std::move(mail)); }
  absl::Status CheckRoomForRequests(size_t /*count*/) const override { return absl::OkStatus(); }
  void Submit(const PrivateDungeonRequest& request) override { requests.push_back(request); }
  void Show(const Output& output) override { outputs.push_back(output); }
  bool Claim(ObjectId id) override;
  void Forget(ObjectId id) override { forgotten.push_back(id); }

  const DungeonId id_;
  TimeBase time_{.zero = now};
  uint32_t boots_ = 0;
  std::string journal_;
  std::unique_ptr<DungeonCore> core_;
};

inline void PrintTo(Position at, std::ostream* out) { *out << at.ToString(); }

// Matches a status that is a failure, and says `text`.
MATCHER_P(IsRefusal, text, "") {
  return !arg.ok() && arg.message().find(text) != std::string::npos;
}

class SandboxTest : public testing::Test, public Sandbox {};

}  // namespace realmkeep
