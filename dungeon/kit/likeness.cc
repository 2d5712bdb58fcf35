#include "dungeon/kit/likeness.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <vector>

#include "dungeon/core.h"
#include "proto/kit.pb.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {
namespace {

using Traits = std::vector<const PropertyType*>;

template <class... States>
bool IsOneOf(const PropertyType* type) {
  return (... || (type->defaults == &States::default_instance()));
}

// The types of all its properties but those named, by name.
template <class... Ignored>
Traits TraitsWithout(GameObject object) {
  const DungeonCore& core = DungeonCore::Of(object.dungeon());
  Traits traits;
  if (!object) return traits;
  for (const PropertyState& property : core.table.PropertiesOf(core.Resolve(object))) {
    if (property.state != nullptr && !IsOneOf<Ignored...>(property.type))
      traits.push_back(property.type);
  }
  return traits;
}

bool AgreeIn(const PropertyType* trait, GameObject a, GameObject b) {
  const PropertyRef of_a(a, trait), of_b(b, trait);
  google::protobuf::util::MessageDifferencer differencer;
  differencer.set_message_field_comparison(google::protobuf::util::MessageDifferencer::EQUIVALENT);
  differencer.IgnoreField(proto::Equippable::descriptor()->FindFieldByNumber(
      proto::Equippable::kStartsEquippedFieldNumber));
  return of_a && of_b && differencer.Compare(of_a.state(), of_b.state());
}

}  // namespace

bool AreAlike(GameObject a, GameObject b) {
  if (a.prototype().empty() || a.prototype() != b.prototype()) return false;
  const auto traits_of = TraitsWithout<proto::Stack, proto::Offspring, proto::Sprite>;
  const Traits traits = traits_of(a);
  return a.children().empty() && b.children().empty() && traits == traits_of(b) &&
         std::ranges::all_of(traits, [&](const auto* trait) { return AgreeIn(trait, a, b); });
}

bool MayMerge(GameObject a, GameObject b) {
  if (!AreAlike(a, b)) return false;
  const Passport of_a = a.passport().value_or(Passport()), of_b = b.passport().value_or(Passport());
  return of_a.realm == of_b.realm && of_a.prototype == of_b.prototype;
}

void CopyTraits(GameObject from, GameObject to) {
  const auto traits_of = TraitsWithout<proto::Stack, proto::Offspring>;
  for (const PropertyType* trait : traits_of(to)) {
    if (!PropertyRef(from, trait)) PropertyRef(to, trait).Remove();
  }
  for (const PropertyType* trait : traits_of(from)) {
    if (!PropertyRef(to, trait)) to.Add(trait->name).IgnoreError();
    if (AgreeIn(trait, from, to)) continue;
    PropertyRef(to, trait).EditFields(0).CopyFrom(PropertyRef(from, trait).state());
  }
}

}  // namespace realmkeep::kit
