#include "realm/link/customs.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/schema/patch.h"
#include "dungeon/schema/value.h"
#include "proto/fields.h"
#include "proto/properties.pb.h"

namespace realmkeep::links {
namespace {

// The kit gives these to a thing in the course of play, and with none can it act on the realm.
constexpr std::array<std::string_view, 8> kAlwaysAdmitted{
    "Attributes", "Cooldowns", "Effects", "Graphic", "Name", "Plural", "Quality", "Wear"};
// As command::Outfit gives every character.
constexpr std::array<std::string_view, 4> kOfEveryCharacter{"Container", "Equipment", "Listener",
                                                            "Party"};

bool Lists(const auto& list, const auto& entry) {
  return std::find(list.begin(), list.end(), entry) != list.end();
}

// A peer chooses its names, so they are cut short.
std::string Shown(std::string_view foreign) {
  constexpr size_t kMostBytes = 64;
  return Printable(foreign.substr(0, kMostBytes));
}

// Reads one thing.
class Officer {
 public:
  Officer(const Catalog& catalog, const Terms& terms, const std::vector<ObjectId>& ids,
          const Manifest::Thing& thing, Duration now, proto::Object& object)
      : catalog_(catalog), terms_(terms), ids_(ids), thing_(thing), now_(now), object_(object) {}

  // Decides what the thing is here. A native is what it was when it left, whatever the peer says.
  absl::Status Identify(const Papers& papers) {
    const ObjectId id = IdOf(object_);
    if (thing_.is_homebound()) {
      past_ = papers.FindAbroad(id);
      if (past_ == nullptr) return Refusal("link.not_abroad");
      prototype_ = &catalog_[past_->kept().prototype()];
    } else {
      if (papers.IsHere(id)) return Refusal("link.here_already");
      past_ = papers.FindVisitor(id);
      RK_RETURN_IF_ERROR(AdmitPrototype());
      object_.mutable_passport()->set_realm(terms_.name());
      object_.mutable_passport()->set_id_high(thing_.id().high());
      object_.mutable_passport()->set_id_low(thing_.id().low());
      object_.mutable_passport()->set_prototype(thing_.prototype());
    }
    object_.set_prototype(prototype_->number);
    return absl::OkStatus();
  }

  // A player can put down a thing that is refused, but cannot shed a property of the character. So
  // that comes home without it, and so does whatever is sent home. The peer could have taken it
  // away in any case.
  absl::Status ReadProperties(bool is_sent_home) {
    const bool may_shed = thing_.is_homebound() && (is_sent_home || IsCharacter(IdOf(object_)));
    for (const Manifest::Property& property : thing_.properties()) {
      const absl::Status read = Read(property);
      // Without its count, a stack would have its prototype's.
      if (!may_shed || property.name() == "Stack") RK_RETURN_IF_ERROR(read);
    }
    return PutBackWhatWasKept();
  }

  void Outfit(const std::string& name) {
    for (const std::string_view needed : kOfEveryCharacter) {
      const PropertyType* const type = catalog_.types().Find(needed);
      if (type != nullptr && !Has(*type)) MergePatch(patches_, {.type = type});
    }
    const PropertyType* const type = catalog_.types().FindByState(proto::Name::default_instance());
    if (type == nullptr || name.empty()) return;
    proto::Name called;
    called.set_text(name);
    MergePatch(patches_, Patch::Of(*type, called, FieldBit(proto::Name::kTextFieldNumber)));
  }

  void Finish(uint32_t index, proto::Crossing& crossing) {
    for (const Patch& patch : patches_) patch.ToProto(*object_.add_patches());
    for (const Prototype::Inherited& inherited : prototype_->inherited) {
      const bool is_new = thing_.is_homebound() ? inherited.added_in > past_->catalog_revision()
                                                : !brought_.contains(inherited.type);
      if (!is_new) continue;
      proto::Crossing::Novelty& novelty = *crossing.add_novelties();
      novelty.set_object(index);
      novelty.set_type(inherited.type->number);
    }
  }

 private:
  absl::Status Refusal(std::string_view key, std::string_view property = "",
                       std::string_view why = "") const {
    constexpr size_t kMostReasonBytes = 200;
    return catalog_.phrases().Refusal(
        key, {{"thing", thing_.prototype().empty() ? "?" : Shown(thing_.prototype())},
              {"property", Shown(property)},
              {"why", Printable(why.substr(0, kMostReasonBytes))}});
  }

