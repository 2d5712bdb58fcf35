#pragma once

// Records, such as accounts and parked objects, as a store holds them.

#include <absl/status/statusor.h>

#include "proto/commit.pb.h"
#include "realm/store/store.h"

namespace realmkeep {

inline RecordKey KeyOf(const proto::Record& record) {
  return {static_cast<uint32_t>(record.kind()), record.key()};
}

// Whether every node of a cluster hears of it. All others are the registrar's alone.
inline bool IsFollowed(const RecordKey& key) {
  return key.kind == proto::Record::ACCOUNT || key.kind == proto::Record::ADDRESS_BAN;
}

// Nothing for an erasure.
std::optional<Blob> PackRecord(const proto::Record& record);
absl::StatusOr<proto::Record> UnpackRecord(const RecordKey& key, const Blob& blob);

// Of a parked object's record.
absl::StatusOr<proto::Blueprint> BlueprintOf(const proto::Record& parked);

}  // namespace realmkeep
