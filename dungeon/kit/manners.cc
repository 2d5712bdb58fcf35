#include "dungeon/kit/manners.h"

#include <algorithm>
#include <chrono>
#include <string_view>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/facing.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/steps.h"
#include "dungeon/objects/character.h"
#include "dungeon/rules/landing.h"
#include "proto/interactions.pb.h"

namespace realmkeep::kit {
namespace {

constexpr std::string_view kFought = "fought";
constexpr std::string_view kWalked = "walked";
constexpr std::string_view kOpened = "opened";

// How long a blow, a step or the opening of a door is remembered, at least.
constexpr Duration kFightMemory = std::chrono::seconds(5);
constexpr Duration kStepMemory = std::chrono::seconds(3);
constexpr Duration kOpeningMemory = std::chrono::seconds(2);
// A timer is started with this to spare, so that not every step need write to it.
constexpr Duration kMemorySlack = std::chrono::seconds(1);

// False if the world has a property of its own by that name.
Conduct::Self ConductOf(GameObject character) {
  if (!character.Get<Conduct>()) character.Add<Conduct>().IgnoreError();
  return character.Get<Conduct>();
}

void Remember(const Conduct::Self& conduct, std::string_view what, Duration least) {
  if (conduct.TimeLeft(what) >= least) return;
  conduct.StartTimer(what, {.delay = least + kMemorySlack, .counts_downtime = true});
}

bool Remembers(GameObject character, std::string_view what) {
  return character.Get<Conduct>().TimeLeft(what) > Duration::zero();
}

void NoteDoorstep(GameObject player, Position doorstep) {
  const Conduct::Self conduct = ConductOf(player);
  if (!conduct) return;
  auto& cell = *conduct.Edit().mutable_doorstep();
  cell.Clear();
  for (const int32_t coordinate : {doorstep.x, doorstep.y, doorstep.z}) cell.Add(coordinate);
}

// It stands where its own player left it, and is doing nothing that a move could spoil.
bool IsIdle(GameObject character) {
  const auto conduct = character.Get<Conduct>();
  const auto chains = StateOf<proto::Chains>(character);
  const auto is_at_work = [](const chains::Chain& chain) {
    return chain.phase() <= chains::Chain::QUEUED && chain.type() != "held" &&
           !chain.type().starts_with("equipped");
  };
  return !(conduct && conduct->displaced()) && !Remembers(character, kWalked) &&
         !Remembers(character, kFought) &&
         !(chains && std::ranges::any_of(chains->state().chains(), is_at_work));
}

// Whether it can make a difference to be on this object's cell: it has a lock, a script or a
// program's own handlers, or leads somewhere.
bool Matters(const DungeonCore& core, GameObject object) {
  if (IsCharacter(object.id())) return false;
  if (StateOf<proto::Lock>(object) || StateOf<proto::Portal>(object)) return true;
  return std::ranges::any_of(core.table.PropertiesOf(core.Resolve(object)), [](const auto& it) {
    return it.state != nullptr && it.type->origin != internal::Origin::kKit &&
           (!it.type->subscriptions.empty() || it.type->HandlerFor(EventIdOf<TimerFired>()));
  });
}

bool IsPlain(DungeonCore& core, Position cell) {
  const Slot own = core.tree.CellObject(cell);
  return (own == kNoSlot || !Matters(core, core.Handle(own))) &&
         std::ranges::none_of(core.ObjectsAt(cell),
                              [&](GameObject it) { return Matters(core, it); });
}

// Whether the world's rules would hold off a blow on both cells or on neither.
bool AreShelteredAlike(DungeonCore& core, GameObject character, Position other_cell) {
  const auto is_sheltered = [&](Position cell) {
    const Savepoint read_only(core);
    core.funnel.Move(core.Resolve(character), {.at = cell});
    return !!AnnounceAt(character, Hurting{{character, {}, 1, "strike"}});
  };
  return is_sheltered(character.position()) == is_sheltered(other_cell);
}

void Displace(DungeonCore& core, GameObject other, GameObject player, Position to) {
  if (!IsIdle(other) || !IsPlain(core, other.position()) || !IsPlain(core, to) ||
      !IsFreeFor(other, to) || !AreShelteredAlike(core, other, to)) {
    return;
  }
  // Whatever else would come of the move is not for another player to bring about.
  Savepoint unless_harmless(core);
  const Conduct::Self conduct = ConductOf(other);
  if (!conduct || !other.Move(to, Cause::kRule, player) || other.place() != to ||
      core.table[core.Resolve(other)].leaving || Remembers(other, kFought)) {
    return;
  }
  conduct.Edit().set_displaced(true);
  TellSentence(other, PhrasesOf(other).Text("manners.swapped", {{"name", The(player)}}));
  unless_harmless.Keep();
}

}  // namespace

void Conduct::Subscribe(Subscriptions& on) { on.Hear<&OnAskingWhence>(kOwnObject); }

void Conduct::OnAskingWhence(Self self, const AskingWhence& question) {
  if (self->doorstep_size() != 3) return;
  *question.cell = Position{self->doorstep(0), self->doorstep(1), self->doorstep(2)};
}

MoveResult TakeStep(GameObject player, Position to) {
  const Place from = player.place();
  if (!player) return MoveResult::kGone;
  DungeonCore& core = DungeonCore::Of(player.dungeon());
  Face(player, from.position(), to);
  if (!IsStepClear(player, from.position(), to)) return MoveResult(Veto{.property = "Barrier"});
  if (!IsInBounds(core, to) && IsOpenTo(player, to)) return core.travel.StepOverEdge(player, to);

  const MoveResult moved = player.Move(to, Cause::kPlayer, player);
  if (!moved || !IsCharacter(player.id())) return moved;
  const std::vector<GameObject> here = core.ObjectsAt(to);
  if (std::ranges::any_of(here, [](GameObject it) { return !!StateOf<proto::Door>(it); })) {
    NoteDoorstep(player, from.position());
  }
  if (!core.catalog->logic().manners.swap_places) return moved;

  if (const Conduct::Self conduct = ConductOf(player)) {
    Remember(conduct, kWalked, kStepMemory);
    if (conduct->displaced()) conduct.Edit().clear_displaced();
  }
  const auto other = std::ranges::find_if(here, [&](GameObject it) {
    return it != player && IsCharacter(it.id()) && StateOf<proto::Obstacle>(it);
  });
  if (other != here.end() && from.is_cell() && player.place() == to) {
    Displace(core, *other, player, from.position());
  }
  return moved;
}

void NoteOpening(GameObject actor) {
  if (IsCharacter(actor.id()) &&
      DungeonCore::Of(actor.dungeon()).catalog->logic().manners.clear_doorways) {
    Remember(ConductOf(actor), kOpened, kOpeningMemory);
  }
}

GameObject WhoHoldsOpen(GameObject door, GameObject closer) {
  if (!IsCharacter(closer.id())) return {};
  for (const Position step : kSteps) {
    for (const GameObject other : door.dungeon().ObjectsAt(door.position() + step)) {
      if (other != closer && Remembers(other, kOpened)) return other;
    }
  }
  return {};
}

void NoteBlow(GameObject creature) {
  if (IsCharacter(creature.id())) Remember(ConductOf(creature), kFought, kFightMemory);
}

bool HasLatelyFought(GameObject character) { return Remembers(character, kFought); }

}  // namespace realmkeep::kit
