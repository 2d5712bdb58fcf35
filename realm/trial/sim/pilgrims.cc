#include "realm/trial/sim/pilgrims.h"

#include <algorithm>
#include <iterator>
#include <span>

#include "dungeon/core.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/properties/obstacle.h"
#include "dungeon/property.h"
#include "proto/trial.pb.h"

namespace realmkeep::trial {
namespace {

using proto::trial::Clerk;
using proto::trial::Pilgrim;

constexpr Position kDesk{-1, -1};
constexpr uint32_t kVerses = 4;
// Whoever steps over an edge onto this cell is sent back.
constexpr Position kHedge{3, 0};

template <class Items>
auto Pick(Random& random, const Items& items) {
  return items[random.Below(std::size(items))];
}

Position AnyCell(Random& random) { return {static_cast<int32_t>(random.Below(2))}; }

Ref<Clerk> ClerkOf(Dungeon& dungeon) {
  return Ref<Clerk>(dungeon.ObjectsAt(kDesk).at(0).Get("Clerk"));
}

void ForEachWithin(GameObject object, const std::function<void(GameObject)>& visit) {
  visit(object);
  for (const GameObject child : object.children()) ForEachWithin(child, visit);
}

bool HoldsCharacter(GameObject object) {
  return IsCharacter(object.id()) || std::ranges::any_of(object.children(), HoldsCharacter);
}

bool HoldsPilgrim(GameObject object) {
  return object.Get("Pilgrim") || std::ranges::any_of(object.children(), HoldsPilgrim);
}

void StartBeat(const PropertyRef& self, const char* name, bool counts_downtime) {
  const Duration phase(self.dungeon().random().Below(kBeat.count()));
  self.StartTimer(name, {phase, kBeat, counts_downtime});
}

void WriteLetters(const Weather& weather, GameObject writer) {
  Random& random = writer.dungeon().random();
  if (weather.addresses.empty()) return;
  const ObjectId target = Pick(random, weather.addresses);
  const Ref<Clerk> clerk = ClerkOf(writer.dungeon());
  const bool waits = random.Below(3) == 0;
  const std::string from =
      fmt::format("{}{}", waits ? kWaitingTopic : "", clerk.object().id().ToString());
  for (uint64_t more = 1 + random.Below(3); more > 0; --more) {
    const std::string number = std::to_string(clerk->letters_numbered() + 1);
    if (!(waits ? writer.LeaveLetter(target, from, number)
                : writer.SendLetter(target, from, number))
             .ok())
      return;
    clerk.Edit().set_letters_numbered(clerk->letters_numbered() + 1);
    if (writer == clerk.object())
      clerk.Edit().add_letters_written(fmt::format("{} {}", from, number));
  }
}

void Settle(Dungeon& dungeon, std::string_view clerk, std::string_view number) {
  ClerkOf(dungeon).Edit().add_letters_settled(fmt::format("{} {}", clerk, number));
}

void Read(Weather& weather, Ref<Pilgrim> self, const Letter& letter) {
  const auto number = static_cast<uint32_t>(std::stoul(std::string(letter.body)));
  uint32_t& last = (*self.Edit().mutable_last_letter())[std::string(letter.topic)];
  if (number <= last && !letter.topic.starts_with(kWaitingTopic)) {
    weather.fault.Update(Damaged("{} got letter {} from the clerk {} after letter {}",
                                 self.object().id().ToString(), number, letter.topic, last));
  }
  last = number;
  Settle(self.dungeon(), letter.topic, letter.body);
}

void Travel(GameObject pilgrim) {
  Random& random = pilgrim.dungeon().random();
  DungeonCore& core = DungeonCore::Of(pilgrim.dungeon());
  const auto& neighbours = core.environment().neighbours;
  if (neighbours.empty() || random.Below(4) != 0) {
    pilgrim.Transfer({Pick(random, kDungeonNames), AnyCell(random)});
    return;
  }
  const Position origin = Pick(random, neighbours).origin;
  core.travel.StepOverEdge(pilgrim, origin + (random.Below(2) == 0 ? kHedge : AnyCell(random)));
}

void SpawnBag(Weather& weather, GameObject holder) {
  Dungeon& dungeon = holder.dungeon();
  ForEachWithin(dungeon.Spawn("bag", Place::Inside(holder)).value(), [&](GameObject made) {
    ClerkOf(dungeon).Edit().add_born(made.id().ToString());
    if (!weather.born.insert(made.id()).second && !weather.ids_may_repeat)
      weather.fault.Update(Damaged("the id {} is given twice", made.id().ToString()));
  });
}

void SendParcel(const Weather& weather, GameObject item) {
  Random& random = item.dungeon().random();
  if (weather.vault && !HoldsPilgrim(item) && random.Below(2) == 0)
    return item.Deliver(weather.vault).IgnoreError();
  const bool is_for_pilgrim = !weather.addresses.empty() && random.Below(4) != 0;
  const ObjectId addressee =
      is_for_pilgrim ? Pick(random, weather.addresses) : AnyCharacter(random);
  if (random.Below(4) != 0) return item.Deliver(addressee).IgnoreError();
  item.Transfer({.dungeon = Pick(random, kDungeonNames), .inside = addressee});
}

void Unwrap(Weather& weather, GameObject holder, GameObject item) {
  if (item.parent() == holder) return;
  weather.fault.Update(
      Damaged("{} was told of a parcel that is not in it", holder.id().ToString()));
}

void AskForDungeon(GameObject pilgrim) {
  Random& random = pilgrim.dungeon().random();
  const char* name = Pick(random, std::span(kDungeonNames).subspan(kAuthoredDungeons));
  const char* other = kDungeonNames[random.Below(kAuthoredDungeons)];
  (random.Below(2) == 0 ? pilgrim.CreateDungeon(name, other) : pilgrim.RetireDungeon(name, {other}))
      .IgnoreError();
}

// A rite has its steps counted in the same activation that takes them, so whatever befalls its
// pilgrim, each must come exactly once and in order. Each edit of the game makes another rite.
std::shared_ptr<const interaction::Library> MakeRite(int edits) {
  const auto step = [](chains::Operation::Code code, std::vector<interaction::Step> steps = {}) {
    interaction::Step made{.branches = {std::move(steps)}};
    made.operation.set_code(code);
    return made;
  };
  const auto wait = [&](int ms) {
    interaction::Step made = step(chains::Operation::WAIT);
    made.operation.set_ms(ms + edits);
    return made;
  };
  const auto verse = [&](int number) {
    interaction::Step made = step(chains::Operation::SCRIPT);
    made.operation.set_name(fmt::format("{} {}", number, edits));
    return made;
  };
  interaction::Tree tree{.steps = {verse(0), wait(40), verse(1),
                                   step(chains::Operation::FORK, {wait(60), verse(2)}), wait(200),
                                   verse(3)}};
  tree.root.set_name("rite");
  tree.root.set_type("primary");
  auto library = std::make_shared<interaction::Library>();
  library->Add(Flatten(tree));
  return library;
}

void Recite(Weather& weather, Ref<Pilgrim> self, std::string_view verse) {
  const std::string_view edition = verse.substr(2);
  const uint32_t number = verse.front() - '0';
  if (number == 0) self.Edit().set_rite(std::string(edition));
  if (number != self->verses() % kVerses || edition != self->rite()) {
    weather.fault.Update(Damaged("{} came to verse {} after {} verses of rite {}",
                                 self.object().id().ToString(), verse, self->verses(),
                                 self->rite()));
  }
  self.Edit().set_verses(self->verses() + 1);
  ++weather.verses;
}

void Act(Weather& weather, GameObject pilgrim) {
  Dungeon& dungeon = pilgrim.dungeon();
  Random& random = dungeon.random();
  std::vector<GameObject> own;
  ForEachWithin(pilgrim, [&](GameObject object) { own.push_back(object); });
  const GameObject mine = Pick(random, own);
  const GameObject nearby = Pick(random, dungeon.ObjectsAt(pilgrim.position()));

  switch (random.Below(15)) {
    case 0:
    case 1:
      nearby.Move(Place::Inside(mine));
      return;
    case 2:
    case 3:
      mine.Move(AnyCell(random));
      return;
    case 4:
      return SpawnBag(weather, mine);
    case 5:
      if (mine.Get("Pilgrim") || HoldsCharacter(mine)) return;
      ForEachWithin(mine, [&](GameObject burnt) {
        ClerkOf(dungeon).Edit().add_burnt(burnt.id().ToString());
      });
      return mine.Remove();
    case 6:
      return WriteLetters(weather, pilgrim);
    case 7:
      if (random.Below(4) == 0) pilgrim.Park();
      return;
    case 8:
      return random.Below(2) == 0 ? AskForDungeon(pilgrim) : Travel(pilgrim);
    case 9:
    case 10:
    case 11:
      return SendParcel(weather, mine);
    default:
      return Travel(pilgrim);
  }
}

void Author(uint64_t seed, int edits, Content& content) {
  content.logic.interactions = MakeRite(edits);
  content.Define("coin", {});
  // A dungeon whose catalog is behind a traveller's cannot read the newest.
  for (int edit = 0; edit <= edits; ++edit) content.Define(fmt::format("coin {}", edit), {});
  content.Define("bag", {}, {{fmt::format("coin {}", edits)}});
  proto::Container pockets;
  pockets.set_capacity(2);
  content.Define("pilgrim", {content.With(Pilgrim()), content.With(pockets)}, {{"bag"}});
  if (edits % 2 == 1)
    MergePatch(content.prototypes.back().patches, {content.types.Find("Blessing")});
  content.Define("hedge", {content.With(proto::Obstacle())});
  content.Define("clerk", {content.With(Clerk())});
  Random random(seed);
  for (int i = 0; i < kAuthoredDungeons; ++i) {
    const std::string name = kDungeonNames[i];
    content.Place(name, {"clerk"}, kDesk);
    content.Place(name, {"hedge"}, kHedge);
    for (int other = 0; other < kAuthoredDungeons; ++other) {
      const Position origin{0, 10 * (other + 1)};
      content.plans[name].environment.neighbours.push_back(
          {kDungeonNames[other], origin, {0, origin.y, kHedge.x, origin.y}});
    }
    // Building this file again must skip it for as long as it exists.
    content.Place(name, {.prototype = "coin", .id = {1, i + 1U}}, AnyCell(random));
    for (uint64_t more = 1 + random.Below(3); more > 0; --more) {
      content.Place(name, {"pilgrim"}, AnyCell(random));
    }
  }
}

}  // namespace

void Meddle(Weather& weather, GameObject object) {
  if (!weather.calm) Act(weather, object);
}

Game MakePilgrimGame(Weather& weather, uint64_t seed) {
  const auto on_return = On<Undeliverable>(kOwnObject, [&weather](auto& self, auto& letter) {
    weather.unreached.insert(letter.target);
    Settle(self.dungeon(), letter.topic, letter.body);
  });
  const auto clerk_starts = [](auto& self, auto&) { StartBeat(self, "desk", false); };
  const auto clerk_writes = [&weather](auto& self, auto&) {
    if (!weather.calm && self.dungeon().random().Below(3) == 0)
      WriteLetters(weather, self.object());
  };
  const auto pilgrim_starts = [](auto& self, auto&) {
    StartBeat(self, "act", false);
    StartBeat(self, "age", true);
  };
  const auto pilgrim_acts = [&weather](auto& self, auto& timer) {
    const Ref<Pilgrim> pilgrim(self);
    if (pilgrim->verses() % kVerses != 0 && interaction::Activities(self.object()).empty()) {
      weather.fault.Update(Damaged("{} lost its chain", self.object().id().ToString()));
    }
    if (weather.calm) return;
    if (timer.name == "act") return Act(weather, self.object());
    interaction::Start(self.object(), "rite").IgnoreError();
  };
  // Some leave again in the very activation that brought them, or a letter.
  const auto may_leave = [&weather](const PropertyRef& self) {
    if (!weather.calm && self.dungeon().random().Below(3) == 0) Travel(self.object());
  };
  const auto pilgrim_arrives = [may_leave](auto& self, auto& arrival) {
    if (arrival.traveller == self.object()) may_leave(self);
  };
  const auto pilgrim_reads = [&weather, may_leave](auto& self, auto& letter) {
    Read(weather, Ref<Pilgrim>(self), letter);
    may_leave(self);
  };

  const auto pilgrim_recites = [&weather, may_leave](auto& self, auto& call) {
    Recite(weather, Ref<Pilgrim>(self), call.name);
    may_leave(self);
  };

  const auto pilgrim_unwraps = [&weather, may_leave](auto& self, auto& parcel) {
    Unwrap(weather, self.object(), parcel.item);
    ++(std::same_as<decltype(parcel), const ParcelReturned&> ? weather.returns
                                                             : weather.deliveries);
    may_leave(self);
  };
  Game game{.properties = {},
            .author = [seed, &weather](Content& content) { Author(seed, weather.edits, content); }};
  // Some leave with the newest coin in the very activation that brought their dungeon a reload.
  const auto blessed = [&weather](auto& self, auto&) {
    if (weather.calm || self.dungeon().random().Below(2) == 0) return;
    SpawnBag(weather, self.object());
    Travel(self.object());
  };
  game.properties.Add({.name = "Blessing", .handlers = {On<Added>(kOwnObject, blessed)}});
  game.properties.Add({.name = "Clerk",
                       .compiled_state = &Clerk::default_instance(),
                       .handlers = {on_return, On<Added>(kOwnObject, clerk_starts),
                                    On<TimerFired>(kOwnObject, clerk_writes)}});
  game.properties.Add(
      {.name = "Pilgrim",
       .compiled_state = &Pilgrim::default_instance(),
       .handlers = {on_return, On<Added>(kOwnObject, pilgrim_starts),
                    On<TimerFired>(kOwnObject, pilgrim_acts), On<Arrived>(0, pilgrim_arrives),
                    On<Letter>(kOwnObject, pilgrim_reads),
                    On<ParcelDelivered>(kOwnObject, pilgrim_unwraps),
                    On<ParcelReturned>(kOwnObject, pilgrim_unwraps),
                    On<interaction::Called>(kOwnObject, pilgrim_recites)}});
  game.properties.Add<interaction::Chains>();
  game.properties.Add<Container>();
  game.properties.Add<Name>();
  game.properties.Add<Obstacle>();
  return game;
}

}  // namespace realmkeep::trial
