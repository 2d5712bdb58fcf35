#include "base/phrasebook.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <vector>

#include "base/check.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep {
namespace {

// Gives `text` with `fill(name)` in place of each placeholder.
std::string Fill(std::string_view text, auto fill) {
  std::string filled;
  for (size_t brace = 0; (brace = text.find('{')) != text.npos;) {
    filled += text.substr(0, brace);
    text.remove_prefix(brace + 1);
    const bool is_literal = text.starts_with('{');
    const size_t end = is_literal ? 0 : std::min(text.find('}'), text.size());
    filled += is_literal ? "{" : fill(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return filled += text;
}

// They point into the phrase. One that has forms for counts has a {count}.
std::vector<std::string_view> PlaceholdersOf(const Phrase& phrase) {
  std::vector<std::string_view> names;
  const auto note = [&](std::string_view name) { return names.emplace_back(name); };
  Fill(phrase.other, note);
  if (phrase.one) Fill(*phrase.one, note);
  if (phrase.zero) Fill(*phrase.zero, note);
  if (phrase.one || phrase.zero) note("count");
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

// What follows the first brace that opens a placeholder and is not closed before the next opens.
std::optional<std::string_view> FindUnclosed(std::string_view text) {
  std::optional<std::string_view> found;
  Fill(text, [&](std::string_view name) {
    const bool is_closed = name.end() != text.end() && name.find('{') == name.npos;
    if (!is_closed && !found) found = name.substr(0, name.find_first_of(" {"));
    return name;
  });
  return found;
}

void Collect(const toml::table& table, const std::string& prefix, auto& phrases) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    const toml::node_view forms(node);
    if (node.is_string()) {
      phrases[key] = {node.as_string()->get()};
    } else if (forms["other"]) {
      phrases[key] = {forms["other"].value_or(""), forms["one"].template value<std::string>(),
                      forms["zero"].template value<std::string>()};
    } else {
      Collect(*node.as_table(), key + ".", phrases);
    }
  }
}

}  // namespace

std::string_view Phrasebook::BuiltInToml() {
  return
#include "base/phrases.inc"
      ;
}

const Phrasebook& Phrasebook::BuiltIn() {
  static const Phrasebook* const book = [] {
    auto* made = new Phrasebook;
    Collect(toml::parse(BuiltInToml()), "", made->phrases_);
    return made;
  }();
  return *book;
}

std::string Phrasebook::Text(std::string_view key, Values values) const {
  const auto found = phrases_.find(key);
  RK_CHECK(found != phrases_.end());
  const auto value_of = [&](std::string_view name) -> std::string_view {
    const Value* const value = std::ranges::find(values, name, &Value::name);
    RK_CHECK(value != values.end());
    return value->text;
  };
  const auto& [other, one, zero] = found->second;
  if (one && value_of("count") == "1") return Fill(*one, value_of);
  if (zero && value_of("count") == "0") return Fill(*zero, value_of);
  return Fill(other, value_of);
}

absl::Status Phrasebook::Refusal(std::string_view key, Values values, absl::StatusCode code) const {
  return {code, Text(key, values)};
}

absl::Status Phrasebook::Override(std::string_view key, Phrase phrase) {
  const auto usual = BuiltIn().phrases_.find(key);
  if (usual == BuiltIn().phrases_.end()) {
    std::vector<std::string_view> keys;
    for (const auto& [known, text] : phrases_) keys.push_back(known);
    return NotFound("there is no message \"{}\"{}", Printable(key), DidYouMean(key, keys));
  }
  const std::vector<std::string_view> known = PlaceholdersOf(usual->second);
  if ((phrase.one || phrase.zero) && !std::ranges::binary_search(known, "count")) {
    return Invalid("{} has no {{count}} to choose a form by, so it must be one text", key);
  }
  for (const std::string& form :
       {phrase.other, phrase.one.value_or(""), phrase.zero.value_or("")}) {
    if (const std::optional<std::string_view> name = FindUnclosed(form)) {
      return Invalid(R"(in {}, "{{{}" is not closed by a "}}"; write "{{{{" for a brace itself)",
                     key, Printable(*name));
    }
  }
  for (const std::string_view name : PlaceholdersOf(phrase)) {
    if (std::ranges::binary_search(known, name)) continue;
    return Invalid("{} has no placeholder {{{}}}; it has {}", key, Printable(name),
                   known.empty() ? "none" : fmt::format("{{{}}}", fmt::join(known, "}, {")));
  }
  phrases_.find(key)->second = std::move(phrase);
  return absl::OkStatus();
}

}  // namespace realmkeep
