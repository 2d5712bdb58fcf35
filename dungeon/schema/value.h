#pragma once

// Any field of any property as a proto::Value, which is how scripts see it.

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>
#include <google/protobuf/descriptor.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/json.h"
#include "dungeon/schema/registry.h"
#include "proto/fields.h"
#include "proto/value.pb.h"

namespace realmkeep {

using FieldDescriptor = google::protobuf::FieldDescriptor;

// Whether its bytes are a serialized Value; and if so, whether its script no longer declares it.
bool IsScriptField(const FieldDescriptor& field);
bool IsDropped(const FieldDescriptor& field);

// Whether it is one of those that few objects set, and has its default in this message.
bool IsOmitted(const google::protobuf::Message& message, const FieldDescriptor& field);

// Both pass over dropped fields.
const FieldDescriptor* FindLiveField(const google::protobuf::Descriptor& type,
                                     const std::string& name);
std::vector<std::string_view> LiveFieldNames(const google::protobuf::Descriptor& type);

// For a script's field.
proto::Value DefaultOf(const FieldDescriptor& field);

// Lists, maps and messages become tables, and enums their names.
proto::Value ReadField(const Message& state, const FieldDescriptor& field);

// The reverse, in which nil empties the field, an object is its id, and a cell is [x, y, z].
absl::Status WriteField(const proto::Value& value, const FieldDescriptor& field, Message& state);

// Calls `visit(key, value)` for every entry, items too, until it fails.
using EntryVisitor = absl::FunctionRef<absl::Status(const proto::Value&, const proto::Value&)>;
absl::Status ForEachEntry(const proto::Value::Table& table, EntryVisitor visit);

// A table is an array if it has only the keys 1, 2, 3 and so on.
Json ToJson(const proto::Value& value);

}  // namespace realmkeep
