#include "dungeon/kit/attributes.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "dungeon/kit/common.h"
#include "dungeon/kit/derived.h"
#include "dungeon/kit/queries.h"

namespace realmkeep::kit {

namespace {

using Table = google::protobuf::Map<std::string, int32_t>;

Table Compute(const Attributes::Self& attributes) {
  std::map<std::string, int64_t> sums;
  const auto add = [&](const Table& table, int64_t percent) {
    for (const auto& [name, value] : table) sums[name] += value * percent / 100;
  };
  add(attributes->base(), 100);
  for (const GameObject item : EquippedItems(attributes.object())) {
    const auto quality = StateOf<proto::Quality>(item);
    add(StateOf<proto::Equippable>(item)->bonuses(), quality ? quality->percent() : 100);
  }
  if (const auto effects = StateOf<proto::Effects>(attributes.object())) {
    for (const auto& [name, effect] : effects->active()) add(effect.bonuses(), 100);
  }
  Table computed;
  for (const auto& [name, sum] : sums)
    computed[name] = std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX);
  return computed;
}

bool AreEqual(const Table& a, const Table& b) {
  return a.size() == b.size() && std::all_of(a.begin(), a.end(), [&](const auto& entry) {
           return b.contains(entry.first) && b.at(entry.first) == entry.second;
         });
}

}  // namespace

void RecomputeAttributes(GameObject object) {
  const auto attributes = object.Get<Attributes>();
  if (!attributes) return;
  Table computed = Compute(attributes);
  if (!AreEqual(computed, attributes->computed()))
    attributes.Edit().mutable_computed()->swap(computed);
}

absl::Status Attributes::Validate(const State& state) {
  return CheckEntries("base", state.base().size());
}

void Attributes::OnEdited(Self self) { RecomputeAttributes(self.object()); }

int32_t AttributeOf(GameObject object, std::string_view name) {
  const auto attributes = object.Get<Attributes>();
  if (!attributes) return 0;
  const auto found = attributes->computed().find(std::string(name));
  return found != attributes->computed().end() ? found->second : 0;
}

absl::Status SetBaseAttribute(GameObject object, std::string_view name, int64_t value) {
  if (!object) return Gone(object);
  if (!std::in_range<int32_t>(value)) return Invalid("an attribute must fit in 32 bits");
  proto::Attributes state;
  if (const auto attributes = object.Get<Attributes>()) *state.mutable_base() = attributes->base();
  (*state.mutable_base())[std::string(name)] = value;
  return object.Add<Attributes>(state);
}

}  // namespace realmkeep::kit
