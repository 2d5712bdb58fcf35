#include "realm/world/property_reader.h"

#include <absl/strings/numbers.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <cmath>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/schema/value.h"
#include "realm/world/script_field.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Reflection;
using source::Element;
using source::Quoted;
using Kind = Element::Kind;

// Sets a field, or appends to it if it is a list.
struct Slot {
  template <class T>
  using Setter = void (Reflection::*)(Message*, const FieldDescriptor*, T) const;

  template <class T>
  void Put(std::optional<T> value, Setter<T> set, Setter<T> add) const {
    if (!value) return;
    (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field,
                                                                  *std::move(value));
  }

  Message& Nested() const {
    const Reflection& reflection = *message.GetReflection();
    return *(field.is_repeated() ? reflection.AddMessage(&message, &field)
                                 : reflection.MutableMessage(&message, &field));
  }

  Message& message;
  const FieldDescriptor& field;
};

class ValueReader {
 public:
  ValueReader(Spelling spelling, source::Report& report) : spelling_(spelling), report_(report) {}

  // Sets the field that `entry` names, and returns it unless there was a mistake.
  const FieldDescriptor* ReadEntry(const Element& entry, const std::string& owner,
                                   Message& message) {
    const FieldDescriptor* field = FindField(entry, owner, *message.GetDescriptor());
    if (field == nullptr) return nullptr;
    const size_t errors = report_.errors();
    ReadField(entry, {message, *field});
    return report_.errors() == errors ? field : nullptr;
  }

 private:
  void CheckOneofs(const Element& table, const Descriptor& type) {
    std::vector<const Element*> chosen(type.real_oneof_decl_count());
    for (const Element& entry : table.children) {
      const FieldDescriptor* field = type.FindFieldByName(entry.key);
      if (field == nullptr || field->real_containing_oneof() == nullptr) continue;
      if (const Element* other =
              std::exchange(chosen[field->containing_oneof()->index()], &entry)) {
        report_.Error(entry.key_where, "{} and {} exclude each other; keep one", Quoted(other->key),
                      Quoted(entry.key));
      }
    }
  }

  const FieldDescriptor* FindField(const Element& entry, const std::string& owner,
                                   const Descriptor& type) {
    if (const FieldDescriptor* field = FindLiveField(type, entry.key)) return field;
    const std::vector<std::string_view> names = LiveFieldNames(type);
    report_.Error(entry.key_where, "unknown field {} of {}{}", Quoted(entry.key), owner,
                  names.empty() ? ", which has none" : source::Alternatives(entry.key, names));
    return nullptr;
  }

  void ReadField(const Element& written, Slot slot) {
    const bool scripted = IsScriptField(slot.field);
    const bool takes_text = scripted ? DefaultOf(slot.field).has_text()
                                     : !slot.field.is_repeated() &&
                                           slot.field.cpp_type() == FieldDescriptor::CPPTYPE_STRING;
    const std::optional<Element> meant =
        Respell(written, takes_text,
                scripted ? DefaultOf(slot.field).has_table() : slot.field.is_repeated());
    const Element& value = meant ? *meant : written;
    if (scripted) {
      slot.Put(ReadScriptField(value, DefaultOf(slot.field), report_), &Reflection::SetString,
               &Reflection::AddString);
    } else if (slot.field.is_map()) {
      if (!Expect(value, Kind::kTable, report_)) return;
      for (const Element& entry : value.children) ReadMapEntry(entry, slot.Nested());
    } else if (slot.field.is_repeated()) {
      if (!Expect(value, Kind::kList, report_)) return;
      const bool holds_text = slot.field.cpp_type() == FieldDescriptor::CPPTYPE_STRING;
      for (const Element& item : value.children) {
        const std::optional<Element> respelled = Respell(item, holds_text, /*takes_list=*/false);
        ReadValue(respelled ? *respelled : item, slot);
      }
    } else {
      ReadValue(value, slot);
    }
  }

  // What a value in the spelling kText means to a field, if that is not just what it says.
  std::optional<Element> Respell(const Element& written, bool takes_text, bool takes_list) const {
    if (spelling_ != Spelling::kText) return std::nullopt;
    if (written.is(Kind::kText) && !takes_text) return source::ParseTomlValue(written);
    if (written.is(Kind::kNumber) && !written.children.empty()) {
      const Element& meant = written.children.front();
      if (meant.is(Kind::kList) ? takes_list : takes_text) return meant;
    }
    return std::nullopt;
  }

  void ReadMapEntry(const Element& entry, Message& pair) {
    // A TOML key is text, whatever the map's keys are.
    const Element key{
        .kind = Kind::kText, .where = entry.key_where, .key = "key", .text = entry.key};
    const Descriptor& type = *pair.GetDescriptor();
    ValueReader(Spelling::kText, report_).ReadField(key, {pair, *type.map_key()});
    ReadField(entry, {pair, *type.map_value()});
  }

