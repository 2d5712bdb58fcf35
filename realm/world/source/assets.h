#pragma once

// The files under a world's assets/, which anyone may fetch. A path is from the world directory,
// such as "assets/gem.png".

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace realmkeep::source {

inline constexpr std::string_view kAssets = "assets/";

// Where the asset really is, or else why it is not served.
absl::StatusOr<std::filesystem::path> FindAsset(const std::filesystem::path& world,
                                                std::string_view path);

// Tells authors of the paths that would not be served. It belongs to one thread.
class AssetChecker {
 public:
  explicit AssetChecker(std::filesystem::path world) : world_(std::move(world)) {}

  // Why the asset is not served, with a suggestion if there is one. Empty if it is served.
  std::string FaultOf(const std::string& path);

  // `; did you mean "x"?` for the asset that is most like `path`, or "".
  std::string Suggest(const std::string& path);

 private:
  const std::filesystem::path world_;
  // Listed for the first suggestion.
  std::optional<std::vector<std::string>> assets_;
};

}  // namespace realmkeep::source
