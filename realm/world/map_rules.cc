#include "realm/world/map_rules.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <utility>

#include "dungeon/schema/environment.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

constexpr std::array<std::string_view, 3> kMapConditions{"map", "class", "property"};
constexpr std::array<std::string_view, 7> kThingConditions{"map",     "layer", "class",   "name",
                                                           "tileset", "tile",  "property"};

// A list stands for any of its items.
std::span<const Element> ItemsOf(const Element& value) {
  return value.is(Kind::kList) ? std::span(value.children) : std::span(&value, 1);
}

bool Matches(const Element& patterns, const std::string& text) {
  return std::ranges::any_of(ItemsOf(patterns), [&](const Element& item) {
    const std::string pattern = SpellingOf(item);
    return pattern == text || fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
  });
}

bool HasProperties(const tiled::Thing& thing, const Element& wanted) {
  if (wanted.is(Kind::kTable)) {
    return std::ranges::all_of(wanted.children, [&](const Element& entry) {
      const Element* const value = thing.FindProperty(entry.key);
      return value != nullptr && Matches(entry, SpellingOf(*value));
    });
  }
  return std::ranges::any_of(thing.properties, [&](const Element* property) {
    return Matches(wanted, property->key) &&
           SpellingOf(*thing.FindProperty(property->key)) != "false";
  });
}

void CheckCondition(const Element& condition, source::Report& report) {
  if (condition.key == "property" && condition.is(Kind::kTable)) return;
  for (const Element& item : ItemsOf(condition)) {
    if (condition.key == "tile") {
      ReadInteger(item, 0, UINT32_MAX, report);
    } else {
      Expect(item, Kind::kText, report);
    }
  }
}

// Puts the values of a thing's custom properties in the place of each "{name}".
class Filler {
 public:
  // Without a thing, it only drops all that has a placeholder.
  Filler(const tiled::Thing* thing, source::Report& report) : thing_(thing), report_(report) {
    if (thing != nullptr)
      own_name_ = {.kind = Kind::kText, .where = thing->where, .text = thing->name};
  }

  // Drops from a table the entries that cannot be filled. False if `value` itself cannot be.
  bool Fill(Element& value) {
    if (value.is(Kind::kText)) return FillText(value);
    const size_t size = value.children.size();
    std::vector<Element> kept;
    for (Element& child : value.children) {
      if (Fill(child)) kept.push_back(std::move(child));
    }
    value.children = std::move(kept);
    return value.is(Kind::kTable) || value.children.size() == size;
  }

 private:
  bool FillText(Element& value) {
    const std::string written = std::exchange(value.text, "");
    for (size_t at = 0; at < written.size(); ++at) {
      const size_t end = written[at] == '{' ? written.find_first_of("{}=", at + 1) : at;
      if (end == std::string::npos || end <= at + 1 || written[end] != '}') {
        value.text += written[at];
        // "{{" is one brace.
        if (end == at + 1 && written[end] == '{') ++at;
        continue;
      }
      const Element* const given = Find(written.substr(at + 1, end - at - 1), value);
      if (given == nullptr) return false;
      value.text += SpellingOf(*given);
      value.where = given->where;
      at = end;
    }
    return true;
  }

  const Element* Find(const std::string& name, const Element& asker) {
    const Element* const given = thing_ != nullptr ? thing_->FindProperty(name) : nullptr;
    if (given == nullptr && name == "name" && !own_name_.text.empty()) return &own_name_;
    if (thing_ != nullptr && given == nullptr) {
      report_.Warn(thing_->where,
                   "this has no property {}, so the rule on line {} of {} sets no {}", Quoted(name),
                   asker.where.line, kMapRulesPath, Quoted(asker.key));
    }
    return given;
  }

  const tiled::Thing* thing_;
  Element own_name_;
  source::Report& report_;
};

std::optional<Element> ReadRulesFile(source::Files& files) {
  const auto file = files.Exists(kMapRulesPath) ? files.Read(kMapRulesPath) : std::nullopt;
  return file ? ParseToml(*file, files.report()) : std::nullopt;
}

}  // namespace

MapRules::MapRules(source::Files& files, const Vocabulary& vocabulary, std::string dungeon)
    : vocabulary_(vocabulary), report_(files.report()), dungeon_(std::move(dungeon)) {
  const std::optional<Element> root = ReadRulesFile(files);
  if (!root) return;
  CheckKeys(*root, {"project", "worlds", "map", "rule"}, report_);
  const auto path_of = [&](const Element& text) {
    std::string path = files.Resolve({}, text.text);
    if (Expect(text, Kind::kText, report_) && !files.Exists(path)) {
      report_.Error(text.where, "there is no file {}", Quoted(text.text));
      path.clear();
    }
    return path;
  };
  if (const Element* project = root->Find("project")) project_ = path_of(*project);
  if (const Element* worlds = root->Find("worlds"))
    std::ranges::for_each(ItemsOf(*worlds), path_of);

  for (const Element* table : Sections(*root, "map", report_)) {
    CheckKeys(*table, {"map", "class", "property", "title", "light"}, report_);
    Rule rule = ReadRule(*table, kMapConditions);
    Element fixed = rule.effects;
    Filler(nullptr, report_).Fill(fixed);
    const Element* const light = fixed.Find("light");
    if (light == nullptr || ReadChoice(*light, Environment::kLightNames, report_)) {
      for_maps_.push_back(std::move(rule));
    }
  }
  for (const Element* table : Sections(*root, "rule", report_)) {
    const size_t errors = report_.errors();
    Rule rule = ReadRule(*table, kThingConditions);
    CheckEffects(rule);
    if (report_.errors() == errors) for_things_.push_back(std::move(rule));
  }
}

