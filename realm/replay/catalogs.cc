#include "realm/replay/catalogs.h"

#include "base/status.h"
#include "proto/catalog.pb.h"
#include "realm/world/catalog_sources.h"

namespace realmkeep::replay {
namespace {

absl::StatusOr<proto::Catalog> SavedCatalogOf(const proto::Recording::Edition& edition) {
  proto::Catalog saved;
  if (!saved.ParseFromString(edition.catalog()))
    return Damaged("the recording's catalog does not parse");
  return saved;
}

}  // namespace

absl::StatusOr<Catalogs> RecordedCatalogs(const proto::Recording& recording,
                                          const PropertyRegistry& native) {
  Catalogs catalogs;
  for (const proto::Recording::Edition& edition : recording.editions()) {
    RK_ASSIGN_OR_RETURN(const proto::Catalog saved, SavedCatalogOf(edition));
    RK_ASSIGN_OR_RETURN(catalogs.emplace_back(),
                        CompileSources(native, saved, edition.sources(), "recording"));
  }
  return catalogs;
}

// Numbers are never reused, so the last edition has those of all.
absl::StatusOr<Catalogs> EditedCatalogs(const proto::Recording& recording,
                                        const PropertyRegistry& native,
                                        const std::filesystem::path& world) {
  if (recording.editions().empty()) return Catalogs();
  const proto::Recording::Edition& last = *recording.editions().rbegin();
  RK_ASSIGN_OR_RETURN(const proto::Catalog saved, SavedCatalogOf(last));
  RK_ASSIGN_OR_RETURN(const auto catalog,
                      CompileEdited(world, native, saved, last.sources(), "recording"));
  return Catalogs(recording.editions_size(), catalog);
}

}  // namespace realmkeep::replay
