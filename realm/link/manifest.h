#pragma once

// What both the writer and the reader of a manifest go by.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "base/ids.h"
#include "dungeon/schema/property_types.h"
#include "proto/link.pb.h"
#include "proto/sources.pb.h"

namespace realmkeep::links {

using proto::link::Manifest;
using Terms = proto::LinkTerms;

// Reads what a peer has sent, and checks its form and its limits. What fails here is a breach of
// the protocol, as no realm would send it.
absl::StatusOr<Manifest> ParseManifest(std::string_view bytes);

// The id that a thing has in this realm, if the one with the key `peer` has offered it; and if this
// realm has offered it to that one.
ObjectId LocalIdOfOffered(const Manifest::Thing& thing, std::string_view peer);
ObjectId LocalIdOfSent(const Manifest::Thing& thing, std::string_view peer);

// Puts `translate(id)` in the place of every id: an object, a place inside one, or a text that is a
// UUID and nothing else. A nil one clears it, and a table loses an entry whose key is cleared.
using IdTranslator = absl::FunctionRef<ObjectId(ObjectId)>;
void TranslateIds(proto::Value& value, IdTranslator translate);
std::string TranslateId(const std::string& text, IdTranslator translate);

// The fields that a list of "Property" and "Property.field" names; kAllFields for the former.
FieldMask FieldsNamedIn(const google::protobuf::RepeatedPtrField<std::string>& list,
                        const PropertyType& type);

// The fields that never cross: they stay in this realm, and are put back when their object returns.
FieldMask KeptFields(const Terms& terms, const PropertyType& type, bool is_character);

}  // namespace realmkeep::links
