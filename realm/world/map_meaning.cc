#include "realm/world/map_meaning.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {
namespace {

using source::Element;
using Kind = Element::Kind;

constexpr std::pair<std::string_view, std::optional<bool> Meaning::*> kFlags[] = {
    {"solid", &Meaning::solid},     {"opaque", &Meaning::opaque},     {"hidden", &Meaning::hidden},
    {"upright", &Meaning::upright}, {"overhead", &Meaning::overhead}, {"ignore", &Meaning::ignore}};

void ReportUnknownEffect(const Element& entry, std::span<const std::string_view> other_keys,
                         const PropertyTypes& types, source::Report& report) {
  std::vector<std::string_view> keys(other_keys.begin(), other_keys.end());
  for (const auto& [name, flag] : kFlags) keys.push_back(name);
  keys.insert(keys.end(), {"shape", "prototype"});
  const bool is_property = !entry.key.empty() && entry.key[0] >= 'A' && entry.key[0] <= 'Z';
  report.Error(
      entry.key_where, "unknown {} {}{}", is_property ? "property" : "key",
      source::Quoted(entry.key),
      is_property ? DidYouMean(entry.key, types.Names()) : source::Alternatives(entry.key, keys));
}

}  // namespace

void Meaning::Add(const Element& effects, std::span<const std::string_view> other_keys,
                  const Vocabulary& vocabulary, source::Report& report) {
  for (const Element& entry : effects.children) {
    const auto* const flag =
        std::ranges::find(kFlags, entry.key, [](const auto& pair) { return pair.first; });
    if (flag != std::end(kFlags)) {
      if (Expect(entry, Kind::kBool, report)) this->*flag->second = entry.truth;
    } else if (entry.key == "shape") {
      if (const auto choice = ReadChoice(entry, kShapeNames, report)) {
        shape = static_cast<Shape>(*choice);
      }
    } else if (entry.key == "prototype") {
      if (Expect(entry, Kind::kText, report)) prototype = entry;
    } else if (FindProperty(vocabulary.types, entry.key) != nullptr) {
      Overlay(properties, entry);
    } else if (std::ranges::count(other_keys, entry.key) == 0) {
      ReportUnknownEffect(entry, other_keys, vocabulary.types, report);
    }
  }
}

void Overlay(Element& table, Element entry) {
  Element* known = table.Find(entry.key);
  if (known == nullptr) {
    table.children.push_back(std::move(entry));
  } else if (known->is(Kind::kTable) && entry.is(Kind::kTable)) {
    known->key_where = entry.key_where;
    for (Element& inner : entry.children) Overlay(*known, std::move(inner));
  } else if (!known->is(Kind::kTable) || !entry.truth) {
    *known = std::move(entry);
  }
}

}  // namespace realmkeep::world