  void ReadValue(const Element& value, Slot slot) {
    switch (slot.field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return slot.Put(Whole<int32_t>(value), &Reflection::SetInt32, &Reflection::AddInt32);
      case FieldDescriptor::CPPTYPE_INT64:
        return slot.Put(Whole<int64_t>(value), &Reflection::SetInt64, &Reflection::AddInt64);
      case FieldDescriptor::CPPTYPE_UINT32:
        return slot.Put(Whole<uint32_t>(value), &Reflection::SetUInt32, &Reflection::AddUInt32);
      case FieldDescriptor::CPPTYPE_UINT64:
        return slot.Put(Unsigned64(value), &Reflection::SetUInt64, &Reflection::AddUInt64);
      case FieldDescriptor::CPPTYPE_FLOAT:
        return slot.Put(Real<float>(value), &Reflection::SetFloat, &Reflection::AddFloat);
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return slot.Put(Real<double>(value), &Reflection::SetDouble, &Reflection::AddDouble);
      case FieldDescriptor::CPPTYPE_BOOL:
        return slot.Put(Truth(value), &Reflection::SetBool, &Reflection::AddBool);
      case FieldDescriptor::CPPTYPE_STRING:
        return slot.Put(Text(value), &Reflection::SetString, &Reflection::AddString);
      case FieldDescriptor::CPPTYPE_ENUM:
        return slot.Put(Choice(value, *slot.field.enum_type()), &Reflection::SetEnumValue,
                        &Reflection::AddEnumValue);
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return ReadMessage(value, slot.Nested());
    }
  }

  void ReadMessage(const Element& table, Message& message) {
    if (!Expect(table, Kind::kTable, report_)) return;
    if (depth_ == limits::kMaxAuthoredNesting) {
      report_.Error(table.where, "this value nests past the limit of {} levels",
                    limits::kMaxAuthoredNesting);
      return;
    }
    ++depth_;
    CheckOneofs(table, *message.GetDescriptor());
    for (const Element& entry : table.children) ReadEntry(entry, Quoted(table.key), message);
    --depth_;
  }

  template <class T>
  std::optional<T> Whole(const Element& value) {
    using Range = std::numeric_limits<T>;
    return ReadInteger(value, Range::min(), Range::max(), report_);
  }

  // TOML's integers are signed, so the upper half of the range is written in quotes.
  std::optional<uint64_t> Unsigned64(const Element& value) {
    if (uint64_t number = 0; absl::SimpleAtoi(value.text, &number)) return number;
    return ReadInteger(value, 0, std::numeric_limits<int64_t>::max(), report_);
  }

  template <class T>
  std::optional<T> Real(const Element& value) {
    if (!Expect(value, Kind::kNumber, report_)) return std::nullopt;
    constexpr T kLargest = std::numeric_limits<T>::max();
    if (std::abs(value.number) <= kLargest) return static_cast<T>(value.number);
    report_.Error(value.where, "{} must be a finite number within the limit of {} either way",
                  Quoted(value.key), kLargest);
    return std::nullopt;
  }

  std::optional<bool> Truth(const Element& value) {
    return Expect(value, Kind::kBool, report_) ? std::optional(value.truth) : std::nullopt;
  }

  std::optional<std::string> Text(const Element& value) {
    if (!Expect(value, Kind::kText, report_)) return std::nullopt;
    // The file was sound, but an XML character reference or a command line need not be.
    if (IsUtf8(value.text)) return value.text;
    report_.Error(value.where, "the text for {} is not valid UTF-8", Quoted(value.key));
    return std::nullopt;
  }

  std::optional<int> Choice(const Element& value, const google::protobuf::EnumDescriptor& type) {
    if (!Expect(value, Kind::kText, report_)) return std::nullopt;
    if (const auto* choice = type.FindValueByName(value.text)) return choice->number();
    std::vector<std::string_view> names;
    for (int i = 0; i < type.value_count(); ++i) names.emplace_back(type.value(i)->name());
    report_.Error(value.where, "unknown value {} for {}{}", Quoted(value.text), Quoted(value.key),
                  source::Alternatives(value.text, names));
    return std::nullopt;
  }

  Spelling spelling_;
  source::Report& report_;
  int depth_ = 0;
};

}  // namespace

const PropertyType* FindProperty(const PropertyTypes& types, std::string_view name) {
  const PropertyType* type = types.Find(name);
  return type == nullptr || type->inert ? nullptr : type;
}

std::optional<Patch> ReadProperty(const PropertyType& type, const Element& value, Spelling spelling,
                                  source::Report& report) {
  if (value.is(Kind::kBool)) return value.truth ? Patch{.type = &type} : Patch::Tombstone(type);
  const Descriptor& descriptor = *type.defaults->GetDescriptor();
  if (!value.is(Kind::kTable)) {
    const std::string example =
        descriptor.field_count() == 0 ? "" : fmt::format(" {} = ... ", descriptor.field(0)->name());
    ReportWrongType(value, fmt::format("a table such as {{{}}}", example), report);
    return std::nullopt;
  }

  ValueReader reader(spelling, report);
  const std::unique_ptr<Message> state(type.defaults->New());
  const std::unique_ptr<Message> alone(type.defaults->New());
  FieldMask fields = 0;
  for (const Element& entry : value.children) {
    alone->Clear();
    const FieldDescriptor* field = reader.ReadEntry(entry, type.name, *alone);
    if (field == nullptr) continue;
    if (const absl::Status verdict = type.Validate(*alone); !verdict.ok()) {
      report.Error(entry.where, "{}.{}: {}", type.name, entry.key, MessageOf(verdict));
      continue;
    }
    state->MergeFrom(*alone);
    fields |= FieldBit(field->number());
  }
  return Patch::Of(type, *state, fields);
}

}  // namespace realmkeep::world