  absl::Status AdmitPrototype() {
    const auto mapped =
        std::ranges::find(terms_.maps(), thing_.prototype(), &Terms::Mapping::foreign);
    const bool is_mapped = mapped != terms_.maps().end();
    if (!is_mapped && !Lists(terms_.admits(), thing_.prototype()) && !Lists(terms_.admits(), "*"))
      return Refusal("link.not_admitted");
    const std::string& name = is_mapped ? mapped->local() : thing_.prototype();
    // The search for a near miss would cost as much as the peer liked.
    if (name.size() > limits::kMaxDungeonNameBytes) return Refusal("link.not_admitted");
    const absl::StatusOr<const Prototype*> found = catalog_.Find(name);
    if (!found.ok()) return Refusal("link.not_admitted");
    prototype_ = *found;
    return absl::OkStatus();
  }

  bool Has(const PropertyType& type) const {
    const auto patch = std::ranges::find(patches_, &type, &Patch::type);
    return patch != patches_.end() ? !patch->removed : prototype_->Find(type) != nullptr;
  }

  bool Admits(const PropertyType& type) const {
    const auto& listed = terms_.properties();
    const bool is_native = type.origin != internal::Origin::kScript;
    return prototype_->Find(type) != nullptr || Lists(listed, type.name) ||
           Lists(listed.empty() ? terms_.admits() : listed, "*") ||
           (thing_.is_homebound() && Lists(past_->patched(), type.number)) ||
           (is_native && Lists(kAlwaysAdmitted, type.name)) ||
           (is_native && IsCharacter(IdOf(object_)) && Lists(kOfEveryCharacter, type.name));
  }

  absl::Status Read(const Manifest::Property& property) {
    const PropertyType* type = catalog_.types().Find(property.name());
    if (type != nullptr && type->inert) type = nullptr;
    if (type != nullptr) brought_.insert(type);
    // What is only a part of the foreign prototype gives way to the local one.
    const bool says_something =
        property.is_removed()
            ? type != nullptr && prototype_->Find(*type) != nullptr
            : property.is_added() || !property.fields().empty() || !property.timers().empty();
    if (!says_something) return absl::OkStatus();
    if (type == nullptr) return Refusal("link.property_not_admitted", property.name());

    // A native gets back what it left with, in place of these. A visitor would lose its own.
    const FieldMask barred = KeptFields(terms_, *type, IsCharacter(IdOf(object_))) |
                             FieldsNamedIn(terms_.refuses(), *type);
    const FieldMask ignored = thing_.is_homebound() ? barred : 0, refused = barred & ~ignored;
    if (ignored == kAllFields || (property.is_removed() && ignored != 0)) return absl::OkStatus();
    if (!Admits(*type) || refused == kAllFields || (property.is_removed() && refused != 0))
      return Refusal("link.property_not_admitted", property.name());
    if (property.is_removed()) {
      MergePatch(patches_, Patch::Tombstone(*type));
      return absl::OkStatus();
    }
    RK_RETURN_IF_ERROR(ReadFields(property, *type, ignored, refused));
    for (const Manifest::Timer& timer : property.timers()) ReadTimer(timer, *type);
    return absl::OkStatus();
  }

  absl::Status ReadFields(const Manifest::Property& property, const PropertyType& type,
                          FieldMask ignored, FieldMask refused) {
    const std::unique_ptr<Message> state(type.defaults->New());
    FieldMask fields = 0;
    for (const Manifest::Field& given : property.fields()) {
      const FieldDescriptor* const field = FindLiveField(*state->GetDescriptor(), given.name());
      if (field == nullptr || (refused & FieldBit(field->number())) != 0)
        return Refusal("link.property_not_admitted", type.name + '.' + given.name());
      proto::Value value = given.value();
      TranslateIds(value, [this](ObjectId number) { return IdNumbered(number); });
      if (const absl::Status written = WriteField(value, *field, *state); !written.ok())
        return Refusal("link.bad_field", type.name, MessageOf(written));
      fields |= FieldBit(field->number());
    }
    const Patch patch = Patch::Of(type, *state, fields & ~ignored);
    const std::unique_ptr<Message> whole = patch.Over(prototype_->BaseOf(type));
    const absl::Status sound = whole != nullptr ? type.Validate(*whole) : Invalid("it is too deep");
    if (!sound.ok()) return Refusal("link.bad_field", type.name, MessageOf(sound));
    if (patch.fields != 0 || prototype_->Find(type) == nullptr) MergePatch(patches_, patch);
    return absl::OkStatus();
  }

