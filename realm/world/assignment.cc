#include "realm/world/assignment.h"

#include <absl/strings/ascii.h>

#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/schema/value.h"
#include "realm/world/property_reader.h"
#include "realm/world/source/toml.h"

namespace realmkeep {

absl::StatusOr<Patch> ParseAssignment(std::string_view assignment, const PropertyTypes& types) {
  using source::Element;
  const size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    return Invalid("\"{}\" is no assignment; write one such as Name.text=sword",
                   Printable(assignment));
  }
  source::Report report;
  const source::Location nowhere = report.StartOf("");
  Element entry{.kind = Element::Kind::kText,
                .where = nowhere,
                .key = std::string(assignment.substr(0, equals)),
                .key_where = nowhere,
                .text = std::string(assignment.substr(equals + 1))};
  absl::StripAsciiWhitespace(&entry.key);
  Element property = source::ExpandDottedKey(std::move(entry));

  const PropertyType* type = world::FindProperty(types, property.key);
  if (type == nullptr) {
    return Invalid("unknown property \"{}\"{}", Printable(property.key),
                   DidYouMean(property.key, types.Names()));
  }
  for (const Element& entry : property.children) {
    const FieldDescriptor* field = FindLiveField(*type->defaults->GetDescriptor(), entry.key);
    if (field == nullptr || !entry.is(Element::Kind::kTable)) continue;
    if (!field->is_map() && !IsScriptField(*field)) continue;
    return Invalid(
        "{0}.{1} is set whole, so this would drop its other entries; write {0}.{1}='{{ a = 1, b = "
        "2 }}'",
        type->name, entry.key);
  }
  auto spelling = world::Spelling::kText;
  if (std::optional<Element> whole = source::ParseTomlValue(property)) {
    property = *std::move(whole);
    spelling = world::Spelling::kToml;
  }
  std::optional<Patch> patch = world::ReadProperty(*type, property, spelling, report);
  if (report.errors() > 0) return Invalid("{}", Printable(report.findings().front().message));
  return *std::move(patch);
}

}  // namespace realmkeep
