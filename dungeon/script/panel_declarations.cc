#include "dungeon/script/panel_declarations.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <ranges>

#include "dungeon/display/layout.h"
#include "dungeon/script/display_options.h"
#include "dungeon/script/values.h"

namespace realmkeep::script {
namespace {

using display::Layout;

// In the order of Layout::Row::Kind.
constexpr std::string_view kRowKinds[] = {"bar", "value", "log", "attribute", "count", "effects"};

std::vector<std::string_view> FieldNamesOf(const PropertyDefinition& property) {
  if (property.compiled_state != nullptr) {
    return LiveFieldNames(*property.compiled_state->GetDescriptor());
  }
  std::vector<std::string_view> names;
  for (const FieldDefinition& field : property.fields) names.push_back(field.name);
  return names;
}

std::string Capitalized(std::string name) {
  name.front() = absl::ascii_toupper(name.front());
  return name;
}

class RowReader {
 public:
  // Of two with one name, the first counts.
  explicit RowReader(std::vector<const PropertyDefinition*> properties)
      : properties_(std::move(properties)) {}

  Layout::Row Read(const DisplayOptions& options) const {
    const auto is_given = [&](std::string_view kind) { return options.Find(kind) != nullptr; };
    if (std::ranges::count_if(kRowKinds, is_given) != 1) {
      options.Refuse("it needs exactly one of {}", fmt::join(kRowKinds, ", "));
    }
    const auto* const kind = std::ranges::find_if(kRowKinds, is_given);
    Layout::Row row{.kind = static_cast<Layout::Row::Kind>(kind - kRowKinds)};
    if (row.kind != Layout::Row::kBar && (is_given("max") || is_given("color"))) {
      options.Refuse("max and color are for a bar");
    }
    switch (row.kind) {
      case Layout::Row::kBar:
        row.field = FieldIn(options, *kind, options.Text(*kind));
        row.max = MaxOf(options, row.field);
        row.color = options.Color("color");
        row.label = row.field.property;
        break;
      case Layout::Row::kValue:
      case Layout::Row::kLog:
        row.field = FieldIn(options, *kind, options.Text(*kind));
        row.label = Capitalized(row.field.name);
        break;
      case Layout::Row::kAttribute:
      case Layout::Row::kCount:
        row.name = options.Text(*kind);
        if (row.name.empty()) options.Refuse("{} must be a name", *kind);
        row.label = Capitalized(row.name);
        break;
      case Layout::Row::kEffects:
        if (!options.Flag(*kind)) options.Refuse("effects must be true");
    }
    if (is_given("label")) row.label = options.Text("label");
    return row;
  }

 private:
  std::variant<Layout::Field, double> MaxOf(const DisplayOptions& options,
                                            const Layout::Field& value) const {
    const proto::Value* const max = options.Find("max");
    if (max == nullptr) return FieldIn(options, "max", value.property + ".max");
    if (max->has_text()) return FieldIn(options, "max", options.Text("max"));
    const double number = max->has_integer() ? static_cast<double>(max->integer()) : max->real();
    if (number <= 0 || !std::isfinite(number)) {
      options.Refuse("max must be a field, or a number above 0");
    }
    return number;
  }

  Layout::Field FieldIn(const DisplayOptions& options, std::string_view key,
                        const std::string& path) const {
    const size_t dot = path.find('.');
    if (dot == path.npos) {
      options.Refuse(R"({} must name a property and its field, as in "Health.points")", key);
    }
    Layout::Field field{path.substr(0, dot), path.substr(dot + 1)};
    const auto property = std::ranges::find(properties_, field.property, &PropertyDefinition::name);
    if (property == properties_.end()) {
      std::vector<std::string_view> names;
      for (const PropertyDefinition* const known : properties_) names.push_back(known->name);
      options.Refuse("{}: there is no property \"{}\"{}", key, field.property,
                     DidYouMean(field.property, names));
    }
    const std::vector<std::string_view> names = FieldNamesOf(**property);
    if (std::ranges::find(names, field.name) == names.end()) {
      options.Refuse("{}: {} has no field \"{}\"{}", key, field.property, field.name,
                     DidYouMean(field.name, names));
    }
    return field;
  }

  const std::vector<const PropertyDefinition*> properties_;
};

void ReadRows(lua_State* lua, int reference, const RowReader& reader, Layout& layout) {
  lua_rawgeti(lua, LUA_REGISTRYINDEX, reference);
  const proto::Value arguments = ValueAt(lua, -1, nullptr, "panel");
  if (arguments.table().items_size() != 1) Fail(lua, "panel: it takes one list of rows");
  const proto::Value& list = arguments.table().items(0);
  if (std::ranges::any_of(list.table().keys(), &proto::Value::has_text)) {
    Fail(lua, "panel: each row needs braces of its own, as in realm.panel {{ {{ bar = ... }} }}");
  }
  const DisplayOptions panel(lua, list, "panel", {}, DisplayOptions::kWithList);
  for (int number = 0; const proto::Value* const item : panel.items()) {
    if (layout.rows.size() == limits::kMaxPanelRows) {
      panel.Refuse("it may have {} rows", limits::kMaxPanelRows);
    }
    layout.rows.push_back(reader.Read(panel.Inner(
        *item, fmt::format("row {}", ++number),
        {"bar", "value", "log", "attribute", "count", "effects", "label", "max", "color"})));
  }
}

}  // namespace

void ReadPanel(Interpreter& interpreter, const PropertyRegistry& native, Compiled& out) {
  std::vector<const PropertyDefinition*> properties;
  for (const PropertyDefinition& property : out.properties) properties.push_back(&property);
  for (const PropertyDefinition& property : std::views::reverse(native.definitions())) {
    properties.push_back(&property);
  }
  const RowReader reader(std::move(properties));

  Layout layout;
  Vm& vm = interpreter.vm();
  for (const Interpreter::Declaration& declaration : interpreter.declarations()) {
    if (declaration.kind != Interpreter::Declaration::kPanel) continue;
    const std::optional<Failure> failure =
        vm.Run({}, [&] { ReadRows(vm.lua(), declaration.arguments, reader, layout); });
    if (!failure) continue;
    out.mistakes.push_back({declaration.where.file, declaration.where.number, failure->what});
  }
  if (!layout.rows.empty()) out.logic.panel = std::make_shared<Layout>(std::move(layout));
}

}  // namespace realmkeep::script
