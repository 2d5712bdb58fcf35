#include "dungeon/save/object_codec.h"

#include <absl/strings/str_cat.h>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/save/store_codec.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

Time ZeroOf(const TimeBase& time, bool counts_downtime) {
  return counts_downtime ? time.unix_epoch : time.zero;
}

void EncodeProperty(const PropertyState& property, const Prototype& prototype, proto::Object& out) {
  Patch patch{.type = property.type, .removed = property.state == nullptr};
  if (property.own != nullptr) {
    const PropertyType& type = *property.type;
    patch.state = type.plain ? Serialized(*property.own) : SerializeState(*property.own);
    patch.fields = property.written;
    if ((type.fields & ~patch.fields) != 0 || !type.plain) {
      patch.fields |= DifferingFields(patch.state, prototype.BaseOf(type));
      patch.state = SelectFields(patch.state, patch.fields);
    }
  }
  if (patch.fields != 0 || patch.removed || property.added) patch.ToProto(*out.add_patches());
}

}  // namespace

void EncodeObject(const ObjectTable& table, Slot slot, const TimeBase& time, proto::Object& out) {
  const ObjectRecord& record = table[slot];
  out.set_id_high(table.id(slot).high);
  out.set_id_low(table.id(slot).low);
  out.set_prototype(record.prototype);
  if (record.is_cell) out.set_cell(true);
  if (record.own == nullptr) return;

  if (const Stamp* const stamp = record.own->stamp.get()) {
    out.mutable_stamp()->set_login(stamp->login);
    out.mutable_stamp()->set_command(stamp->command);
  }
  if (const Passport* const passport = record.own->passport.get()) {
    out.mutable_passport()->set_realm(passport->realm);
    out.mutable_passport()->set_id_high(passport->id.high);
    out.mutable_passport()->set_id_low(passport->id.low);
    out.mutable_passport()->set_prototype(passport->prototype);
  }
  for (const PropertyState& property : record.own->properties) {
    EncodeProperty(property, table.PrototypeOf(slot), out);
  }
  for (const Timer& timer : record.own->timers) {
    proto::Timer& saved = *out.add_timers();
    saved.set_type(timer.type->number);
    if (!timer.name.empty()) saved.set_name(timer.name);
    saved.set_due_us((timer.due - ZeroOf(time, timer.counts_downtime)).count());
    if (timer.period != Duration::zero()) saved.set_period_us(timer.period.count());
    if (timer.counts_downtime) saved.set_counts_downtime(true);
    if (timer.stalled) saved.set_stalled(true);
  }
}

absl::StatusOr<OwnStatePtr> DecodePatches(const Catalog& catalog, const proto::Object& object) {
  const Prototype& prototype = catalog[object.prototype()];
  OwnStatePtr own(prototype);
  for (const proto::Patch& saved : object.patches()) {
    RK_ASSIGN_OR_RETURN(const Patch patch, Patch::FromProto(saved, catalog.types()));
    RK_ASSIGN_OR_RETURN(PropertyState property, PatchedProperty(prototype, patch));
    own.Mutable().Exchange(*patch.type, std::move(property));
  }
  return own;
}

absl::StatusOr<OwnStatePtr> StatePool::Decode(const Catalog& catalog, const proto::Object& object) {
  key_.clear();
  absl::StrAppend(&key_, object.prototype());
  for (const proto::Patch& patch : object.patches()) {
    absl::StrAppend(&key_, " ", patch.ByteSizeLong(), " ");
    patch.AppendToString(&key_);
  }
  if (const auto found = states_.find(key_); found != states_.end()) return found->second.Share();
  RK_ASSIGN_OR_RETURN(OwnStatePtr own, DecodePatches(catalog, object));
  if (states_.size() == kMostStates) states_.clear();
  states_.emplace(key_, own.Share());
  return own;
}

absl::StatusOr<NewObject> DecodeObject(const Catalog& catalog, const proto::Object& object,
                                       const TimeBase& time, StatePool* pool) {
  if (!IdOf(object)) return Damaged("an object has no id");
  if (object.prototype() >= catalog.size()) {
    return Damaged("the catalog has no prototype number {}", object.prototype());
  }
  NewObject decoded{.id = IdOf(object), .prototype = object.prototype(), .is_cell = object.cell()};
  const bool has_only_patches = object.timers().empty() && object.stores().empty() &&
                                !object.has_stamp() && !object.has_passport();
  if (has_only_patches && object.patches().empty()) return decoded;
  if (has_only_patches && pool != nullptr) {
    RK_ASSIGN_OR_RETURN(decoded.own, pool->Decode(catalog, object));
    return decoded;
  }

  RK_ASSIGN_OR_RETURN(decoded.own, DecodePatches(catalog, object));
  OwnState& own = decoded.own.Mutable();
  RK_RETURN_IF_ERROR(DecodeStores(object.stores(), own.stores));
  if (object.has_stamp())
    own.stamp = std::make_unique<Stamp>(Stamp{object.stamp().login(), object.stamp().command()});
  if (const proto::Passport& passport = object.passport(); object.has_passport()) {
    own.passport = std::make_unique<Passport>(
        Passport{passport.realm(), {passport.id_high(), passport.id_low()}, passport.prototype()});
  }
  for (const proto::Timer& saved : object.timers()) {
    constexpr int64_t kFarthestUs = 10 * limits::kMaxTimerDelayMs * 1000;
    const PropertyType* type = catalog.types().FindByNumber(saved.type());
    if (type == nullptr || saved.due_us() < -kFarthestUs || saved.due_us() > kFarthestUs ||
        saved.period_us() > kFarthestUs) {
      return Damaged("a timer of {} makes no sense", decoded.id.ToString());
    }
    // The prototype may have lost the property since.
    const PropertyState* property = own.Find(*type);
    if (property == nullptr || property->state == nullptr) continue;
    own.timers.push_back({type, saved.name(),
                          ZeroOf(time, saved.counts_downtime()) + Duration(saved.due_us()),
                          Duration(saved.period_us()), saved.counts_downtime(), saved.stalled()});
  }
  return decoded;
}

}  // namespace realmkeep
