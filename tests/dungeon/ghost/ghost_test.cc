#include <deque>
#include <set>

#include "client/brief_reader.h"
#include "client/view.h"
#include "dungeon/ghost/replicator.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/sight.h"
#include "dungeon/properties/appearance.h"
#include "tests/dungeon/kit/kit_test.h"

namespace realmkeep::ghost {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr int kSight = 6;

// One client, and the network between it and the dungeon.
struct Remote {
  static protocol::Packet Read(const std::string& bytes, client::BriefReader& with,
                               const protocol::Ack& applied) {
    protocol::ServerMessage message;
    EXPECT_TRUE(message.ParseFromString(bytes));
    return message.has_packet() ? message.packet()
                                : with.Expand(message.brief_packet(), applied).value();
  }

  client::View view;
  client::BriefReader reader;
  // It reads all that is sent, whatever is lost.
  client::BriefReader tap;
  size_t bytes_sent = 0;
  // By when they arrive.
  std::multimap<Time, std::string> packets;
  std::multimap<Time, protocol::Ack> acks;
  // All that the dungeon has sent.
  std::vector<protocol::Packet> sent;
};

class GhostTest : public kit::KitTest {
 protected:
  GhostTest() {
    prototypes["wall"]["Name"] = "text: 'wall'";
    prototypes["floor"] = {{"Name", "text: 'floor'"}};
    prototypes["chest"] = {{"Container", ""}, {"Name", "text: 'chest'"}};
    prototypes["rat"] = {{"Health", ""}, {"Name", "text: 'rat'"}};
    prototypes["door"] = {{"Door", ""}, {"Graphic", ""}};
  }

  GameObject Join(Position at) {
    GameObject hero;
    Do([&] { hero = Spawn("hero", at); });
    if (!replicator_) replicator_.emplace(core());
    replicator_->Add(
        {.character = Id(hero), .scene = 1, .sight = kSight, .takes_brief_packets = is_brief_});
    remotes_[Id(hero)].view.Apply(FieldFilter(core().catalog->types()).Describe());
    return hero;
  }

  GameObject Put(std::string_view prototype, const Place& place) {
    GameObject object;
    Do([&] { object = Spawn(prototype, place); });
    return object;
  }

  GameObject PutIn(GameObject holder, std::string_view prototype) {
    GameObject object;
    Do([&] { object = Give(holder, prototype); });
    return object;
  }

  ObjectId Id(GameObject object) {
    ObjectId id;
    Do([&] { id = object.id(); });
    return id;
  }
  Remote& RemoteOf(GameObject hero) { return remotes_.at(Id(hero)); }
  const protocol::Ghost* Seen(GameObject hero, GameObject object) {
    return RemoteOf(hero).view.Find(Id(object));
  }

  // When each copy of a message arrives, if any does.
  std::vector<Time> Arrivals() {
    std::vector<Time> times;
    for (int copies = random_.Below(100) < doubled_percent_ ? 2 : 1; copies > 0; --copies) {
      if (random_.Below(100) >= lost_percent_)
        times.push_back(now + Milliseconds(random_.Below(jitter_ms_ + 1)));
    }
    return times;
  }

  void Play(Duration duration) {
    for (const Time end = now + duration; now < end; now += Milliseconds(10)) {
      Do([&] {
        replicator_->Flush([&](ObjectId character, const std::string& bytes) {
          Remote& remote = remotes_.at(character);
          remote.sent.push_back(Remote::Read(bytes, remote.tap, {}));
          remote.bytes_sent += bytes.size();
          for (const Time time : Arrivals()) remote.packets.emplace(time, bytes);
        });
      });
      for (auto& [character, remote] : remotes_) Deliver(character, remote);
    }
  }

  void Deliver(ObjectId character, Remote& remote) {
    while (!remote.packets.empty() && remote.packets.begin()->first <= now) {
      const protocol::Packet packet =
          Remote::Read(remote.packets.extract(remote.packets.begin()).mapped(), remote.reader,
                       remote.view.ack());
      remote.view.Apply(packet);
      if (!packet.wants_ack()) continue;
      for (const Time time : Arrivals()) remote.acks.emplace(time, remote.view.ack());
    }
    while (!remote.acks.empty() && remote.acks.begin()->first <= now) {
      replicator_->Acknowledge(character, remote.acks.extract(remote.acks.begin()).mapped());
    }
  }

