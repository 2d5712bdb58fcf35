#include "realm/control/prototype_use.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/save/object_codec.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

// Any thread may count.
class Tally {
 public:
  explicit Tally(std::span<const uint32_t> prototypes) : prototypes_(prototypes) {}

  void Count(const google::protobuf::RepeatedPtrField<proto::Object>& objects,
             const std::string& where) {
    for (const proto::Object& object : objects) {
      if (!std::ranges::binary_search(prototypes_, object.prototype())) continue;
      const std::lock_guard lock(mutex_);
      Use& use = uses_[object.prototype()];
      // The lowest, so that the message does not depend on which thread came first.
      if (++use.objects > 1 && use.example < IdOf(object)) continue;
      use.example = IdOf(object);
      use.where = where;
    }
  }

  absl::Status Verdict(const Catalog& catalog) const {
    if (uses_.empty()) return absl::OkStatus();
    std::string lines;
    for (const auto& [number, use] : uses_) {
      lines +=
          fmt::format("\n\"{}\" has {} object{}, such as {} ({})", Printable(catalog[number].name),
                      use.objects, use.objects == 1 ? "" : "s", use.example.ToString(), use.where);
    }
    return Invalid(
        "prototypes that are in use are gone from the files, so nothing was reloaded; put them "
        "back, "
        "or remove their objects first:{}",
        lines);
  }

 private:
  struct Use {
    size_t objects = 0;
    ObjectId example;
    std::string where;
  };

  const std::span<const uint32_t> prototypes_;
  std::mutex mutex_;
  std::map<uint32_t, Use> uses_;
};

}  // namespace

absl::Status CheckUnused(const SavedRealm& saved, const Catalog& catalog,
                         std::span<const uint32_t> prototypes, int threads) {
  Tally tally(prototypes);
  const std::vector<const proto::DungeonRecord*> records = saved.Dungeons();
  std::map<DungeonId, proto::PostCommit> posts;
  for (const proto::DungeonRecord* record : records) posts.try_emplace(IdOf(*record));
  RK_RETURN_IF_ERROR(ParallelFor(records.size(), threads, [&](size_t i) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(*records[i])));
    tally.Count(commit->objects(), "in " + records[i]->name());
    posts.at(IdOf(*records[i])) = commit->post();
    return absl::OkStatus();
  }));

  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(saved, std::move(posts)));
  for (const InFlight& envelope : in_flight) {
    const proto::DungeonRecord* const to = saved.Find(envelope.receiver);
    tally.Count(envelope.blueprint().objects(),
                to != nullptr ? "on its way to " + to->name() : "parked");
  }
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& blueprint) {
    tally.Count(blueprint.objects(), "parked");
    return absl::OkStatus();
  }));
  return tally.Verdict(catalog);
}

}  // namespace realmkeep
