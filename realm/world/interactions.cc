#include "realm/world/interactions.h"

#include <algorithm>

#include "base/limits.h"
#include "dungeon/interaction/offers.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"
#include "realm/world/step_reader.h"

namespace realmkeep::world {
namespace {

using interaction::kTypes;
using source::Element;
using source::Quoted;
using Kind = Element::Kind;

interaction::Tree ReadTree(const Element& table, StepReader& steps, source::Report& report) {
  CheckKeys(table,
            {"label", "type", "cooldown_ms", "repeats", "steps", "blocks", "blocked_by",
             "interrupts", "interrupted_by"},
            report);
  interaction::Tree tree;
  chains::Root& root = tree.root;
  root.set_name(table.key);
  const Element* const label = Optional(table, "label", Kind::kText, report);
  root.set_label(label != nullptr ? label->text : table.key);
  root.set_type(table.key == "use" ? "use" : "primary");
  if (const Element* const type = Optional(table, "type", Kind::kText, report)) {
    if (std::ranges::count(kTypes, type->text) == 0) {
      report.Error(type->where, "unknown type {}{}", Quoted(type->text),
                   source::Alternatives(type->text, kTypes));
    }
    root.set_type(type->text);
  }
  root.set_cooldown_ms(steps.Number(table, "cooldown_ms", 0, 0, StepReader::kMostMs));
  root.set_repeats(steps.Flag(table, "repeats"));
  *root.mutable_rules() = steps.ReadRules(table);

  const size_t errors = report.errors();
  tree.steps = steps.ReadList(Required(table, "steps", Kind::kList, report));
  if (root.repeats() && root.cooldown_ms() == 0 && report.errors() == errors &&
      !TakesTime(tree.steps)) {
    report.Error(table.Find("repeats")->key_where,
                 "it could repeat without end in no time; give it a cooldown_ms, or a wait on "
                 "every path");
  }
  return tree;
}

}  // namespace

InteractionFiles::InteractionFiles(source::Files& files, Names& names) : report_(files.report()) {
  for (const std::string& path : files.List("interactions", {".toml"})) {
    std::optional<source::File> file = files.Read(path);
    std::optional<Element> root = file ? ParseToml(*file, report_) : std::nullopt;
    if (!root) {
      names.AddBrokenFile(file ? std::optional(std::move(file->text)) : std::nullopt);
      continue;
    }
    for (Element& table : root->children) {
      const std::string& name = table.key;
      if (!table.is(Kind::kTable)) {
        report_.Error(table.key_where, "{} is no interaction; each is a table, as in [swing]",
                      Quoted(name));
      } else if (name.empty() || (name != "use" && IsRuleWord(name))) {
        report_.Error(table.key_where, "an interaction cannot be called {}", Quoted(name));
      } else if (const std::optional<size_t> first = names.Find(name)) {
        report_.Error(table.key_where, "the interaction {} is already defined at {}; rename one",
                      Quoted(name), tables_[*first].key_where.ToString());
      } else {
        names.Add(tables_.emplace_back(std::move(table)).key);
      }
    }
  }
}

std::shared_ptr<const interaction::Library> InteractionFiles::Define(const Vocabulary& vocabulary) {
  auto library = std::make_shared<interaction::Library>();
  StepReader steps(vocabulary, report_);
  size_t bytes = 0;
  for (const Element& table : tables_) {
    const chains::Root root = Flatten(ReadTree(table, steps, report_));
    if (std::cmp_greater(root.operations_size(), limits::kMaxInteractionOperations)) {
      report_.Error(table.key_where, "{} comes to {} operations, and the limit is {}",
                    Quoted(table.key), root.operations_size(), limits::kMaxInteractionOperations);
      continue;
    }
    const bool had_room = bytes <= limits::kMaxInteractionBytes;
    bytes += root.ByteSizeLong();
    if (had_room && bytes > limits::kMaxInteractionBytes) {
      report_.Error(table.key_where, "with {} the interactions pass their limit of {} bytes in all",
                    Quoted(table.key), limits::kMaxInteractionBytes);
    }
    library->Add(root);
  }
  return library;
}

}  // namespace realmkeep::world
