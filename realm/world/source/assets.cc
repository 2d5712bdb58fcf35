#include "realm/world/source/assets.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <system_error>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace realmkeep::source {
namespace {

namespace fs = std::filesystem;

// That covers "." and ".." too.
bool HasHiddenPart(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& part) { return part.native()[0] == '.'; });
}

std::vector<std::string> ListAssets(const fs::path& world) {
  std::vector<std::string> assets;
  std::error_code error;
  size_t entries = 0;
  for (fs::recursive_directory_iterator entry(world / kAssets, error), end;
       entry != end && ++entries <= limits::kMaxFolderEntries; entry.increment(error)) {
    if (HasHiddenPart(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(error)) {
      assets.push_back(kAssets / entry->path().lexically_relative(world / kAssets));
    }
  }
  std::ranges::sort(assets);
  return assets;
}

}  // namespace

absl::StatusOr<fs::path> FindAsset(const fs::path& world, std::string_view path) {
  if (Printable(path) != path) return Invalid("a path must be UTF-8 without control characters");
  if (HasHiddenPart(path)) return Invalid("no part of a path may start with a dot");
  std::error_code error;
  const fs::path folder = fs::canonical(world / kAssets, error);
  fs::path file = error ? fs::path() : fs::canonical(world / path, error);
  if (error || !fs::is_regular_file(file, error)) return NotFound("there is no such file");
  if (HasHiddenPart(file.lexically_relative(folder))) {
    return Invalid("a link leads it out of assets/, or to a hidden file");
  }
  if (const uintmax_t size = fs::file_size(file, error); size > limits::kMaxAssetBytes) {
    return Invalid("its size of {} bytes is past the limit of {}", size, limits::kMaxAssetBytes);
  }
  return file;
}

std::string AssetChecker::FaultOf(const std::string& path) {
  const absl::Status status = FindAsset(world_, path).status();
  return std::string(MessageOf(status)) + (absl::IsNotFound(status) ? Suggest(path) : "");
}

std::string AssetChecker::Suggest(const std::string& path) {
  if (!assets_) assets_ = ListAssets(world_);
  // Before a typing mistake: the wrong case, then the wrong extension, then the wrong folder.
  using Trait = fs::path (*)(const fs::path&);
  constexpr Trait kTraits[] = {
      [](const fs::path& whole) { return whole; },
      [](const fs::path& whole) { return whole.parent_path() / whole.stem(); },
      [](const fs::path& whole) { return whole.filename(); }};
  for (const Trait trait : kTraits) {
    const fs::path wanted = trait(absl::AsciiStrToLower(path));
    for (const std::string& asset : *assets_) {
      if (trait(absl::AsciiStrToLower(asset)) == wanted) {
        return fmt::format("; did you mean \"{}\"?", asset);
      }
    }
  }
  return DidYouMean(path, std::vector<std::string_view>(assets_->begin(), assets_->end()));
}

}  // namespace realmkeep::source
