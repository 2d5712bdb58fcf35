#include <memory>

#include "realm/admin/calls.h"
#include "realm/admin/verbs.h"
#include "realm/control/rebuild_summary.h"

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
    realm.Rebuild(request.name(), request.dry_run(), summary, std::move(done), request.adopt());
  });
  if (!status.ok()) return Refuse(status, reply);
  reply = ToReply(*summary);
  return absl::OkStatus();
}

}  // namespace realmkeep::verbs