  void ReadTimer(const Manifest::Timer& given, const PropertyType& type) {
    constexpr int64_t kLongestUs = limits::kMaxTimerDelayMs * 1000;
    const std::string name =
        TranslateId(given.name(), [this](ObjectId number) { return IdNumbered(number); });
    if (name.empty() != given.name().empty()) return;
    proto::Timer& timer = *object_.add_timers();
    timer.set_type(type.number);
    timer.set_name(name);
    timer.set_counts_downtime(given.counts_downtime());
    timer.set_due_us(std::clamp<int64_t>(given.delay_us(), 0, kLongestUs) +
                     (given.counts_downtime() ? now_.count() : 0));
    if (given.period_us() == 0) return;
    timer.set_period_us(std::clamp<int64_t>(given.period_us(),
                                            limits::kMinCrossingTimerPeriodMs * 1000, kLongestUs));
  }

  // So no field can name anything but what has come with it.
  ObjectId IdNumbered(ObjectId number) const {
    return number.high == 0 && number.low >= 1 && number.low <= ids_.size() ? ids_[number.low - 1]
                                                                            : ObjectId();
  }

  absl::Status PutBackWhatWasKept() {
    if (past_ == nullptr) return absl::OkStatus();
    const proto::Object& kept = past_->kept();
    for (const proto::Patch& saved : kept.patches()) {
      RK_ASSIGN_OR_RETURN(const Patch patch, Patch::FromProto(saved, catalog_.types()));
      MergePatch(patches_, patch);
      brought_.insert(patch.type);
    }
    for (const proto::Timer& timer : kept.timers()) {
      const auto is_same = [&](const proto::Timer& other) {
        return other.type() == timer.type() && other.name() == timer.name();
      };
      if (std::none_of(object_.timers().begin(), object_.timers().end(), is_same))
        *object_.add_timers() = timer;
      brought_.insert(catalog_.types().FindByNumber(timer.type()));
    }
    *object_.mutable_stores() = kept.stores();
    if (kept.has_stamp()) *object_.mutable_stamp() = kept.stamp();
    return absl::OkStatus();
  }

  const Catalog& catalog_;
  const Terms& terms_;
  const std::vector<ObjectId>& ids_;
  const Manifest::Thing& thing_;
  const Duration now_;
  proto::Object& object_;
  const Prototype* prototype_ = nullptr;
  // Null on a first visit.
  const proto::RollEntry* past_ = nullptr;
  std::vector<Patch> patches_;
  // The properties that it has had before.
  std::set<const PropertyType*> brought_;
};

}  // namespace

absl::StatusOr<proto::Blueprint> Unpack(const Catalog& catalog, const Terms& terms,
                                        const Papers& papers, const Manifest& manifest,
                                        Duration now) {
  std::vector<ObjectId> ids;
  for (const Manifest::Thing& thing : manifest.things())
    ids.push_back(LocalIdOfOffered(thing, terms.key()));
  const bool is_guest = IsCharacter(ids.front()) && !manifest.things(0).is_homebound();
  if (is_guest && !IsAccountName(manifest.account()))
    return catalog.phrases().Refusal("link.no_account");
  // Two visitors' digests may be alike, and so may a visitor's and the id of a native.
  if (std::set(ids.begin(), ids.end()).size() != ids.size())
    return catalog.phrases().Refusal("link.may_not_enter");

  proto::Blueprint blueprint;
  blueprint.set_catalog_revision(catalog.revision());
  proto::Crossing& crossing = *blueprint.mutable_crossing();
  crossing.set_realm(terms.name());
  for (const Manifest::Thing& thing : manifest.things()) {
    const auto index = static_cast<uint32_t>(blueprint.objects_size());
    proto::Object& object = *blueprint.add_objects();
    object.set_id_high(ids[index].high);
    object.set_id_low(ids[index].low);
    if (thing.has_parent()) object.set_parent(thing.parent());
    Officer officer(catalog, terms, ids, thing, now, object);
    RK_RETURN_IF_ERROR(officer.Identify(papers));
    RK_RETURN_IF_ERROR(officer.ReadProperties(manifest.is_sent_home()));
    if (IsCharacter(ids[index]))
      officer.Outfit(is_guest ? GuestName(manifest.account(), terms) : "");
    officer.Finish(index, crossing);
  }
  return blueprint;
}

std::string GuestName(const std::string& account, const Terms& terms) {
  return account + '@' + terms.name();
}

}  // namespace realmkeep::links