  void Settle() {
    for (int second = 0; second == 0 || replicator_->next_due() != kNever; ++second) {
      ASSERT_LT(second, 300) << "the link never fell quiet";
      Play(std::chrono::seconds(1));
    }
  }

  // The ghost updates that are sent while `change` is made and settles.
  std::vector<protocol::Ghost> UpdatesFrom(GameObject hero, const std::function<void()>& change) {
    Settle();
    RemoteOf(hero).sent.clear();
    Do(change);
    Settle();
    std::vector<protocol::Ghost> updates;
    for (const protocol::Packet& packet : RemoteOf(hero).sent)
      updates.insert(updates.end(), packet.ghosts().begin(), packet.ghosts().end());
    return updates;
  }

  // The scope by the rules of docs/protocol.md, worked out afresh through the public API.
  std::set<std::string> TrueScope(GameObject hero) {
    std::set<std::string> lines;
    const FieldFilter field_filter(core().catalog->types());
    const auto paint = [&](GameObject object) {
      FieldFilter::Properties properties;
      field_filter.Paint(core().table.PropertiesOf(core().Resolve(object)), kEverything,
                         object == hero || hero.Holds(object), properties);
      return Words(properties);
    };
    const std::function<void(GameObject)> add = [&](GameObject object) {
      const GameObject holder = object.parent();
      lines.insert(fmt::format("{} at {}: {}", object.id().ToString(),
                               holder ? holder.id().ToString() : object.position().ToString(),
                               paint(object)));
      for (const GameObject child : object.children()) {
        if (kit::CanReach(hero, child)) add(child);
      }
    };
    Do([&] {
      for (const Position cell : kit::FieldOfView(core(), hero.position(), kSight)) {
        std::string tiles;
        for (const GameObject object : core().ObjectsAt(cell)) {
          const bool is_terrain = (object.prototype() == "wall" || object.prototype() == "floor") &&
                                  object.children().empty() && !object.Get<kit::Lock>() &&
                                  !object.Get<Stats>();
          if (is_terrain) tiles += paint(object) + "; ";
          if (!is_terrain) add(object);
        }
        lines.insert(cell.ToString() + ": " + tiles);
      }
    });
    return lines;
  }

  std::set<std::string> CachedScope(GameObject hero) {
    const client::View& view = RemoteOf(hero).view;
    std::set<std::string> lines;
    for (const auto& [index, ghost] : view.ghosts()) {
      const std::string place = ghost.has_inside()
                                    ? view.IdOf(view.ghosts().at(ghost.inside())).ToString()
                                    : view.CellOf(ghost).value().ToString();
      lines.insert(fmt::format("{} at {}: {}", view.IdOf(ghost).ToString(), place,
                               Words(ghost.properties())));
    }
    Do([&] {
      for (const Position cell : kit::FieldOfView(core(), hero.position(), kSight)) {
        const protocol::Ground* const ground = view.GroundAt(cell);
        if (ground == nullptr) continue;
        std::string tiles;
        for (const auto& tile : ground->tiles()) tiles += Words(tile.properties()) + "; ";
        lines.insert(cell.ToString() + ": " + tiles);
      }
    });
    return lines;
  }

  static std::string Words(const FieldFilter::Properties& properties) {
    std::string words;
    for (const protocol::Property& property : properties)
      words += property.ShortDebugString() + " ";
    return words;
  }

  Position AnyCell() {
    return {static_cast<int>(random_.Below(24)) - 12, static_cast<int>(random_.Below(16)) - 8};
  }

