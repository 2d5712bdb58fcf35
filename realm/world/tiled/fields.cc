#include "realm/world/tiled/fields.h"

#include <absl/strings/numbers.h>

#include <cmath>

#include "realm/world/source/expect.h"

namespace realmkeep::tiled {
namespace {

using source::Element;
using Kind = Element::Kind;

}  // namespace

Fields Fields::Over(const Fields& defaults) const {
  Fields both = *this;
  both.defaults_ = defaults.table_;
  return both;
}

const Element* Fields::Find(std::string_view key) const {
  const Element* field = table_->Find(key);
  if (field != nullptr && !field->is(Kind::kNothing)) return field;
  return defaults_ == nullptr ? nullptr : Fields(*defaults_, *report_).Find(key);
}

source::Location Fields::Where(std::string_view key) const {
  const Element* field = Find(key);
  return field == nullptr ? table_->where : field->where;
}

std::string Fields::Text(std::string_view key) const {
  const Element* field = Find(key);
  return field != nullptr && Expect(*field, Kind::kText, *report_) ? field->text : "";
}

double Fields::Number(std::string_view key) const {
  const Element* field = Find(key);
  if (field == nullptr) return 0;
  if (const std::optional<double> number = ParseNumber(field->text)) return *number;
  return Expect(*field, Kind::kNumber, *report_) ? field->number : 0;
}

int64_t Fields::Integer(std::string_view key, int64_t min, int64_t max) const {
  const Element* field = Find(key);
  return field == nullptr ? 0 : ReadLooseInteger(*field, min, max, *report_).value_or(0);
}

std::optional<Fields> Fields::Table(std::string_view key) const {
  const Element* field = Find(key);
  if (field == nullptr || !Expect(*field, Kind::kTable, *report_)) return std::nullopt;
  return Fields(*field, *report_);
}

std::vector<Fields> Fields::Tables(std::string_view key) const {
  const Element* field = Find(key);
  if (field == nullptr) return {};
  if (!field->is(Kind::kTable) && !Expect(*field, Kind::kList, *report_)) return {};
  std::vector<Fields> tables;
  for (const Element& item : field->children) {
    if (Expect(item, Kind::kTable, *report_)) tables.emplace_back(item, *report_);
  }
  return tables;
}

const Element* Fields::Class() const {
  for (const std::string_view key : {"class", "type"}) {
    if (const Element* field = Find(key); field != nullptr && !field->text.empty()) return field;
  }
  return nullptr;
}

// XML has text where JSON has a boolean.
bool Fields::Flag(std::string_view key, bool if_absent) const {
  const Element* field = Find(key);
  if (field == nullptr) return if_absent;
  return field->truth || field->number != 0 || field->text == "1" || field->text == "true";
}

std::optional<double> ParseNumber(const std::string& text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<int64_t> ReadLooseInteger(const Element& node, int64_t min, int64_t max,
                                        source::Report& report) {
  const std::optional<double> spelled = ParseNumber(node.text);
  if (!spelled) return ReadInteger(node, min, max, report);
  Element number{.where = node.where, .key = node.key};
  number.SetNumber(*spelled);
  return ReadInteger(number, min, max, report);
}

}  // namespace realmkeep::tiled
