#include "realm/link/wharf.h"

#include <algorithm>

#include "base/status.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "proto/sources.pb.h"
#include "realm/control/depot.h"
#include "realm/control/life_cycle.h"

namespace realmkeep::links {
namespace {

constexpr Milliseconds kLookPause{20};
constexpr Milliseconds kHuntLife{2000};

}  // namespace

std::vector<proto::Blueprint> Sift(const proto::Blueprint& blueprint, ObjectTest passes) {
  std::vector<proto::Blueprint> trees;
  // For each object: the tree and the index of itself, or of its nearest holder that has passed.
  std::vector<std::optional<std::pair<size_t, uint32_t>>> anchors;
  for (const proto::Object& object : blueprint.objects()) {
    const auto holder = object.has_parent() ? anchors[object.parent()] : std::nullopt;
    if (!passes(object)) {
      anchors.push_back(holder);
      continue;
    }
    if (!holder) trees.emplace_back().set_catalog_revision(blueprint.catalog_revision());
    const size_t tree = holder ? holder->first : trees.size() - 1;
    anchors.emplace_back(std::in_place, tree, trees[tree].objects_size());
    proto::Object& copy = *trees[tree].add_objects() = object;
    holder ? copy.set_parent(holder->second) : copy.clear_parent();
  }
  return trees;
}

void Wharf::Land(Parked parked) {
  parked.blueprint.mutable_crossing()->set_is_landing(true);
  desk_.parked.Keep(parked);
  OnParked(parked.blueprint);
}

void Wharf::TurnBack(Parked parked, const absl::Status& why) {
  proto::Crossing crossing;
  crossing.set_realm(parked.blueprint.crossing().realm());
  crossing.set_refusal(std::string(MessageOf(why)));
  *parked.blueprint.mutable_crossing() = std::move(crossing);
  Land(std::move(parked));
}

void Wharf::OnParked(const proto::Blueprint& blueprint) {
  const ObjectId root = IdOf(blueprint.objects(0));
  if (!IsCharacter(root)) landings_[root].reset();
  desk_.Wake();
}

absl::StatusOr<Wharf::Found> Wharf::Fetch(ObjectId id, bool with_compatriots) {
  if (desk_.parked.RootOf(id)) {
    hunts_.erase(id);
    return Found::kParked;
  }
  Hunt& hunt = hunts_[id];
  hunt.until = desk_.now() + kHuntLife;
  if (!hunt.is_looking && !hunt.is_gone && hunt.next_look <= desk_.now())
    Look(id, with_compatriots, hunt);
  // An authored id or a character's may have been given out again since.
  if (hunt.is_gone && desk_.directory().EntryOf(id) == DungeonId::kNone) {
    hunts_.erase(id);
    return Found::kGone;
  }
  hunt.is_gone = false;
  RK_RETURN_IF_ERROR(hunt.trouble);
  if (!hunt.is_looking) desk_.wake_at(std::max(hunt.next_look, desk_.now() + kLookPause));
  return Found::kNotYet;
}

bool Wharf::IsWanted(ObjectId root) const {
  return std::ranges::any_of(
      hunts_, [&](const auto& hunt) { return desk_.parked.RootOf(hunt.first) == root; });
}

void Wharf::Look(ObjectId id, bool with_compatriots, Hunt& hunt) {
  const RealmDirectory& directory = desk_.directory();
  const DungeonId where = directory.WhereToLook(id);
  hunt.next_look = desk_.now() + kLookPause;
  hunt.trouble = absl::OkStatus();
  if (where == kParked) return void(directory.Refresh(id));
  if (directory.PortOf(where) == nullptr) {
    if (const auto stopped = desk_.parts.realm.roster.Find(where)) {
      directory.Refresh(id);
      hunt.trouble =
          Refused("{} may be in {}, which is stopped; start it", id.ToString(), stopped->name);
    } else {
      hunt.is_gone = hunt.doubt.Confirms(directory, id, where);
    }
    return;
  }

  proto::Input input;
  SetId(id, *input.mutable_surrender()->mutable_object());
  input.mutable_surrender()->set_with_compatriots(with_compatriots);
  const auto answer =
      desk_.agenda.Here([this, id](const Reply::Result& result) { OnAnswer(id, result); });
  const auto applied = std::make_shared<Reply::Result>();
  Reply reply{
      .on_applied =
          [answer, applied](Reply::Result result) {
            *applied = std::move(result);
            if (!applied->ok()) answer(*applied);
          },
      .on_durable = [answer, applied] { answer(*applied); },
      .on_lost = [answer](const absl::Status& /*why*/) { answer(Reply::Result(Missed())); }};
  hunt.is_looking = desk_.parts.realm.Post(where, Share(std::move(input)), std::move(reply)).ok();
}

void Wharf::OnAnswer(ObjectId id, const Reply::Result& result) {
  const auto found = hunts_.find(id);
  if (found == hunts_.end()) return;
  Hunt& hunt = found->second;
  hunt.is_looking = false;
  hunt.is_gone = result.ok() && result->is_gone();
  if (!result.ok() && !IsMiss(result.status())) hunt.trouble = result.status();
  desk_.directory().Refresh(id);
  desk_.Wake();
}

absl::StatusOr<std::vector<proto::Blueprint>> Wharf::TakeOut(ObjectId root, ObjectTest is_taken) {
  RK_ASSIGN_OR_RETURN(const Parked whole, desk_.parked.Read(root));
  desk_.parked.Erase(whole.blueprint);
  if (is_taken(whole.blueprint.objects(0))) desk_.depot.OnSent(whole.blueprint);
  for (proto::Blueprint& rest :
       Sift(whole.blueprint, [&](const proto::Object& object) { return !is_taken(object); })) {
    if (IdOf(rest.objects(0)) != root) {
      Land({std::move(rest), whole.from});
      continue;
    }
    Parked same = whole;
    same.blueprint.mutable_objects()->Swap(rest.mutable_objects());
    // Those went by index.
    if (same.blueprint.has_crossing()) same.blueprint.mutable_crossing()->clear_novelties();
    desk_.parked.Keep(same);
  }
  return Sift(whole.blueprint, is_taken);
}

// What has lost its dungeon goes to where players start, or else to where some link lands.
std::optional<Destination> Wharf::PlaceFor(const Destination& wanted) const {
  const Logic& logic = desk_.catalog->logic();
  std::vector<Destination> places{wanted, {logic.manners.start.dungeon, logic.manners.start.at}};
  for (const auto& [name, terms] : logic.links)
    places.push_back({terms->dungeon(), {terms->x(), terms->y(), terms->z()}});
  for (const Destination& place : places) {
    const auto member = desk_.life_cycle.members().find(place.dungeon);
    if (member == desk_.life_cycle.members().end()) continue;
    return member->second.in_play() ? std::optional(place) : std::nullopt;
  }
  return std::nullopt;
}

void Wharf::Work() {
  std::erase_if(hunts_, [&](const auto& hunt) {
    return hunt.second.until < desk_.now() && !hunt.second.is_looking;
  });
  for (auto landing = landings_.begin(); landing != landings_.end();) {
    auto& [root, from] = *landing;
    bool is_over = desk_.parked.RootOf(root) != root;
    if (!is_over && !IsWanted(root) && (!from || PlaceFor(*from))) {
      // It may have been parked for another reason since.
      if (const absl::StatusOr<Parked> parked = desk_.parked.Read(root); parked.ok()) {
        const std::optional<Destination> place = PlaceFor(*(from = parked->from));
        is_over = !parked->blueprint.crossing().is_landing() ||
                  (place && desk_.entrance.Unpark(root, *place, [](const absl::Status&) {}).ok());
      }
    }
    landing = is_over ? landings_.erase(landing) : std::next(landing);
  }
  if (!landings_.empty()) desk_.wake_at(desk_.now() + Milliseconds(limits::kDepotRetryMs));
}

}  // namespace realmkeep::links
