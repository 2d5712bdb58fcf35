#include "realm/world/prototypes.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "realm/world/source/expect.h"
#include "realm/world/source/toml.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using Kind = Element::Kind;

enum class Progress { kWaiting, kUnderway, kDone };

size_t CountWritten(const std::vector<ObjectSpec>& contents) {
  size_t count = contents.size();
  for (const ObjectSpec& spec : contents) count += spec.contents ? CountWritten(*spec.contents) : 0;
  return count;
}

}  // namespace

Prototypes::Prototypes(source::Files& files, Vocabulary& vocabulary)
    : report_(files.report()), names_(vocabulary.prototypes) {
  const std::vector<Element> tables = Declare(files, vocabulary.prototypes);
  for (size_t i = 0; i < tables.size(); ++i) Define(entries_[i], tables[i], vocabulary);
  ResolveInheritance();
  MeasureAll();
}

const PrototypeSpec* Prototypes::Find(std::string_view name) const {
  const std::optional<size_t> number = names_.Find(name);
  return number ? &entries_[*number].spec : nullptr;
}

Extent Prototypes::Measure(const ObjectSpec& spec) const {
  Extent extent;
  if (spec.contents) {
    extent = MeasureContents(*spec.contents);
  } else if (const std::optional<size_t> number = names_.Find(spec.prototype)) {
    extent = entries_[*number].extent;
  }
  extent.state_bytes += StateBytesOf(spec.patches);
  return extent;
}

std::vector<PrototypeSpec> Prototypes::TakeSpecs() && {
  std::vector<PrototypeSpec> specs;
  for (Entry& entry : entries_) specs.push_back(std::move(entry.spec));
  return specs;
}

// Learns every name before any is used, since files may refer to each other in any order.
std::vector<Element> Prototypes::Declare(source::Files& files, Names& names) {
  std::vector<Element> tables;
  for (const std::string& path : files.List("prototypes", {".toml"})) {
    std::optional<source::File> file = files.Read(path);
    std::optional<Element> root = file ? ParseToml(*file, report_) : std::nullopt;
    if (!root) {
      names.AddBrokenFile(file ? std::optional(std::move(file->text)) : std::nullopt);
      continue;
    }
    for (Element& table : root->children) {
      if (table.key.empty()) {
        report_.Error(table.key_where, "a prototype's name cannot be empty");
      } else if (const std::optional<size_t> first = names.Find(table.key)) {
        report_.Error(table.key_where, "the prototype {} is already defined at {}; rename one",
                      Quoted(table.key), entries_[*first].where.ToString());
      } else {
        entries_.push_back({.spec = {.name = table.key}, .where = table.key_where});
        names.Add(entries_.back().spec.name);
        tables.push_back(std::move(table));
      }
    }
  }
  return tables;
}

void Prototypes::Define(Entry& entry, const Element& table, const Vocabulary& vocabulary) {
  if (!table.is(Kind::kTable)) {
    ReportWrongType(table, "a prototype, under a heading such as [wall],", report_);
    return;
  }
  ObjectReader reader(vocabulary, report_);
  entry.spec.patches = reader.ReadProperties(table, {"extends", "contents"});
  if (const Element* extends = Optional(table, "extends", Kind::kText, report_)) {
    names_.Check(extends->text, extends->where, report_);
    entry.parent = names_.Find(extends->text);
    entry.extends_where = extends->where;
  }
  if (const Element* contents = Optional(table, "contents", Kind::kList, report_)) {
    entry.spec.contents = reader.ReadContents(*contents);
    entry.contents_where = contents->key_where;
  }
}

// Climbs from each prototype to the first ancestor that is done, and resolves on the way down.
void Prototypes::ResolveInheritance() {
  std::vector<Progress> progress(entries_.size());
  for (size_t start = 0; start < entries_.size(); ++start) {
    std::vector<size_t> chain;
    std::optional<size_t> next = start;
    for (; next && progress[*next] == Progress::kWaiting; next = entries_[*next].parent) {
      progress[*next] = Progress::kUnderway;
      chain.push_back(*next);
    }
    if (next && progress[*next] == Progress::kUnderway) {
      report_.Error(entries_[*next].extends_where, "inheritance loop: {}; remove one \"extends\"",
                    DescribeLoop(chain, *next));
      entries_[chain.back()].parent.reset();
    }
    for (; !chain.empty(); chain.pop_back()) {
      Entry& entry = entries_[chain.back()];
      if (entry.parent) Inherit(entry, entries_[*entry.parent]);
      std::erase_if(entry.spec.patches, [](const Patch& patch) { return patch.removed; });
      progress[chain.back()] = Progress::kDone;
    }
  }
}

