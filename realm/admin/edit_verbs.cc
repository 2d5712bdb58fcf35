#include <memory>

#include "dungeon/rebuild/rebuild.h"
#include "realm/admin/errands.h"
#include "realm/admin/verbs.h"

namespace realmkeep::verbs {
namespace {

// A list of mistakes goes in the reply, where there is room for it.
template <class Reply>
absl::Status Refuse(const absl::Status& failure, Reply& reply) {
  if (!absl::IsInvalidArgument(failure)) return failure;
  reply.set_mistakes(std::string(MessageOf(failure)));
  return absl::OkStatus();
}

}  // namespace

absl::Status Reload(RealmCore& realm, const api::Nothing& /*request*/, api::ReloadReply& reply) {
  const auto report = std::make_shared<ReloadReport>();
  const absl::Status status =
      AwaitChange(realm, [&](Realm::Done done) { realm.Reload(report, std::move(done)); });
  if (!status.ok()) return Refuse(status, reply);
  reply.mutable_warnings()->Assign(report->warnings.begin(), report->warnings.end());
  reply.set_dungeons(report->dungeons);
  reply.set_prototypes(report->prototypes);
  reply.set_revision(report->revision);
  return absl::OkStatus();
}

absl::Status Rebuild(RealmCore& realm, const api::RebuildRequest& request,
                     api::RebuildReply& reply) {
  const auto summary = std::make_shared<RebuildSummary>();
  const absl::Status status = AwaitChange(realm, [&](Realm::Done done) {
    realm.Rebuild(request.name(), request.dry_run(), summary, std::move(done));
  });
  if (!status.ok()) return Refuse(status, reply);
  reply.set_added(summary->added);
  reply.set_removed(summary->removed);
  reply.set_edited(summary->edited);
  reply.set_moved(summary->moved);
  reply.set_unchanged(summary->unchanged);
  reply.set_gone(summary->gone);
  reply.set_taken(summary->taken);
  reply.set_skipped(summary->skipped);
  reply.set_spilled(summary->spilled);
  reply.set_displaced(summary->displaced);
  reply.set_bounds_changed(summary->bounds_changed);
  return absl::OkStatus();
}

}  // namespace realmkeep::verbs
