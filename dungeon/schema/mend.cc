#include "dungeon/schema/mend.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <string>

#include "base/limits.h"
#include "base/text.h"

namespace realmkeep {
namespace {

using Field = google::protobuf::FieldDescriptor;

// Calls `visit(field, index)` for each string and message that is present, until it returns false.
template <class Visit>
bool AllTextsAndMessages(const Message& message, Visit visit) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  const google::protobuf::Reflection& access = *message.GetReflection();
  for (int i = 0; i < type.field_count(); ++i) {
    const Field* field = type.field(i);
    if (field->type() != Field::TYPE_STRING && field->cpp_type() != Field::CPPTYPE_MESSAGE)
      continue;
    const int count =
        field->is_repeated() ? access.FieldSize(message, field) : access.HasField(message, field);
    for (int index = 0; index < count; ++index) {
      if (!visit(field, index)) return false;
    }
  }
  return true;
}

bool IsStorable(const Message& message, int depth) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  return AllTextsAndMessages(message, [&](const Field* field, int index) {
    if (field->type() == Field::TYPE_STRING) {
      std::string scratch;
      return IsUtf8(field->is_repeated()
                        ? access.GetRepeatedStringReference(message, field, index, &scratch)
                        : access.GetStringReference(message, field, &scratch));
    }
    return depth < limits::kMaxStateNesting &&
           IsStorable(field->is_repeated() ? access.GetRepeatedMessage(message, field, index)
                                           : access.GetMessage(message, field),
                      depth + 1);
  });
}

void Mend(Message& message, int depth) {
  const google::protobuf::Reflection& access = *message.GetReflection();
  AllTextsAndMessages(message, [&](const Field* field, int index) {
    if (field->type() == Field::TYPE_STRING && field->is_repeated()) {
      access.SetRepeatedString(&message, field, index,
                               MendUtf8(access.GetRepeatedString(message, field, index)));
    } else if (field->type() == Field::TYPE_STRING) {
      access.SetString(&message, field, MendUtf8(access.GetString(message, field)));
    } else if (depth == limits::kMaxStateNesting) {
      access.ClearField(&message, field);
    } else {
      Mend(field->is_repeated() ? *access.MutableRepeatedMessage(&message, field, index)
                                : *access.MutableMessage(&message, field),
           depth + 1);
    }
    return true;
  });
}

}  // namespace

std::unique_ptr<Message> MendedCopy(const Message& state) {
  if (IsStorable(state, 0)) return nullptr;
  std::unique_ptr<Message> copy(state.New());
  copy->CopyFrom(state);
  Mend(*copy, 0);
  return copy;
}

}  // namespace realmkeep
