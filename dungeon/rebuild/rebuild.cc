#include "dungeon/rebuild/rebuild.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rebuild/broods.h"
#include "dungeon/rebuild/origins.h"
#include "dungeon/rebuild/overrides.h"
#include "dungeon/rebuild/pairing.h"
#include "dungeon/rebuild/refuge.h"
#include "dungeon/rules/landing.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/rules/movement.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace rebuild {
namespace {

// Nothing records who has moved an object. But one that acts by itself, and that nobody can pick
// up, has walked.
bool Walks(const DungeonCore& core, GameObject object) {
  const auto acts = [](const PropertyState& property) {
    const Handler* moved = property.type->HandlerFor(EventIdOf<Moved>());
    return property.state != nullptr && ((moved != nullptr && moved->range > 0) ||
                                         property.type->HandlerFor(EventIdOf<TimerFired>()));
  };
  return !object.Get("Portable") &&
         std::ranges::any_of(core.table.PropertiesOf(core.Resolve(object)), acts);
}

bool HasMoved(const Origin& was, const Origin& now) {
  if (was.holder == nullptr) return now.holder != nullptr || now.at != was.at;
  return now.holder == nullptr || now.holder->twin != was.holder;
}

// Handlers run in the course of it and may do anything, so it goes by ids and checked handles.
class Merge {
 public:
  Merge(DungeonCore& core, const Revision& revision, absl::FunctionRef<bool(ObjectId)> claim)
      : core_(core),
        bounds_(revision.bounds),
        adopts_(revision.adopts),
        claim_(claim),
        // To adopt, it must know of every object that the file speaks for.
        unedited_(core.identity.id, revision.built, revision.wanted, /*finds_any=*/!adopts_),
        built_(core.identity.id, revision.built, wordings_,
               [&](int row) { return unedited_.HasBuilt(row); }),
        wanted_(core.identity.id, revision.wanted, wordings_,
                [&](int row) { return unedited_.TwinOf(row) != UneditedRows::kNone; }) {}

  absl::StatusOr<RebuildSummary> Run() {
    PairOrigins(built_, wanted_);
    const auto is_new = [](const Origin* origin) { return origin->twin == nullptr; };
    const size_t more = std::ranges::count_if(wanted_.All(), is_new);
    if (more > 0 && core_.object_count() + more > limits::kMaxObjectsPerDungeon) {
      return Refused("{} would pass the limit of {} objects in one dungeon", core_.name(),
                     limits::kMaxObjectsPerDungeon);
    }
    summary_.bounds_changed = std::exchange(core_.saved_bounds, bounds_) != bounds_;
    summary_.unchanged = unedited_.object_count();
    FindThoseInKeeping();
    const Broods broods(core_);
    for (const Origin* now : wanted_.All()) {
      if (adopts_ && now->twin != nullptr) spoken_for_.insert(now->twin->id);
    }
    for (Origin* root : wanted_.roots()) Apply(*root, /*holder_is_new=*/false);
    RemoveWhatTheFileLacks();
    Restack();
    RaiseAdded(core_, made_);
    broods.PassOn();
    RescueTheStranded();
    return summary_;
  }

  void Write(proto::Build& record) const { wanted_.Write(unedited_, record); }

 private:
  // Before anything changes.
  void FindThoseInKeeping() {
    for (const Origin* was : built_.All()) {
      const GameObject object = core_.Find(was->id);
      if (!object || kit::IsMixed(object)) continue;
      const bool kept =
          was->holder != nullptr
              ? in_keeping_.contains(was->holder->id) && object.parent().id() == was->holder->id
              : !object.parent() && (object.position() == was->at || Walks(core_, object));
      if (kept) in_keeping_.insert(was->id);
    }
  }

  void Apply(Origin& now, bool holder_is_new) {
    const Origin* const was = now.twin;
    if (now.authored->cell()) return EditCell(now.at, was, &now);
    // What was left out for the sake of an authored id gets another chance.
    const bool is_new = was == nullptr || (!was->id && (holder_is_new || IdOf(*now.authored)));
    is_new ? Make(now) : Update(*was, now);
    for (Origin* item : now.contents) Apply(*item, is_new);
  }

  // Where the file has it, if an object of this height can go there.
  std::optional<Location> LocationOf(const Origin& origin, int height) {
    const Place place =
        origin.holder != nullptr ? Place::Inside(core_.Find(origin.holder->id)) : origin.at;
    Location location;
    if (Locate(core_, place, height, location) != MoveResult::kMoved) return std::nullopt;
    return location;
  }

  void Make(Origin& now) {
    const ObjectId authored = IdOf(*now.authored);
    const std::optional<Location> location = LocationOf(now, 0);
    if (!location) {
      ++(now.holder->id ? summary_.gone : summary_.skipped);
    } else if (const ObjectId alike =
                   adopts_ && !authored ? ClaimAlike(now, *location) : ObjectId()) {
      // A build can remember only what was born here, so a visitor stays one.
      if (alike.birthplace() == core_.identity.id) now.id = alike;
      ++(now.id ? summary_.unchanged : summary_.skipped);
    } else if (authored && !claim_(authored)) {
      ++summary_.skipped;
    } else {
      now.id = authored ? authored : core_.Mint();
      Create(now, *location);
      if (adopts_) spoken_for_.insert(now.id);
      ++summary_.added;
    }
  }