  // One change of any kind, near the heroes.
  void Stir(const std::vector<GameObject>& heroes) {
    constexpr const char* kKinds[] = {"wall", "floor", "chest", "rat",
                                      "coin", "bag",   "door",  "sword"};
    const std::vector<GameObject> all = core().Objects();
    const GameObject hero = heroes[random_.Below(heroes.size())];
    const GameObject any = all[random_.Below(all.size())];
    const GameObject thing = std::ranges::count(heroes, any) == 0 ? any : GameObject();
    const Position step{static_cast<int>(random_.Below(3)) - 1,
                        static_cast<int>(random_.Below(3)) - 1};
    const std::function<void()> changes[] = {
        [&] { Spawn(kKinds[random_.Below(std::size(kKinds))], AnyCell()); },
        [&] { Spawn(kKinds[random_.Below(std::size(kKinds))], hero.position() + step); },
        [&] { hero.Move(hero.position() + step); },
        [&] { hero.Move(hero.position() + step); },
        [&] { hero.Move(random_.Below(8) == 0 ? Position{200, 0} : AnyCell()); },
        [&] { thing.Move(thing.position() + step); },
        [&] { thing.Move(Place::Inside(hero)); },
        [&] { thing.Move(Place::Inside(all[random_.Below(all.size())])); },
        [&] { thing.Remove(); },
        [&] { Set<Name>(any, fmt::format("text: 'n{}'", random_.Below(5))).IgnoreError(); },
        [&] { Set<Stats>(any, fmt::format("hp: {}", random_.Below(5))).IgnoreError(); },
        [&] { Set<kit::Lock>(any, fmt::format("locked: {}", random_.Below(2))).IgnoreError(); },
        [&] { any.Get<Stats>().Remove(); },
        [&] { kit::Damage(thing, 3).IgnoreError(); },
        [&] {
          if (any.Get<kit::Door>())
            Set<kit::Door>(any, fmt::format("open: {}", random_.Below(2))).IgnoreError();
        },
    };
    Savepoint sometimes_undone(core());
    changes[random_.Below(std::size(changes))]();
    if (random_.Below(10) != 0) sometimes_undone.Keep();
  }