MapRules::Rule MapRules::ReadRule(const Element& table,
                                  std::span<const std::string_view> conditions) {
  const Element empty{.kind = Kind::kTable, .where = table.where};
  Rule rule{empty, empty};
  for (const Element& entry : table.children) {
    const bool is_condition = std::ranges::count(conditions, entry.key) > 0;
    if (is_condition) CheckCondition(entry, report_);
    (is_condition ? rule.conditions : rule.effects).children.push_back(entry);
  }
  if (rule.effects.children.empty()) report_.Warn(table.where, "this rule sets nothing");
  return rule;
}

// As far as can be done without a thing.
void MapRules::CheckEffects(const Rule& rule) {
  Element fixed = rule.effects;
  Filler(nullptr, report_).Fill(fixed);
  Meaning meaning;
  meaning.Add(fixed, kThingConditions, vocabulary_, report_);
  if (meaning.prototype && !meaning.prototype->text.empty()) {
    vocabulary_.prototypes.Check(meaning.prototype->text, meaning.prototype->where, report_);
  }
  for (const Element& entry : meaning.properties.children) {
    ReadProperty(*FindProperty(vocabulary_.types, entry.key), entry, Spelling::kText, report_);
  }
}

Element MapRules::OfMap(const tiled::Thing& map) {
  Element all{.kind = Kind::kTable};
  for (Rule& rule : for_maps_) {
    Element effects = Apply(rule, map).value_or(Element());
    for (Element& entry : effects.children) Overlay(all, std::move(entry));
  }
  return all;
}

Meaning MapRules::Of(const tiled::Thing& thing) {
  Meaning meaning;
  for (Rule& rule : for_things_) {
    if (const std::optional<Element> effects = Apply(rule, thing)) {
      meaning.Add(*effects, {}, vocabulary_, report_);
    }
  }
  return meaning;
}

std::optional<Element> MapRules::Apply(Rule& rule, const tiled::Thing& thing) {
  const auto holds = [&](const Element& condition) { return Holds(condition, thing); };
  if (!std::ranges::all_of(rule.conditions.children, holds)) return std::nullopt;
  rule.is_used = true;
  Element effects = rule.effects;
  Filler(&thing, report_).Fill(effects);
  return effects;
}

bool MapRules::Holds(const Element& condition, const tiled::Thing& thing) const {
  const auto matches = [&](const std::string& text) {
    return !text.empty() && Matches(condition, text);
  };
  using Layer = tiled::Thing::Layer;
  if (condition.key == "map") return matches(dungeon_);
  if (condition.key == "layer") return std::ranges::any_of(thing.layers, matches, &Layer::name);
  if (condition.key == "name") return matches(thing.name);
  if (condition.key == "tileset") return matches(thing.tileset);
  if (condition.key == "tile") return thing.tile && matches(std::to_string(*thing.tile));
  if (condition.key == "property") return HasProperties(thing, condition);
  return (thing.class_name != nullptr && matches(thing.class_name->text)) ||
         std::ranges::any_of(thing.layers, matches, &Layer::class_name);
}

std::vector<RuleUse> MapRules::uses() const {
  std::vector<RuleUse> uses;
  for (const std::vector<Rule>* rules : {&for_maps_, &for_things_}) {
    for (const Rule& rule : *rules) uses.push_back({rule.conditions.where, rule.is_used});
  }
  return uses;
}

std::vector<std::string> ListedLayouts(const std::filesystem::path& directory) {
  source::Report unheard;
  source::Files files(directory, unheard);
  const Element root = ReadRulesFile(files).value_or(Element());
  std::vector<std::string> paths;
  if (const Element* worlds = root.Find("worlds")) {
    for (const Element& item : ItemsOf(*worlds)) paths.push_back(files.Resolve({}, item.text));
  }
  std::erase_if(paths, [&](const std::string& path) { return !files.Exists(path); });
  return paths;
}

std::string SpellingOf(const Element& value) {
  if (value.is(Kind::kBool)) return value.truth ? "true" : "false";
  if (value.is(Kind::kNumber) && !value.children.empty()) return SpellingOf(value.children.front());
  if (value.is(Kind::kNumber))
    return value.integer ? std::to_string(*value.integer) : fmt::format("{}", value.number);
  if (!value.is(Kind::kList)) return value.text;
  std::string items;
  for (const Element& item : value.children) {
    if (!items.empty()) items += ", ";
    items += item.is(Kind::kText) ? Quoted(item.text) : SpellingOf(item);
  }
  return fmt::format("[{}]", items);
}

}  // namespace realmkeep::world