  // Nil unless that place has an object of its prototype which stands for nothing else in the file.
  ObjectId ClaimAlike(const Origin& now, const Location& location) {
    const bool is_inside = location.parent != kNoSlot;
    for (const GameObject object :
         is_inside ? core_.Handle(location.parent).children() : core_.ObjectsAt(location.at)) {
      const bool is_alike =
          core_.table[core_.Resolve(object)].prototype == now.authored->prototype();
      if (is_alike && !IsCharacter(object.id()) && spoken_for_.insert(object.id()).second)
        return object.id();
    }
    return {};
  }

  Slot Create(const Origin& origin, const Location& location) {
    proto::Object object = *origin.authored;
    object.set_id_high(origin.id.high);
    object.set_id_low(origin.id.low);
    const Slot slot =
        core_.funnel.Create(DecodeObject(*core_.catalog, object, {}).value(), location);
    made_.push_back(slot);
    NotePlaced(slot);
    return slot;
  }

  void NotePlaced(Slot slot) {
    if (core_.table[slot].parent != kNoSlot) return;
    newcomers_.push_back(core_.Handle(slot));
    touched_.insert(core_.table.at(slot));
  }

  void NoteLeaving(GameObject object) {
    if (KeepsOut(core_, object, {}) && StandsFirm(core_.table, core_.Resolve(object))) {
      masonry_.razed.insert(object.position());
    }
  }

  void Update(const Origin& was, Origin& now) {
    now.id = was.id;
    const bool recast = was.authored->prototype() != now.authored->prototype();
    const bool edited = !recast && !HaveSameOverrides(*was.authored, *now.authored);
    const bool moved = HasMoved(was, now);
    if (!recast && !edited && !moved) return void(++summary_.unchanged);
    const GameObject object = core_.Find(now.id);
    if (!object) return void(++summary_.gone);

    if (edited) {
      Edit(object, *was.authored, *now.authored);
      ++summary_.edited;
    }
    if ((recast || moved) && !in_keeping_.contains(now.id)) return void(++summary_.taken);
    if (moved && object) Move(object, now);
    if (recast && object) Recast(object, now);
  }

  void Edit(GameObject object, const proto::Object& before, const proto::Object& after) {
    if (!KeepsOut(core_, object, {})) newcomers_.push_back(object);
    EditOverrides(core_, core_.Resolve(object), before, after);
  }

  // A cell's properties are borne by whichever object bears them now.
  void EditCell(Position at, const Origin* was, Origin* now) {
    const proto::Object& none = proto::Object::default_instance();
    const proto::Object& before = was != nullptr ? *was->authored : none;
    const proto::Object& after = now != nullptr ? *now->authored : none;
    if (HaveSameOverrides(before, after)) return void(++summary_.unchanged);
    Edit(core_.Handle(CellObjectAt(core_, at)), before, after);
    ++(was == nullptr ? summary_.added : now == nullptr ? summary_.removed : summary_.edited);
  }

  void Move(GameObject object, const Origin& now) {
    const Slot slot = core_.Resolve(object);
    const std::optional<Location> location = LocationOf(now, core_.tree.HeightOf(slot));
    if (!location || core_.tree.IsWithin(location->parent, slot)) return void(++summary_.gone);
    NoteLeaving(object);
    core_.funnel.Move(slot, *location);
    NotePlaced(slot);
    ++summary_.moved;
  }

  // An authored id has been given another prototype. The object keeps its id and its contents, and
  // begins anew in all else.
  void Recast(GameObject object, const Origin& now) {
    const Slot old = core_.Resolve(object);
    std::vector<const PropertyType*> types;
    for (const PropertyState& property : core_.table.PropertiesOf(old))
      types.push_back(property.type);
    for (const PropertyType* type : types) {
      if (object) RemoveProperty(core_, old, *type);
    }
    if (!object) return;
    const Location location{core_.table[old].parent, object.position()};
    const std::vector<GameObject> contents = object.children();
    for (const GameObject item : contents)
      core_.funnel.Move(core_.Resolve(item), {.at = location.at});
    core_.funnel.Destroy(old);
    const Slot slot = Create(now, location);
    for (const GameObject item : contents) core_.funnel.Move(core_.Resolve(item), {.parent = slot});
    ++summary_.edited;
  }

