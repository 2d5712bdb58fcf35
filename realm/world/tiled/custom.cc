#include "realm/world/tiled/custom.h"

#include <absl/strings/str_join.h>

#include <utility>

#include "base/limits.h"

namespace realmkeep::tiled {
namespace {

using source::Element;
using Kind = Element::Kind;

std::string TextOf(const Element& table, std::string_view key) {
  const Element* field = table.Find(key);
  return field != nullptr ? field->text : "";
}

// Works out one value. A class may hold itself, so it adds only so many defaults.
class Valuer {
 public:
  explicit Valuer(const CustomReader& reader) : reader_(reader) {}

  // `declaration` is a property, a list's item or a class's member: `{type, value}`.
  Element ValueOf(const Element& declaration, const std::string& name) {
    const Element* written = declaration.Find("value");
    Element value = written != nullptr ? *written : Element{.where = declaration.where};
    value.key = name;
    Interpret(declaration, value);
    return value;
  }

  void AddMembers(const Fields& type, Element& table) {
    if (depth_ == limits::kMaxAuthoredNesting) return;
    ++depth_;
    for (const Fields& member : type.Tables("members")) {
      const std::string name = member.Text("name");
      if (Element* given = table.Find(name)) {
        Interpret(member.node(), *given);
      } else if (++defaults_ <= limits::kMaxTiledDefaults) {
        Element value = ValueOf(member.node(), name);
        value.key_where = member.Where("name");
        if (!IsLeftEmpty(member, value)) table.children.push_back(std::move(value));
      }
    }
    --depth_;
  }

 private:
  static bool IsLeftEmpty(const Fields& member, const Element& value) {
    if (member.Text("type") == "object") return value.number == 0;
    return value.is(Kind::kNothing) || (value.is(Kind::kText) && value.text.empty());
  }

  void Interpret(const Element& declaration, Element& value) {
    const std::string type = TextOf(declaration, "type");
    // A map and a project spell the key differently.
    const std::string named =
        TextOf(declaration, "propertytype") + TextOf(declaration, "propertyType");
    const Fields* const custom =
        reader_.project != nullptr ? reader_.project->Find(named) : nullptr;
    Unwrap(value);
    if (type == "color" && value.text.size() == sizeof("#aarrggbb") - 1) {
      // Tiled puts a colour's opacity first, where no one else expects it.
      value.text.erase(1, 2);
    } else if (type == "file" && reader_.resolve_file && !value.text.empty()) {
      value.text = reader_.resolve_file(value.text);
    } else if (type == "object" && value.integer && value.children.empty()) {
      AddCell(value);
    } else if (custom != nullptr && value.is(Kind::kTable)) {
      AddMembers(*custom, value);
    } else if (custom != nullptr && value.integer && value.children.empty()) {
      AddName(*custom, value);
    }
  }

  // JSON gives each item of a list its type, however deep in classes that lies.
  void Unwrap(Element& value) {
    for (Element& child : value.children) {
      if (value.is(Kind::kList) && child.Find("value") != nullptr) {
        child = ValueOf(child, value.key);
      } else {
        Unwrap(child);
      }
    }
  }

  void AddCell(Element& reference) const {
    const std::optional<Position> cell =
        reader_.locate_object ? reader_.locate_object(*reference.integer) : std::nullopt;
    if (!cell) return;
    Element& list = reference.Add(reference.key, Kind::kList, reference.where);
    for (const int32_t coordinate : {cell->x, cell->y, cell->z}) {
      list.Add(list.key, Kind::kNumber, list.where).SetInteger(coordinate);
    }
  }

  // Flags are joined by commas, as Tiled does when it stores them as text.
  static void AddName(const Fields& type, Element& number) {
    const Element* values = type.Find("values");
    if (values == nullptr) return;
    const bool are_flags = type.Flag("valuesAsFlags");
    std::vector<std::string> names;
    for (int64_t i = 0; i < std::ssize(values->children); ++i) {
      if (are_flags ? i < 63 && (*number.integer >> i & 1) != 0 : i == *number.integer) {
        names.push_back(values->children[i].text);
      }
    }
    number.Add(number.key, Kind::kText, number.where).text = absl::StrJoin(names, ",");
  }

  const CustomReader& reader_;
  int depth_ = 0;
  size_t defaults_ = 0;
};

}  // namespace

Project::Project(const Fields& document) {
  for (const Fields& type : document.Tables("propertyTypes")) {
    if (std::string name = type.Text("name"); !name.empty()) types_.emplace(std::move(name), type);
  }
}

const Fields* Project::Find(const std::string& name) const {
  const auto found = types_.find(name);
  return found != types_.end() ? &found->second : nullptr;
}

std::vector<Element> CustomReader::Read(const Fields& owner) const {
  const Element* dictionary = owner.Find("properties");
  if (dictionary != nullptr && dictionary->is(Kind::kTable)) return dictionary->children;
  std::vector<Element> values;
  for (const Fields& property : owner.Tables("properties")) {
    values.push_back(Valuer(*this).ValueOf(property.node(), property.Text("name")));
    values.back().key_where = property.Where("name");
  }
  return values;
}

std::vector<Element> CustomReader::DefaultsOf(const Element* class_name) const {
  const Fields* const type =
      project != nullptr && class_name != nullptr ? project->Find(class_name->text) : nullptr;
  Element members{.kind = Kind::kTable};
  if (type != nullptr) Valuer(*this).AddMembers(*type, members);
  return std::move(members.children);
}

}  // namespace realmkeep::tiled
