#include "dungeon/save/object_codec.h"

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
  out.set_id_high(record.id.high);
  out.set_id_low(record.id.low);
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

absl::StatusOr<NewObject> DecodeObject(const Catalog& catalog, const proto::Object& object,
                                       const TimeBase& time) {
  if (!IdOf(object)) return Damaged("an object has no id");
  if (object.prototype() >= catalog.size()) {
    return Damaged("the catalog has no prototype number {}", object.prototype());
  }
  NewObject decoded{.id = IdOf(object), .prototype = object.prototype(), .is_cell = object.cell()};
  if (object.patches().empty() && object.timers().empty() && object.stores().empty() &&
      !object.has_stamp() && !object.has_passport())
    return decoded;

  const Prototype& prototype = catalog[object.prototype()];
  decoded.own = std::make_unique<OwnState>(prototype);
  RK_RETURN_IF_ERROR(DecodeStores(object.stores(), decoded.own->stores));
  if (object.has_stamp())
    decoded.own->stamp =
        std::make_unique<Stamp>(Stamp{object.stamp().login(), object.stamp().command()});
  if (const proto::Passport& passport = object.passport(); object.has_passport()) {
    decoded.own->passport = std::make_unique<Passport>(
        Passport{passport.realm(), {passport.id_high(), passport.id_low()}, passport.prototype()});
  }
  for (const proto::Patch& saved : object.patches()) {
    RK_ASSIGN_OR_RETURN(const Patch patch, Patch::FromProto(saved, catalog.types()));
    RK_ASSIGN_OR_RETURN(PropertyState property, PatchedProperty(prototype, patch));
    decoded.own->Exchange(*patch.type, std::move(property));
  }
  for (const proto::Timer& saved : object.timers()) {
    constexpr int64_t kFarthestUs = 10 * limits::kMaxTimerDelayMs * 1000;
    const PropertyType* type = catalog.types().FindByNumber(saved.type());
    if (type == nullptr || saved.due_us() < -kFarthestUs || saved.due_us() > kFarthestUs ||
        saved.period_us() > kFarthestUs) {
      return Damaged("a timer of {} makes no sense", decoded.id.ToString());
    }
    // The prototype may have lost the property since.
    const PropertyState* property = decoded.own->Find(*type);
    if (property == nullptr || property->state == nullptr) continue;
    decoded.own->timers.push_back(
        {type, saved.name(), ZeroOf(time, saved.counts_downtime()) + Duration(saved.due_us()),
         Duration(saved.period_us()), saved.counts_downtime(), saved.stalled()});
  }
  return decoded;
}

}  // namespace realmkeep
