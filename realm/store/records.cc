#include "realm/store/records.h"

#include "base/status.h"
#include "proto/serialized.h"

namespace realmkeep {

std::optional<Blob> PackRecord(const proto::Record& record) {
  RK_CHECK(record.kind() != proto::Record::UNKNOWN && !record.key().empty());
  if (!record.has_value()) return std::nullopt;
  return Blob::Pack(kRealmStream, Serialized(record));
}

absl::StatusOr<proto::Record> UnpackRecord(const RecordKey& key, const Blob& blob) {
  std::string bytes;
  RK_RETURN_IF_ERROR(Within("an account or a parked object", blob.Unpack(bytes)));
  proto::Record record;
  if (record.ParseFromString(bytes) && KeyOf(record) == key) return record;
  return Damaged("an account or a parked object is not the one that its row names");
}

absl::StatusOr<proto::Blueprint> BlueprintOf(const proto::Record& parked) {
  RK_CHECK(parked.kind() == proto::Record::PARKED);
  proto::Blueprint blueprint;
  if (blueprint.ParseFromString(parked.value()) && !blueprint.objects().empty()) return blueprint;
  return Damaged("a parked object is unreadable");
}

}  // namespace realmkeep
