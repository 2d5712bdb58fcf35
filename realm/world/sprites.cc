#include "realm/world/sprites.h"

#include "base/media_type.h"
#include "realm/world/source/assets.h"

namespace realmkeep::world {
namespace {

std::string FaultOfImage(const std::string& image, source::AssetChecker& assets) {
  if (!image.starts_with(source::kAssets)) {
    return "it is not under assets/, and no Tiled map names it" + assets.Suggest(image);
  }
  std::string fault = assets.FaultOf(image);
  if (!fault.empty() || MediaTypeOf(image).starts_with("image/")) return fault;
  return "it is no kind of image that browsers draw";
}

}  // namespace

void SpriteImages::Note(const std::string& image, source::Location where) {
  const std::scoped_lock lock(mutex_);
  mentions_[image].push_back(where);
}

void SpriteImages::Check(const std::filesystem::path& directory,
                         const std::set<std::string>& of_maps, source::Report& report) const {
  source::AssetChecker assets(directory);
  for (const auto& [image, mentions] : mentions_) {
    const std::string fault = of_maps.contains(image) ? "" : FaultOfImage(image, assets);
    if (fault.empty()) continue;
    for (const source::Location where : mentions) {
      report.Warn(where, "the image \"{}\" will not be shown: {}", image, fault);
    }
  }
}

}  // namespace realmkeep::world