  Random random_{1};
  uint64_t lost_percent_ = 0;
  uint64_t doubled_percent_ = 0;
  uint64_t jitter_ms_ = 0;
  bool is_brief_ = false;
  std::optional<Replicator> replicator_;
  std::map<ObjectId, Remote> remotes_;
};

// A seed, and whether packets are brief.
class LossyLink : public GhostTest, public testing::WithParamInterface<std::tuple<int, bool>> {};

TEST_P(LossyLink, OnceItIsQuietEachCacheEqualsItsScope) {
  const int seed = std::get<int>(GetParam());
  random_ = Random(seed);
  is_brief_ = std::get<bool>(GetParam());
  if (seed >= 12) {
    prototypes["sword"]["Light"] = "radius: 3";
    prototypes["rat"]["Light"] = "radius: 1";
    Build({.environment = {.light = Environment::Light::kDark}});
  }
  lost_percent_ = doubled_percent_ = 30;
  jitter_ms_ = 300;
  for (int i = 0; i < 150; ++i) Put(i % 3 == 0 ? "wall" : i % 3 == 1 ? "floor" : "rat", AnyCell());
  const std::vector<GameObject> heroes{Join({0, 0}), Join({2, 1}), Join({-5, 3})};
  for (int round = 0; round < 4; ++round) {
    for (int change = 0; change < 150; ++change) {
      Do([&] { Stir(heroes); });
      Play(Milliseconds(10 * random_.Below(6)));
    }
    Settle();
    for (const GameObject hero : heroes)
      ASSERT_THAT(CachedScope(hero), testing::ContainerEq(TrueScope(hero))) << "round " << round;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, LossyLink,
                         testing::Combine(testing::Range(0, 12), testing::Bool()));
INSTANTIATE_TEST_SUITE_P(InTheDark, LossyLink,
                         testing::Combine(testing::Range(12, 18), testing::Bool()));

TEST_F(GhostTest, LooksStayRightWhileTheirNumbersAreReusedAndPacketsAreLost) {
  is_brief_ = true;
  lost_percent_ = doubled_percent_ = 30;
  jitter_ms_ = 300;
  const GameObject hero = Join({-70'000, 300, -2});
  const Position home{-70'000, 300, -2}, away = home + Position{100, 0};
  for (size_t i = 0; i < 2 * brief::kLooks; ++i) {
    const GameObject rat =
        Put("rat", (i % 2 == 0 ? home : away) + Position{1 + static_cast<int>(i % 5), 2});
    // Some are too long for a look.
    const std::string name = std::to_string(i) + std::string(i % 50 == 0 ? 600 : 0, 'r');
    Do([&] { EXPECT_OK(Set<Name>(rat, fmt::format("text: '{}'", name))); });
  }
  for (int round = 0; round < 12; ++round) {
    Do([&] { hero.Move(round % 2 == 0 ? away : home); });
    round % 3 == 2 ? Settle() : Play(Milliseconds(400));
    if (round % 3 == 2) {
      ASSERT_THAT(CachedScope(hero), testing::ContainerEq(TrueScope(hero))) << "round " << round;
    }
  }
}

TEST_F(GhostTest, AStepAndAThingThatComesBackIntoViewTakeAFewBytesInBrief) {
  is_brief_ = true;
  const GameObject hero = Join({}), rat = Put("rat", Position{2, 0});
  const auto bytes_for = [&](Position to) {
    Settle();
    const size_t before = RemoteOf(hero).bytes_sent;
    Do([&] { rat.Move(to); });
    Play(Milliseconds(10));
    return RemoteOf(hero).bytes_sent - before;
  };
  EXPECT_THAT(bytes_for({3, 0}), testing::AllOf(testing::Gt(0), testing::Le(11)));
  bytes_for({50, 0});
  EXPECT_EQ(Seen(hero, rat), nullptr);
  EXPECT_LE(bytes_for({3, 1}), 14);
  EXPECT_THAT(CachedScope(hero), testing::ContainerEq(TrueScope(hero)));
}

TEST_F(GhostTest, ABriefPacketThatIsCutShortIsRefusedAndADamagedOneDoesNoHarm) {
  is_brief_ = true;
  for (int x = -3; x < 3; ++x) Put(x % 2 == 0 ? "rat" : "floor", Position{x, 1});
  Join({});
  protocol::ServerMessage message;
  Do([&] {
    replicator_->Flush(
        [&](ObjectId, const std::string& bytes) { ASSERT_TRUE(message.ParseFromString(bytes)); });
  });
  const std::string& whole = message.brief_packet();
  ASSERT_TRUE(client::BriefReader().Expand(whole, {}));
  for (size_t size = 0; size < 60; ++size)
    EXPECT_FALSE(client::BriefReader().Expand(whole.substr(0, size), {})) << size;
  size_t refused = 0;
  for (size_t bit = 0; bit < 8 * whole.size(); ++bit) {
    std::string damaged = whole;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const std::optional<protocol::Packet> packet = client::BriefReader().Expand(damaged, {});
    packet ? void(client::View().Apply(*packet)) : void(++refused);
  }
  EXPECT_GT(refused, 0);
}

TEST(BriefPacket, TheExampleInTheDocsReadsAsTheySay) {
  const auto packet = client::BriefReader().Expand("\xe2\xc2\x33\x11\x56\x64\x20"sv, {});
  ASSERT_TRUE(packet);
  EXPECT_EQ(packet->ShortDebugString(),
            "scene: 1 number: 5 answered: 2 ghosts { index: 1 cell { x: 12 y: 5 } }");
}

TEST_F(GhostTest, NothingIsSentOfWhatAWallOrDistanceHides) {
  for (int y = -2; y <= 2; ++y) Put("wall", Position{2, y});
  const GameObject hero = Join({}), hidden = Put("rat", Position{4, 0}),
                   far = Put("rat", Position{-kSight - 1, 0});
  Put("floor", Position{4, 0});
  EXPECT_THAT(UpdatesFrom(hero, [&] { EXPECT_OK(kit::Damage(hidden, 1)); }), IsEmpty());
  EXPECT_THAT(RemoteOf(hero).sent, IsEmpty());
  EXPECT_EQ(Seen(hero, hidden), nullptr);
  EXPECT_EQ(Seen(hero, far), nullptr);
  EXPECT_EQ(RemoteOf(hero).view.GroundAt({4, 0}), nullptr);
  EXPECT_EQ(RemoteOf(hero).view.GroundAt({1, 0})->tiles_size(), 0);
  EXPECT_EQ(RemoteOf(hero).view.GroundAt({2, 0})->tiles_size(), 1);
}

TEST_F(GhostTest, FieldsGoOnlyToThoseWhoMayKnowThem) {
  prototypes["trap"] = {{"Marker", "name: 'secret'"}};
  prototypes["key"] = {{"Name", "text: 'key'"}, {"Key", "opens: 'secret'"}};
  const GameObject ann = Join({}), bob = Join({1, 0}), key = PutIn(ann, "key"),
                   trap = Put("trap", Position{0, 1});
  Settle();
  const client::View& hers = RemoteOf(ann).view;
  EXPECT_NE(hers.Find(Seen(ann, ann)->properties(), "Attributes", "base"), nullptr);
  EXPECT_EQ(hers.Find(Seen(ann, bob)->properties(), "Attributes"), nullptr);
  EXPECT_EQ(hers.Find(Seen(ann, bob)->properties(), "Health", "points")->integer(), 20);
  EXPECT_EQ(hers.Find(Seen(ann, ann)->properties(), "Health", "remove_on_death"), nullptr);
  EXPECT_EQ(hers.Find(Seen(ann, key)->properties(), "Key"), nullptr);
  EXPECT_EQ(Seen(bob, key), nullptr);
  EXPECT_EQ(Seen(ann, trap), nullptr);
  for (const protocol::Packet& packet : RemoteOf(ann).sent)
    EXPECT_THAT(packet.SerializeAsString(), Not(HasSubstr("secret")));
  EXPECT_THAT(UpdatesFrom(bob, [&] { EXPECT_OK(Set<kit::Key>(key, "opens: 'other'")); }),
              IsEmpty());
}

TEST_F(GhostTest, AChestShowsItsContentsOnlyWithinReachAndUnlocked) {
  const GameObject hero = Join({}), chest = Put("chest", Position{2, 0}),
                   coin = PutIn(chest, "coin");
  Settle();
  EXPECT_EQ(Seen(hero, coin), nullptr);
  UpdatesFrom(hero, [&] { hero.Move(Position{1, 0}); });
  EXPECT_EQ(Seen(hero, coin)->inside(), Seen(hero, chest)->index());
  UpdatesFrom(hero, [&] { EXPECT_OK(chest.Add<kit::Lock>()); });
  EXPECT_EQ(Seen(hero, coin), nullptr);
}

TEST_F(GhostTest, AChangeSendsOnlyItsOwnPart) {
  const GameObject hero = Join({}), rat = Put("rat", Position{2, 0});
  const auto moved = UpdatesFrom(hero, [&] { rat.Move(Position{3, 0}); });
  ASSERT_EQ(moved.size(), 1);
  EXPECT_EQ(moved[0].ShortDebugString(),
            fmt::format("index: {} cell {{ x: 3 y: 0 }}", Seen(hero, rat)->index()));
  const auto hurt = UpdatesFrom(hero, [&] { EXPECT_OK(kit::Damage(rat, 1)); });
  ASSERT_EQ(hurt.size(), 1);
  EXPECT_EQ(hurt[0].properties_size(), 1);
  EXPECT_FALSE(hurt[0].has_cell());
}

TEST_F(GhostTest, ALostPacketLeavesOnlyWhatNoLaterOneCarried) {
  const GameObject hero = Join({}), rat = Put("rat", Position{2, 0});
  Settle();
  lost_percent_ = 100;
  Do([&] {
    rat.Move(Position{3, 0});
    EXPECT_OK(kit::Damage(rat, 1));
  });
  Play(Milliseconds(50));
  lost_percent_ = 0;
  RemoteOf(hero).sent.clear();
  Do([&] { rat.Move(Position{4, 0}); });
  Settle();
  std::vector<std::string> parts;
  for (const protocol::Packet& packet : RemoteOf(hero).sent) {
    for (const protocol::Ghost& ghost : packet.ghosts())
      parts.push_back(fmt::format("{} {}", ghost.has_cell(), ghost.properties_size()));
  }
  EXPECT_THAT(parts, ElementsAre("true 0", "false 1"));
}

TEST_F(GhostTest, AnIndexIsReusedOnlyOnceItsRemovalIsAcknowledged) {
  const GameObject hero = Join({}), first = Put("rat", Position{2, 0});
  Settle();
  const uint32_t index = Seen(hero, first)->index(), seen = RemoteOf(hero).view.ack().latest();
  EXPECT_EQ(replicator_->Resolve(Id(hero), index, seen), first);

  lost_percent_ = 100;
  Do([&] { first.Move(Position{50, 0}); });
  Play(Milliseconds(300));
  EXPECT_EQ(replicator_->Resolve(Id(hero), index, seen), GameObject());
  const GameObject second = Put("rat", Position{2, 0});
  Play(Milliseconds(300));
  lost_percent_ = 0;
  Settle();
  EXPECT_NE(Seen(hero, second)->index(), index);

  const GameObject third = Put("rat", Position{3, 0});
  Play(Milliseconds(20));
  EXPECT_EQ(Seen(hero, third)->index(), index);
  EXPECT_EQ(replicator_->Resolve(Id(hero), index, UINT32_MAX), GameObject())
      << "it is only ghosting";
  Settle();
  EXPECT_EQ(replicator_->Resolve(Id(hero), index, seen), GameObject())
      << "that command meant the first";
  EXPECT_EQ(replicator_->Resolve(Id(hero), index, RemoteOf(hero).view.ack().latest()), third);
}

TEST_F(GhostTest, TheNearComeFirstWithinTheBudgetAndTheFarDoNotStarve) {
  const GameObject hero = Join({}), far = Put("rat", Position{kSight, 0});
  std::vector<GameObject> crowd(200);
  for (GameObject& rat : crowd) rat = Put("rat", Position{1, 0});
  Play(Milliseconds(10));
  EXPECT_NE(Seen(hero, hero), nullptr);
  EXPECT_NE(Seen(hero, crowd.front()), nullptr);
  EXPECT_EQ(Seen(hero, far), nullptr);

  // The crowd alone would fill every packet.
  for (int round = 0; round < 30; ++round) {
    Do([&] {
      for (const GameObject rat : crowd)
        EXPECT_OK(Set<Name>(rat, fmt::format("text: 'rat {}'", round)));
    });
    Play(Milliseconds(limits::kPacketGapMs));
  }
  EXPECT_NE(Seen(hero, far), nullptr);
  for (const protocol::Packet& packet : RemoteOf(hero).sent) {
    EXPECT_TRUE(packet.more());
    EXPECT_LT(packet.ByteSizeLong(), limits::kPacketBudgetBytes + 32);
  }
}

TEST_F(GhostTest, AClientThatNeverAnswersIsSentOneWindowAndThenOnlyProbes) {
  const GameObject hero = Join({}), rat = Put("rat", Position{2, 0});
  lost_percent_ = 100;
  for (int i = 0; i < 600; ++i) {
    Do([&] { rat.Move(Position{2, i % 2}); });
    Play(Milliseconds(100));
  }
  const std::vector<protocol::Packet>& sent = RemoteOf(hero).sent;
  EXPECT_EQ(sent.back().number(), limits::kMaxPacketsInFlight);
  EXPECT_LT(sent.size(), 2 * limits::kMaxPacketsInFlight);
  lost_percent_ = 0;
  Settle();
  EXPECT_THAT(CachedScope(hero), testing::ContainerEq(TrueScope(hero)));
}

TEST_F(GhostTest, AFalseAcknowledgementChangesNothing) {
  const GameObject hero = Join({});
  lost_percent_ = 100;
  Play(Milliseconds(10));
  for (const auto& [scene, latest] : {std::pair(1, 99), {2, 1}}) {
    protocol::Ack ack;
    ack.set_scene(scene);
    ack.set_latest(latest);
    ack.set_before(UINT32_MAX);
    replicator_->Acknowledge(Id(hero), ack);
  }
  lost_percent_ = 0;
  Settle();
  EXPECT_NE(Seen(hero, hero), nullptr);
}

}  // namespace
}  // namespace realmkeep::ghost