void Prototypes::Inherit(Entry& child, const Entry& parent) {
  for (const Patch& patch : std::exchange(child.spec.patches, parent.spec.patches)) {
    MergePatch(child.spec.patches, patch);
  }
  if (child.contents_where || inherited_contents_ > limits::kMaxInheritedContents) return;
  inherited_contents_ += CountWritten(parent.spec.contents);
  if (inherited_contents_ > limits::kMaxInheritedContents) {
    report_.Error(child.extends_where,
                  "with {}, prototypes inherit more contents than the limit of {} in all",
                  Quoted(child.spec.name), limits::kMaxInheritedContents);
    return;
  }
  child.spec.contents = parent.spec.contents;
  child.contents_where = parent.contents_where;
}

// Depth first through what each prototype holds, on a stack of its own: chains can be long.
void Prototypes::MeasureAll() {
  std::vector<Progress> progress(entries_.size());
  std::vector<size_t> path;
  // For each prototype on the path, those that it holds and that are still to be visited.
  std::vector<std::vector<size_t>> unvisited;
  const auto enter = [&](size_t number) {
    progress[number] = Progress::kUnderway;
    path.push_back(number);
    ListHeld(entries_[number].spec.contents, unvisited.emplace_back());
  };
  for (size_t start = 0; start < entries_.size(); ++start) {
    if (progress[start] == Progress::kWaiting) enter(start);
    while (!path.empty()) {
      if (unvisited.back().empty()) {
        MeasureOne(entries_[path.back()]);
        progress[path.back()] = Progress::kDone;
        path.pop_back();
        unvisited.pop_back();
        continue;
      }
      const size_t held = unvisited.back().back();
      unvisited.back().pop_back();
      Entry& entry = entries_[held];
      if (progress[held] == Progress::kWaiting) {
        enter(held);
      } else if (progress[held] == Progress::kUnderway && !entry.extent.refused) {
        report_.Error(*entry.contents_where, "contents loop: {}; nothing can contain itself",
                      DescribeLoop(path, held));
        entry.extent.refused = true;
      }
    }
  }
}

void Prototypes::MeasureOne(Entry& entry) {
  const Extent extent = MeasureContents(entry.spec.contents);
  entry.extent = {.refused = true};
  if (extent.refused) return;
  if (extent.depth > limits::kMaxContainmentDepth) {
    report_.Error(*entry.contents_where, "the contents of {} nest {} deep, past the limit of {}",
                  Quoted(entry.spec.name), extent.depth, limits::kMaxContainmentDepth);
  } else if (extent.objects > limits::kMaxObjectsPerSpawn) {
    report_.Error(*entry.contents_where,
                  "the contents of {} multiply to {} objects, past the limit of {}",
                  Quoted(entry.spec.name), extent.objects, limits::kMaxObjectsPerSpawn);
  } else {
    entry.extent = extent;
  }
}

Extent Prototypes::MeasureContents(const std::vector<ObjectSpec>& contents) const {
  Extent whole;
  for (const ObjectSpec& spec : contents) {
    const Extent part = Measure(spec);
    whole.objects += part.objects;
    whole.state_bytes += part.state_bytes;
    whole.depth = std::max(whole.depth, part.depth + 1);
    whole.refused |= part.refused;
  }
  return whole;
}

// Lists the prototypes whose own contents `contents` would bring in.
void Prototypes::ListHeld(const std::vector<ObjectSpec>& contents,
                          std::vector<size_t>& held) const {
  for (const ObjectSpec& spec : contents) {
    if (spec.contents) {
      ListHeld(*spec.contents, held);
    } else if (const std::optional<size_t> number = names_.Find(spec.prototype)) {
      held.push_back(*number);
    }
  }
}

// The loop from `first` along the rest of `path`, and back to `first`.
std::string Prototypes::DescribeLoop(const std::vector<size_t>& path, size_t first) const {
  constexpr int kMostNamed = 8;
  std::string text;
  auto step = std::ranges::find(path, first);
  for (int named = 0; step != path.end() && named < kMostNamed; ++step, ++named) {
    text += Quoted(entries_[*step].spec.name) + " -> ";
  }
  if (step != path.end()) text += fmt::format("{} more -> ", path.end() - step);
  return text + Quoted(entries_[first].spec.name);
}

}  // namespace realmkeep::world
