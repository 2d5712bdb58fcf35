#include "realm/control/parked_objects.h"

#include <utility>

#include "base/log.h"
#include "dungeon/save/object_codec.h"
#include "proto/serialized.h"
#include "realm/store/records.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

// With no value, as it is, it erases.
proto::Record ParkedRecordOf(ObjectId root) {
  proto::Record record;
  record.set_kind(proto::Record::PARKED);
  record.set_key(root.ToString());
  return record;
}

absl::StatusOr<proto::Record> ReadParked(Store& store, const RecordKey& key) {
  RK_ASSIGN_OR_RETURN(const std::optional<Blob> blob, store.ReadRecord(key));
  if (!blob) return Damaged("the parked object {} is missing", key.name);
  return UnpackRecord(key, *blob);
}

}  // namespace

void ParkedObjects::Index(const proto::Blueprint& blueprint) {
  const ObjectId root = IdOf(blueprint.objects(0));
  for (const proto::Object& object : blueprint.objects()) roots_[IdOf(object)] = root;
}

void ParkedObjects::Write(proto::Record record) {
  if (record.kind() == proto::Record::PARKED) {
    unsaved_[record.key()] = {record, ++generation_};
  }
  writes_.push_back(std::move(record));
}

ObjectId ParkedObjects::RootOf(ObjectId object) const {
  const auto found = roots_.find(object);
  return found != roots_.end() ? found->second : ObjectId();
}

absl::StatusOr<ParkedObjects::Parked> ParkedObjects::Read(ObjectId root) const {
  RK_CHECK(RootOf(root) == root);
  proto::Record record = ParkedRecordOf(root);
  if (const auto unsaved = unsaved_.find(record.key()); unsaved != unsaved_.end()) {
    record = unsaved->second.record;
  } else {
    absl::StatusOr<proto::Record> saved = ReadParked(parts_.store, KeyOf(record));
    // Whoever asked may be a player, who can do nothing about it.
    if (!saved.ok()) {
      Log(Severity::kError, "cannot read the saved state, so run `realmctl verify`: {}",
          MessageOf(saved.status()));
    }
    RK_ASSIGN_OR_RETURN(record, std::move(saved));
  }
  RK_ASSIGN_OR_RETURN(proto::Blueprint blueprint, BlueprintOf(record));
  return Parked{std::move(blueprint), DestinationOf(record.parked_from())};
}

void ParkedObjects::Keep(const Parked& parked) {
  proto::Record record = ParkedRecordOf(IdOf(parked.blueprint.objects(0)));
  record.set_value(Serialized(parked.blueprint));
  *record.mutable_parked_from() = ExitTo(parked.from);
  Write(std::move(record));
  Index(parked.blueprint);
}

void ParkedObjects::Erase(const proto::Blueprint& blueprint) {
  const ObjectId first = IdOf(blueprint.objects(0));
  if (RootOf(first) == first) Write(ParkedRecordOf(first));
  for (const proto::Object& object : blueprint.objects()) RK_CHECK(roots_.erase(IdOf(object)) == 1);
}

std::vector<proto::Record> ParkedObjects::TakeWrites() {
  ForgetSavedSoon();
  return std::exchange(writes_, {});
}

// Not at once, since waiting for the journal makes it write without gathering more.
void ParkedObjects::ForgetSavedSoon() {
  if (unsaved_.empty() || std::exchange(is_forgetting_, true)) return;
  agenda_.After(std::chrono::seconds(1), [this] {
    RK_CHECK(writes_.empty());
    agenda_.WhenDurable([this, saved = generation_] {
      std::erase_if(unsaved_, [&](const auto& entry) { return entry.second.generation <= saved; });
      is_forgetting_ = false;
      ForgetSavedSoon();
    });
  });
}

}  // namespace realmkeep
