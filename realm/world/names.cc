#include "realm/world/names.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

std::string DungeonNameOf(std::string_view path) {
  const std::string extension = source::ExtensionOf(std::string(path));
  if (extension == ".toml" || extension == ".tmx" || extension == ".tmj") {
    path.remove_suffix(extension.size());
  }
  if (path.starts_with(fmt::format("{}/", kDungeonFolder)))
    path.remove_prefix(kDungeonFolder.size() + 1);
  return std::string(path);
}

void Names::Add(std::string_view name) {
  numbers_.emplace(name, names_.size());
  names_.push_back(name);
}

void Names::AddBrokenFile(std::optional<std::string> text) {
  broken_files_.push_back(std::move(text));
}

std::optional<size_t> Names::Find(std::string_view name) const {
  const auto found = numbers_.find(name);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

void Names::Check(const std::string& name, source::Location where, source::Report& report) const {
  if (Find(name)) return;
  if (const std::optional<std::string> suggestion = report.full() ? "" : Suggest(name)) {
    report.Error(where, "unknown {} {}{}", noun_, source::Quoted(name), *suggestion);
  }
}

std::optional<std::string> Names::Suggest(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = suggestions_.try_emplace(name);
  const auto may_define = [&](const std::optional<std::string>& text) {
    return !text || text->find(name) != std::string::npos;
  };
  if (is_new && std::ranges::none_of(broken_files_, may_define)) {
    entry->second = DidYouMean(name, names_);
  }
  return entry->second;
}

}  // namespace realmkeep::world
