#pragma once

// Scripts' stores as plain data: whole in blueprints, and entry by entry in commits.

#include <absl/status/status.h>

#include "dungeon/objects/field_store.h"
#include "dungeon/objects/object_table.h"
#include "dungeon/schema/value.h"
#include "proto/commit.pb.h"

namespace realmkeep {

using SavedStores = google::protobuf::RepeatedPtrField<proto::StoreEntries>;

void EncodeStores(const FieldStores& stores, SavedStores& out);
// Lays them over what `stores` has, which it makes if need be.
absl::Status DecodeStores(const SavedStores& saved, std::unique_ptr<FieldStores>& stores);

void CutStores(const ObjectTable& table, const std::map<ObjectId, StoreChanges>& changes,
               proto::Commit& commit);
// Leaves one whole change for each object that has entries. The objects must be folded already.
absl::Status FoldStores(proto::Commit& commit);

// ReadField, for those who show all of an object: a store comes as a table of its entries.
proto::Value ReadWholeField(const ObjectTable& table, Slot slot, const PropertyType& type,
                            const FieldDescriptor& field);

}  // namespace realmkeep
