#pragma once

// As realm/admin/verbs.h, for proto/debug.proto.

#include "proto/debug.pb.h"
#include "realm/admin/verbs.h"

namespace realmkeep::verbs {

absl::Status Errors(RealmCore& realm, const api::Nothing& request, api::ErrorsReply& reply);
absl::Status Eval(RealmCore& realm, const api::EvalRequest& request, api::EvalReply& reply);
absl::Status Profile(RealmCore& realm, const api::ProfileRequest& request,
                     api::ProfileReply& reply);
absl::Status Record(RealmCore& realm, const api::RecordRequest& request, api::RecordReply& reply);

}  // namespace realmkeep::verbs
