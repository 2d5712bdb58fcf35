#include "dungeon/schema/patch.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/wire_format_lite.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "base/check.h"
#include "base/status.h"
#include "dungeon/schema/mend.h"
#include "proto/object.pb.h"

namespace realmkeep {
namespace {

using google::protobuf::internal::WireFormatLite;

// Calls `visit(field, bytes)` for each tagged value, as far as the message is well formed.
template <class Visit>
void ForEachValue(std::string_view state, Visit visit) {
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(state.data()),
                                               static_cast<int>(state.size()));
  for (int start = 0;; start = input.CurrentPosition()) {
    const uint32_t tag = input.ReadTag();
    if (tag == 0 || !WireFormatLite::SkipField(&input, tag)) return;
    visit(FieldBit(WireFormatLite::GetTagFieldNumber(tag)),
          state.substr(start, input.CurrentPosition() - start));
  }
}

FieldMask PresentFields(std::string_view state) {
  FieldMask present = 0;
  ForEachValue(state, [&](FieldMask field, std::string_view) { present |= field; });
  return present;
}

}  // namespace

Patch Patch::Of(const PropertyType& type, const Message& state, FieldMask fields) {
  return {.type = &type, .fields = fields, .state = SelectFields(SerializeState(state), fields)};
}

absl::StatusOr<Patch> Patch::FromProto(const proto::Patch& saved, const PropertyTypes& types) {
  const PropertyType* type = types.FindByNumber(saved.type());
  if (type == nullptr) return Damaged("the catalog has no property number {}", saved.type());
  return Patch{type, saved.fields(), saved.state(), saved.removed()};
}

void Patch::ToProto(proto::Patch& saved) const {
  saved.set_type(type->number);
  if (fields != 0) saved.set_fields(fields);
  if (!state.empty()) saved.set_state(state);
  if (removed) saved.set_removed(true);
}

std::unique_ptr<Message> Patch::Over(std::string_view base) const {
  std::unique_ptr<Message> result(type->defaults->New());
  if (!result->ParsePartialFromString(SelectFields(base, ~fields) + state)) return nullptr;
  return result;
}

void MergePatch(std::vector<Patch>& patches, const Patch& patch) {
  const auto at = std::ranges::lower_bound(
      patches, patch.type->name, {}, [](const Patch& p) -> const auto& { return p.type->name; });
  if (at == patches.end() || at->type != patch.type) {
    patches.insert(at, patch);
  } else if (at->removed || patch.removed) {
    *at = patch;
  } else {
    at->state = SelectFields(at->state, ~patch.fields) + patch.state;
    at->fields |= patch.fields;
  }
}

std::string SerializeState(const Message& state) {
  const std::unique_ptr<Message> mended = MendedCopy(state);
  const Message& sound = mended != nullptr ? *mended : state;
  std::string bytes(sound.ByteSizeLong(), '\0');
  // As in Serialized.
  RK_CHECK(bytes.size() <= INT_MAX);
  google::protobuf::io::ArrayOutputStream array(bytes.data(), static_cast<int>(bytes.size()));
  {
    google::protobuf::io::CodedOutputStream output(&array);
    output.SetSerializationDeterministic(true);
    sound.SerializeWithCachedSizes(&output);
  }
  return bytes;
}

std::string SelectFields(std::string_view state, FieldMask fields) {
  std::string selected;
  ForEachValue(state, [&](FieldMask field, std::string_view bytes) {
    if ((field & fields) != 0) selected += bytes;
  });
  return selected;
}

FieldMask DifferingFields(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  const FieldMask in_a = PresentFields(a);
  const FieldMask in_b = PresentFields(b);
  FieldMask differing = in_a ^ in_b;
  for (FieldMask shared = in_a & in_b; shared != 0; shared &= shared - 1) {
    const FieldMask field = FieldMask{1} << std::countr_zero(shared);
    if (SelectFields(a, field) != SelectFields(b, field)) differing |= field;
  }
  return differing;
}

}  // namespace realmkeep
