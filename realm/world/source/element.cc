#include "realm/world/source/element.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.h"

namespace realmkeep::source {

const Element* Element::Find(std::string_view name) const {
  if (!is(Kind::kTable)) return nullptr;
  const auto found = std::ranges::find(children, name, &Element::key);
  return found == children.end() ? nullptr : &*found;
}

Element* Element::Find(std::string_view name) {
  return const_cast<Element*>(std::as_const(*this).Find(name));
}

Element& Element::Add(std::string_view name, Kind child_kind, Location at) {
  return children.emplace_back(
      Element{.kind = child_kind, .where = at, .key = std::string(name), .key_where = at});
}

void Element::SetInteger(int64_t value) {
  kind = Kind::kNumber;
  number = static_cast<double>(value);
  integer = value;
}

void Element::SetNumber(double value) {
  constexpr double kLargestExact = 0x1p53;
  kind = Kind::kNumber;
  number = value;
  integer.reset();
  if (value == std::trunc(value) && std::abs(value) <= kLargestExact) {
    integer = static_cast<int64_t>(value);
  }
}

Element ExpandDottedKey(Element entry) {
  const std::string path = entry.key;
  Element holder;
  Element* table = &holder;
  std::string_view rest = path;
  for (size_t depth = 0; depth < limits::kMaxDocumentNesting; ++depth) {
    const size_t dot = rest.find('.');
    if (dot == std::string_view::npos) break;
    table = &table->Add(rest.substr(0, dot), Element::Kind::kTable, entry.key_where);
    rest.remove_prefix(dot + 1);
  }
  entry.key = rest;
  table->children.push_back(std::move(entry));
  return std::move(holder.children.front());
}

}  // namespace realmkeep::source
