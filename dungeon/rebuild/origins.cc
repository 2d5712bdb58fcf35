#include "dungeon/rebuild/origins.h"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "dungeon/save/build_record.h"
#include "proto/serialized.h"

namespace realmkeep::rebuild {
namespace {

using Spec = proto::Build::Spec;

// What all rows of one spec have in common; as yet unlinked.
std::vector<Origin> PatternOf(const Spec& spec, Wordings& wordings) {
  std::vector<Origin> pattern(spec.objects_size());
  for (const uint32_t index : spec.listing()) {
    if (index < pattern.size()) pattern[index].listing = true;
  }
  std::vector<std::string> contents(pattern.size());
  for (int index = spec.objects_size(); index-- > 0;) {
    Origin& origin = pattern[index];
    origin.authored = &spec.objects(index);
    proto::Object alone = *origin.authored;
    alone.clear_parent();
    std::string words = origin.listing ? fmt::format("[{}]", contents[index]) : "-";
    words += Serialized(alone);
    origin.wording = wordings.try_emplace(std::move(words), wordings.size()).first->second;
    if (index > 0) contents[origin.authored->parent()] += fmt::format("{},", origin.wording);
  }
  return pattern;
}

void List(Origin* origin, std::vector<Origin*>& all) {
  all.push_back(origin);
  for (Origin* item : origin->contents) List(item, all);
}

void WriteTree(const Origin& origin, std::optional<int> parent, Spec& spec, proto::Build& build) {
  const int index = spec.objects_size();
  proto::Object& object = *spec.add_objects() = *origin.authored;
  parent ? object.set_parent(*parent) : object.clear_parent();
  if (origin.listing) spec.add_listing(index);
  AddBirth(origin.id, build);
  for (const Origin* item : origin.contents) WriteTree(*item, index, spec, build);
}

}  // namespace

Origins::Origins(DungeonId dungeon, const proto::Build& build, Wordings& wordings,
                 absl::FunctionRef<bool(int row)> skips)
    : rows_(build.spec_size()) {
  std::vector<std::vector<Origin>> patterns;
  for (const Spec& spec : build.specs()) patterns.push_back(PatternOf(spec, wordings));
  for (int row = 0, birth = 0; row < rows_; ++row) {
    if (skips(row)) {
      birth += static_cast<int>(patterns[build.spec(row)].size());
      continue;
    }
    const size_t first = storage_.size();
    for (const Origin& pattern : patterns[build.spec(row)]) {
      Origin& origin = storage_.emplace_back(pattern);
      if (birth < build.birth_boot_size()) {
        origin.id = IdAtBirth(dungeon, build, birth, *origin.authored);
      }
      ++birth;
      if (!origin.authored->has_parent()) continue;
      origin.holder = &storage_[first + origin.authored->parent()];
      origin.holder->contents.push_back(&origin);
    }
    roots_.emplace_back(&storage_[first])->at = {build.x(row), build.y(row), build.z(row)};
  }
}

std::vector<Origin*> Origins::All() const {
  std::vector<Origin*> all;
  for (Origin* root : roots_) List(root, all);
  return all;
}

void Origins::TakeOverContents(Origin& origin, const Origin& other) {
  origin.contents.clear();
  for (Origin* item : other.contents) {
    Origin& copy = storage_.emplace_back(Origin{.authored = item->authored,
                                                .wording = item->wording,
                                                .listing = item->listing,
                                                .holder = &origin,
                                                .twin = item});
    item->twin = &copy;
    origin.contents.push_back(&copy);
    TakeOverContents(copy, *item);
  }
}

void Origins::Write(const UneditedRows& unedited, proto::Build& build) const {
  absl::flat_hash_map<std::string, int> written;
  const auto number_of = [&](const Spec& spec) {
    const auto [entry, is_new] = written.try_emplace(Serialized(spec), build.specs_size());
    if (is_new) *build.add_specs() = spec;
    return entry->second;
  };
  const auto add_row = [&](int spec, Position at) {
    build.add_spec(spec);
    build.add_x(at.x);
    build.add_y(at.y);
    build.add_z(at.z);
  };
  const proto::Build& built = unedited.built();
  std::vector<std::optional<int>> renumbered(built.specs_size());
  auto root = roots_.begin();
  for (int row = 0; row < rows_; ++row) {
    const int twin = unedited.TwinOf(row);
    if (twin == UneditedRows::kNone) {
      Spec spec;
      WriteTree(**root, std::nullopt, spec, build);
      add_row(number_of(spec), (*root++)->at);
      continue;
    }
    std::optional<int>& number = renumbered[built.spec(twin)];
    if (!number) number = number_of(built.specs(static_cast<int>(built.spec(twin))));
    add_row(*number, {built.x(twin), built.y(twin), built.z(twin)});
    for (int birth = unedited.BirthOf(twin); birth < unedited.BirthOf(twin + 1); ++birth) {
      build.add_birth_boot(built.birth_boot(birth));
      build.add_birth_serial(built.birth_serial(birth));
    }
  }
}

}  // namespace realmkeep::rebuild
