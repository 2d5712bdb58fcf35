#include "realm/store/records.h"

#include "base/status.h"
#include "base/text.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

std::string_view NounFor(uint32_t kind) {
  if (kind == proto::Record::ACCOUNT) return "account";
  if (kind >= proto::Record::IDENTITY) return "record of a link";
  return kind == proto::Record::ADDRESS_BAN ? "ban of" : "parked object";
}

}  // namespace

std::optional<Blob> PackRecord(const proto::Record& record) {
  RK_CHECK(record.kind() != proto::Record::UNKNOWN && !record.key().empty());
  if (!record.has_value()) return std::nullopt;
  return Blob::Pack(kRealmStream, Serialized(record));
}

absl::StatusOr<proto::Record> UnpackRecord(const RecordKey& key, const Blob& blob) {
  std::string bytes;
  proto::Record record;
  absl::Status status = blob.Unpack(bytes);
  if (status.ok()) {
    if (record.ParseFromString(bytes) && KeyOf(record) == key) return record;
    status = Damaged("its row holds something else");
  }
  return Within(fmt::format("the {} {}", NounFor(key.kind), Printable(key.name)), status);
}

absl::StatusOr<proto::Blueprint> BlueprintOf(const proto::Record& parked) {
  RK_CHECK(parked.kind() == proto::Record::PARKED);
  proto::Blueprint blueprint;
  if (blueprint.ParseFromString(parked.value()) && !blueprint.objects().empty()) return blueprint;
  return Damaged("a parked object is unreadable");
}

}  // namespace realmkeep