  void RemoveWhatTheFileLacks() {
    std::vector<ObjectId> doomed;
    for (const Origin* was : built_.All()) {
      if (was->twin != nullptr || (was->id && spoken_for_.contains(was->id))) continue;
      if (was->authored->cell()) {
        EditCell(was->at, was, nullptr);
      } else if (in_keeping_.contains(was->id)) {
        doomed.push_back(was->id);
      } else if (was->id) {
        ++(core_.Find(was->id) ? summary_.taken : summary_.gone);
      }
    }
    summary_.removed += doomed.size();
    const absl::flat_hash_set<ObjectId> all(doomed.begin(), doomed.end());
    for (const ObjectId id : doomed) {
      const GameObject object = core_.Find(id);
      NoteLeaving(object);
      Spill(object, all);
      object.Remove(Cause::kAdmin);
    }
  }

  void Spill(GameObject holder, const absl::flat_hash_set<ObjectId>& doomed) {
    for (const GameObject item : holder.children()) {
      if (doomed.contains(item.id())) {
        Spill(item, doomed);
      } else {
        core_.funnel.Move(core_.Resolve(item), {.at = item.position()});
        ++summary_.spilled;
      }
    }
  }

  // Nothing unless it stands on the cell where the file has it.
  GameObject InItsPlace(const Origin& root) {
    const GameObject object = core_.Find(root.id);
    return object && object.place() == root.at ? object : GameObject();
  }

  // A new floor belongs under whoever stands there: the file's order first, and then the rest.
  void Restack() {
    absl::flat_hash_map<Position, std::vector<GameObject>> stacks;
    std::vector<Position> cells;
    for (const Origin* root : wanted_.roots()) {
      if (!touched_.contains(root->at) || !InItsPlace(*root)) continue;
      if (!stacks.contains(root->at)) cells.push_back(root->at);
      stacks[root->at].push_back(InItsPlace(*root));
    }
    for (const Position cell : cells) {
      std::vector<GameObject>& stack = stacks[cell];
      const std::vector<GameObject> present = core_.ObjectsAt(cell);
      absl::flat_hash_set<ObjectId> authored;
      for (const GameObject object : stack) authored.insert(object.id());
      for (const GameObject object : present) {
        if (!authored.contains(object.id())) stack.push_back(object);
      }
      if (stack == present) continue;
      for (const GameObject object : stack) core_.funnel.Move(core_.Resolve(object), {.at = cell});
    }
  }

  // What the file itself puts on a wall, or outside the bounds, stays as written.
  void RescueTheStranded() {
    absl::flat_hash_set<ObjectId> settled;
    for (const Origin* root : wanted_.roots()) settled.insert(InItsPlace(*root).id());
    const auto is_settled = [&](GameObject object) {
      return settled.contains(object.id()) || unedited_.Places(object.id(), object.position());
    };
    const auto rescue = [&](GameObject object) {
      settled.insert(object.id());
      if (Rescue(core_, masonry_, object)) ++summary_.displaced;
    };
    for (const GameObject wall : newcomers_) masonry_.raised.insert(wall.id());
    for (const GameObject wall : newcomers_) {
      if (!KeepsOut(core_, wall, {})) continue;
      for (const GameObject object : core_.ObjectsAt(wall.position())) {
        if (!is_settled(object) && KeepsOut(core_, wall, object)) rescue(object);
      }
    }
    if (!summary_.bounds_changed || !bounds_) return;
    for (const GameObject object : core_.Objects()) {
      if (!object.parent() && !object.is_cell() && !bounds_->Contains(object.position()) &&
          !is_settled(object)) {
        rescue(object);
      }
    }
  }

  DungeonCore& core_;
  const std::optional<Bounds> bounds_;
  const bool adopts_;
  const absl::FunctionRef<bool(ObjectId)> claim_;
  const UneditedRows unedited_;
  Wordings wordings_;
  Origins built_;
  Origins wanted_;

  // Those that nobody has taken, so that the file may still move and remove them.
  absl::flat_hash_set<ObjectId> in_keeping_;
  // Only if it adopts: those that stand for something in the file.
  absl::flat_hash_set<ObjectId> spoken_for_;
  std::vector<Slot> made_;
  // Those that may block a cell which they did not block before.
  std::vector<GameObject> newcomers_;
  // The cells that objects were put on.
  absl::flat_hash_set<Position> touched_;
  Masonry masonry_;
  RebuildSummary summary_;
};

}  // namespace
}  // namespace rebuild

absl::StatusOr<RebuildSummary> RebuildDungeon(DungeonCore& core, const Revision& revision,
                                              proto::Build& record) {
  const auto claim = [&](ObjectId id) { return core.border.Claim(id); };
  rebuild::Merge merge(core, revision, claim);
  RK_ASSIGN_OR_RETURN(const RebuildSummary summary, merge.Run());
  merge.Write(record);
  return summary;
}

absl::StatusOr<RebuildSummary> RehearseRebuild(DungeonCore& core, const Revision& revision,
                                               absl::FunctionRef<bool(ObjectId)> is_free) {
  const Savepoint undo(core);
  const std::tuple unlogged(core.saved_bounds, core.next_serial, core.moves);
  absl::StatusOr<RebuildSummary> summary = rebuild::Merge(core, revision, is_free).Run();
  std::tie(core.saved_bounds, core.next_serial, core.moves) = unlogged;
  return summary;
}

}  // namespace realmkeep
