#include "dungeon/rebuild/pairing.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

#include "dungeon/save/object_codec.h"
#include "proto/serialized.h"

namespace realmkeep::rebuild {
namespace {

using OriginList = std::vector<Origin*>;

// Past this many comparisons, objects that were moved are paired in the order of the file.
constexpr size_t kMostDistances = 1'000'000;

// Some origins of each version.
struct Sides {
  OriginList built;
  OriginList wanted;
};

uint32_t WordingOf(const Origin* origin) { return origin->wording; }
uint32_t PrototypeOf(const Origin* origin) { return origin->authored->prototype(); }

// Those that may yet be paired by likeness.
OriginList Singles(std::span<Origin* const> origins) {
  OriginList singles;
  for (Origin* origin : origins) {
    if (origin->twin == nullptr && !IdOf(*origin->authored)) singles.push_back(origin);
  }
  return singles;
}

Sides Singles(const Sides& sides) { return {Singles(sides.built), Singles(sides.wanted)}; }

// Leaves out cells, which cannot move.
template <class Key>
std::map<uint32_t, Sides> GroupMovable(const Sides& sides, Key key) {
  std::map<uint32_t, Sides> groups;
  for (OriginList Sides::* side : {&Sides::built, &Sides::wanted}) {
    for (Origin* origin : Singles(sides.*side)) {
      if (!origin->authored->cell()) (groups[key(origin)].*side).push_back(origin);
    }
  }
  return groups;
}

// All that the file spells out, as against what prototypes bring.
void AddListed(std::span<Origin* const> origins, OriginList& listed) {
  for (Origin* origin : origins) {
    if (!origin->authored->cell()) listed.push_back(origin);
    if (origin->listing) AddListed(origin->contents, listed);
  }
}

bool ShareAnOverride(const Origin& a, const Origin& b) {
  const auto serialized = [](const proto::Patch& patch) { return Serialized(patch); };
  const auto& others = b.authored->patches();
  return std::ranges::find_first_of(a.authored->patches(), others, {}, serialized, serialized) !=
         a.authored->patches().end();
}

int64_t DistanceBetween(Position a, Position b) {
  return std::abs(int64_t{a.x} - b.x) + std::abs(int64_t{a.y} - b.y) + std::abs(a.z - b.z);
}

class Matchmaker {
 public:
  Matchmaker(Origins& built, Origins& wanted) : built_(built), wanted_(wanted) {}

  void Run() {
    Sides listed;
    AddListed(built_.roots(), listed.built);
    AddListed(wanted_.roots(), listed.wanted);
    Sides named = listed;
    std::erase_if(named.built, [](const Origin* origin) { return !IdOf(*origin->authored); });
    PairBy(named, [](const Origin* origin) { return IdOf(*origin->authored); });

    Sides roots{Singles(built_.roots()), Singles(wanted_.roots())};
    PairBy(roots, [](const Origin* origin) { return std::pair(origin->wording, origin->at); });
    roots = Singles(roots);
    PairEdited(WithNewWordings(roots));
    for (const auto& [wording, alike] : GroupMovable(roots, WordingOf)) PairMoved(alike);
    PairEdited(Singles(roots));
    for (const auto& [prototype, kin] : GroupMovable(roots, PrototypeOf)) {
      if (kin.built.size() == 1 && kin.wanted.size() == 1 &&
          ShareAnOverride(*kin.built[0], *kin.wanted[0])) {
        Pair(*kin.built[0], *kin.wanted[0]);
      }
    }
    PairBy(Singles(listed), WordingOf);
  }

 private:
  static Sides WithNewWordings(Sides sides) {
    absl::flat_hash_set<uint32_t> known;
    for (const Origin* origin : sides.built) {
      if (!origin->authored->cell()) known.insert(origin->wording);
    }
    std::erase_if(sides.wanted,
                  [&](const Origin* origin) { return known.contains(origin->wording); });
    return sides;
  }

  // Pairs those with equal keys, in the order of the files.
  template <class Key>
  void PairBy(const Sides& sides, Key key) {
    absl::flat_hash_map<decltype(key(nullptr)), absl::InlinedVector<Origin*, 1>> waiting;
    for (auto origin = sides.built.rbegin(); origin != sides.built.rend(); ++origin) {
      waiting[key(*origin)].push_back(*origin);
    }
    for (Origin* origin : sides.wanted) {
      const auto found = waiting.find(key(origin));
      if (found == waiting.end()) continue;
      // Either may have been paired since, along with its holder.
      for (auto& line = found->second; !line.empty() && origin->twin == nullptr; line.pop_back()) {
        if (line.back()->twin == nullptr) Pair(*line.back(), *origin);
      }
    }
  }

  void PairEdited(const Sides& sides) {
    PairBy(sides, [](const Origin* origin) {
      return std::tuple(PrototypeOf(origin), origin->authored->cell(), origin->at);
    });
  }

  // As many as before have most likely been shifted together, which keeps their order. Otherwise
  // each of the fewer takes the nearest.
  void PairMoved(Sides alike) {
    if (alike.built.size() == alike.wanted.size() ||
        alike.built.size() * alike.wanted.size() > kMostDistances) {
      return PairBy(alike, WordingOf);
    }
    const bool fewer_now = alike.wanted.size() < alike.built.size();
    OriginList& more = fewer_now ? alike.built : alike.wanted;
    for (Origin* origin : fewer_now ? alike.wanted : alike.built) {
      const auto nearest = std::ranges::min_element(
          more, {}, [&](const Origin* other) { return DistanceBetween(origin->at, other->at); });
      fewer_now ? Pair(**nearest, *origin) : Pair(*origin, **nearest);
      more.erase(nearest);
    }
  }

  void Pair(Origin& built, Origin& wanted) {
    built.twin = &wanted;
    wanted.twin = &built;
    if (!built.listing && !wanted.listing && PrototypeOf(&built) == PrototypeOf(&wanted)) {
      // An edit to a prototype never reaches the contents that it has brought.
      return wanted_.TakeOverContents(wanted, built);
    }
    const Sides contents{built.contents, wanted.contents};
    PairBy(Singles(contents), WordingOf);
    PairBy(Singles(contents), PrototypeOf);
  }

  Origins& built_;
  Origins& wanted_;
};

}  // namespace

void PairOrigins(Origins& built, Origins& wanted) { Matchmaker(built, wanted).Run(); }

}  // namespace realmkeep::rebuild
