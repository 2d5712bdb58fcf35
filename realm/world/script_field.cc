#include "realm/world/script_field.h"

#include <algorithm>
#include <vector>

#include "base/limits.h"
#include "base/text.h"
#include "proto/serialized.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {
namespace {

using source::Element;
using Kind = Element::Kind;

void Convert(const Element& node, int depth, source::Report& report, proto::Value& value);

void ConvertTable(const Element& node, int depth, source::Report& report,
                  proto::Value::Table& table) {
  if (depth == limits::kMaxScriptTableNesting) {
    return report.Error(node.where, "this value nests past the limit of {} levels", depth);
  }
  std::vector<const Element*> entries;
  for (const Element& entry : node.children) entries.push_back(&entry);
  if (node.is(Kind::kTable)) std::ranges::sort(entries, {}, &Element::key);
  for (const Element* entry : entries) {
    if (node.is(Kind::kTable)) table.add_keys()->set_text(entry->key);
    Convert(*entry, depth + 1, report,
            *(node.is(Kind::kTable) ? table.add_values() : table.add_items()));
  }
}

void Convert(const Element& node, int depth, source::Report& report, proto::Value& value) {
  switch (node.kind) {
    case Kind::kBool:
      return value.set_truth(node.truth);
    case Kind::kNumber:
      return node.integer ? value.set_integer(*node.integer) : value.set_real(node.number);
    case Kind::kText:
      if (IsUtf8(node.text)) return value.set_text(node.text);
      return report.Error(node.where, "the text for {} is not valid UTF-8",
                          source::Quoted(node.key));
    case Kind::kList:
    case Kind::kTable:
      return ConvertTable(node, depth, report, *value.mutable_table());
    default:
      ReportWrongType(node, "a number, text, true, false, a list or a table", report);
  }
}

bool IsOfKind(const Element& written, const proto::Value& usual, source::Report& report) {
  if (usual.has_table()) return written.is(Kind::kList) || Expect(written, Kind::kTable, report);
  if (usual.has_text()) return Expect(written, Kind::kText, report);
  return Expect(written, usual.has_truth() ? Kind::kBool : Kind::kNumber, report);
}

}  // namespace

std::optional<std::string> ReadScriptField(const Element& written, const proto::Value& usual,
                                           source::Report& report) {
  if (!IsOfKind(written, usual, report)) return std::nullopt;
  proto::Value value;
  Convert(written, 0, report, value);
  if (usual.has_real()) value.set_real(written.number);
  if (value.ByteSizeLong() <= limits::kMaxScriptFieldBytes) return Serialized(value);
  report.Error(written.where, "{} is past the limit of {} bytes for a field",
               source::Quoted(written.key), limits::kMaxScriptFieldBytes);
  return std::nullopt;
}

}  // namespace realmkeep::world
